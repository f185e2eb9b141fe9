"""What `show` refuses."""

from shader_tools import ROOT

BLUR = ROOT / "examples" / "blur.comp"


def test_a_bad_shader_leaves_the_old_page(show, tmp_path):
    shader, page = tmp_path / "bad.spv", tmp_path / "page.html"
    shader.write_bytes(b"not a shader, but of some length")
    page.write_text("old")
    done = show(shader, "-o", page)
    assert done.returncode == 1
    assert done.stderr.startswith(f"{shader}: ") and done.stderr.count("\n") == 1
    assert page.read_text() == "old"


def test_a_folder_is_refused(show, tmp_path):
    done = show(BLUR.parent, "-o", tmp_path / "page.html")
    assert (done.returncode, "it is a folder" in done.stderr) == (2, True)


def test_the_page_replaces_neither_its_input_nor_another_source(show, tmp_path):
    shader = tmp_path / "blur.comp"
    shader.write_text(BLUR.read_text())
    assert show(shader, "-o", shader).returncode == 2
    assert show(BLUR, "-o", shader).returncode == 2
    assert shader.read_text() == BLUR.read_text()


def test_a_page_that_cannot_be_written_is_named(show, tmp_path):
    done = show(BLUR, "-o", tmp_path)
    assert (done.returncode, done.stderr) == (
        1,
        f"{tmp_path}: cannot write there: Is a directory\n",
    )
