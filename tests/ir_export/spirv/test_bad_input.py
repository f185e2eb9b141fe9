"""A bad input fails with one line that names the file, the place and the cause."""

import pytest
from shader_tools import analysed, assembly
from spirv_words import byte_of, export, first, join, module, split

from shaderfacts import BadInput
from shaderfacts.ir_export.spirv.binary.grammar import Op


def bad_modules():
    """By file name: the content, and what its message must hold."""
    good = module()
    header, instructions = split(good)
    store, function = first(instructions, Op.Store), first(instructions, Op.Function)
    load, label = first(instructions, Op.Load), first(instructions, Op.Label)
    at_store, at_function = (f"at byte {byte_of(instructions, i)}" for i in (store, function))
    cut = byte_of(instructions, store)

    def replaced(old, *new):
        return join(
            header, [w for words in instructions for w in (new if words is old else [words])]
        )

    return {
        "empty.spv": (b"", "empty"),
        "foreign.spv": (b"\x89PNG\r\n\x1a\n" + bytes(32), "not SPIR-V", "89 50 4e 47"),
        "half_a_header.spv": (good[:12], "truncated", "header"),
        "only_a_header.spv": (good[:20], "truncated", "byte 20"),
        "cut_in_a_word.spv": (good[: cut + 2], "truncated", at_store),
        "cut_in_an_instruction.spv": (good[: cut + 8], at_store, "needs 12 bytes, and 8 are left"),
        "no_end.spv": (good[:-4], at_function, "no end"),
        "zero_length.spv": (replaced(store, [Op.Store]), at_store, "length of zero"),
        "operand_missing.spv": (replaced(store, [2 << 16 | Op.Store, store[1]]), at_store, "lacks"),
        "undefined.spv": (replaced(store, [*store[:2], 999]), at_store, "%999", "undefined"),
        "defined_twice.spv": (replaced(store, load), at_store, f"%{load[2]} a second time"),
        "past_the_bound.spv": (replaced(store, [*load[:2], 999, load[3]]), at_store, "bound"),
        "no_terminator.spv": (replaced(instructions[-2]), "OpLabel at byte", "no terminator"),
        "no_block.spv": (replaced(label), "at byte", "outside any block"),
        "used_too_early.spv": (replaced(load, store, load), "OpStore at byte", f"%{load[2]}"),
        "endless_string.spv": (replaced(store, [2 << 16 | Op.Extension, 0x41414141]), "no end"),
    }


BAD_SOURCES = {
    "empty.frag": (" \n", "empty"),
    "binary.frag": (b"\x03\x02\x23\x07\x00\x00\x01\x00", "not text"),
    "undeclared.frag": ("#version 450\nvoid main() {\n  nobody = 1;\n}\n", ":3:", "nobody"),
    "no_header.frag": ('#version 450\n#include "gone.h"\nvoid main() {}\n', ":2:", "gone.h"),
    "misspelt.spvasm": ("OpCapability Shader\nOpMemoryModle Logical\n", ":2:", "OpMemoryModle"),
    "undefined.spvasm": (assembly("OpStore %out %nothing"), "undefined"),
}
BAD = bad_modules() | BAD_SOURCES


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    files = {name: content for name, (content, *_) in BAD.items()} | {"good.spv": module()}
    db = analysed(tmp_path_factory.mktemp("bad"), files)
    rows = db.execute("SELECT relative_path, status, error FROM modules")
    return {name: (status, error) for name, status, error in rows}


@pytest.mark.parametrize("name", BAD)
def test_the_message(outcomes, name):
    status, error = outcomes[name]
    assert status == "failed"
    assert "\n" not in error
    _, found, rest = error.partition(name)
    assert found
    assert [part for part in BAD[name][1:] if part not in rest] == [], error


def test_the_other_inputs_are_still_done(outcomes):
    assert outcomes["good.spv"] == ("ok", None)


def test_a_module_cut_anywhere_is_refused():
    good = module()
    for length in range(len(good)):
        with pytest.raises(BadInput):
            export(good[:length])


def test_a_missing_tool_is_named_with_its_package(tmp_path, monkeypatch):
    files = {"a.frag": "#version 450\nvoid main() {}", "b.spvasm": assembly(""), "c.spv": module()}
    monkeypatch.setenv("PATH", str(tmp_path))
    rows = analysed(tmp_path, files).execute("SELECT error FROM modules ORDER BY module")
    (glsl,), (text,), (binary,) = rows
    assert "glslangValidator" in glsl and "glslang-tools" in glsl
    assert "spirv-as" in text and "spirv-tools" in text
    assert binary is None
