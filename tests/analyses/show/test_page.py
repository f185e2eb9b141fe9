"""The page in a real browser."""

import re
import subprocess
from pathlib import Path

from playwright.sync_api import expect
from shader_tools import ROOT

from shaderfacts import Flags, Observer, Resources
from shaderfacts.analyses.show import model
from shaderfacts.analyses.show.page import write_page

BLUR = ROOT / "examples" / "blur.comp"
NIR = (Path(__file__).parent / "counted.nir").read_text()


def source_line(page, number):
    return page.locator(f'#source [data-number="{number}"]')


def instruction(page, text):
    return page.locator("#ir .row", has_text=text)


def numbers(lines):
    return {int(line.get_attribute("data-number")) for line in lines.all()}


def test_source_and_ir_lead_to_each_other(open_page):
    page = open_page(BLUR)
    source_line(page, 25).click()
    expect(page.locator("#ir .chosen")).to_be_in_viewport()
    expect(page.locator("#ir .related", has_text="OpFDiv vec4")).to_have_count(1)
    assert numbers(page.locator("#ir .related")) == {25}

    instruction(page, " Exp ").click()
    expect(page.locator("#source .chosen")).to_contain_text("float weight = exp(")
    expect(page.locator("#graph .chosen")).to_contain_text("L17")


def test_an_operand_leads_to_its_definition(open_page):
    page = open_page(BLUR)
    instruction(page, "OpStore %weight").get_by_text("%weight").click()
    expect(page.locator("#ir .chosen")).to_contain_text("%weight = OpVariable")
    page.keyboard.press("ArrowUp")
    expect(page.locator("#ir .chosen")).to_contain_text("%falloff = OpVariable")
    page.uncheck("#names")
    expect(page.locator("#ir .chosen")).to_have_text(re.compile(r"%\d+ = OpVariable %\d+ Function"))


def test_a_dead_write_is_struck_through_with_its_reason(open_page):
    page = open_page(BLUR)
    page.get_by_role("button", name="1 dead write").click()
    for pane, text in (("#source", "vec4 colour = source"), ("#ir", "OpStore %colour")):
        expect(page.locator(f"{pane} .struck")).to_contain_text([text])
        expect(page.locator(f"{pane} .struck")).to_have_count(1)
        expect(page.locator(f"{pane} .struck .badge")).to_have_text("dead: overwritten")
        expect(page.locator(f"{pane} .struck .text")).to_have_css(
            "text-decoration-line", "line-through"
        )
    expect(page.locator("#details button")).to_have_text(["line 25", "line 27"])
    page.get_by_role("button", name="line 27").click()
    assert numbers(page.locator("#source .chosen")) == {27}


def test_a_line_that_also_does_live_work_is_not_struck(open_page, tmp_path):
    shader = tmp_path / "mixed.frag"
    shader.write_bytes(
        b"\xef\xbb\xbf#version 450\r\nlayout(location = 0) out float a;\r\n"
        b"void main() {\r\n    a = 1.0; a = 2.0;\r\n}\r\n"
    )
    page = open_page(shader)
    expect(page.locator("#source .text").first).to_have_text("#version 450")
    assert source_line(page, 4).locator(".text").text_content() == "a = 1.0; a = 2.0;"
    expect(source_line(page, 4).locator(".badge")).to_have_text("dead: overwritten")
    expect(page.locator("#source .struck")).to_have_count(0)
    expect(page.locator("#ir .struck")).to_contain_text("OpStore %a 1")


def test_invariants_and_induction_variables_are_marked(open_page):
    page = open_page(BLUR)
    assert numbers(page.locator("#source .row:has(.badge.invariant)")) == {18, 20}
    expect(instruction(page, "OpFDiv float").locator(".badge")).to_have_text("invariant")
    expect(instruction(page, " Exp ").locator(".badge")).to_have_count(0)
    instruction(page, "φ tap").click()
    expect(page.locator("#details")).to_contain_text(
        "tap is a basic induction variable: it starts at 0 and steps by 1"
    )
    expect(instruction(page, "φ sum").locator(".badge")).to_have_count(0)


def test_the_graph_boxes_a_loop_and_leads_to_the_code(open_page):
    page = open_page(BLUR)
    expect(page.locator("#graph .edge")).to_have_count(12)
    expect(page.locator("#graph .edge.back")).to_have_count(1)
    expect(page.locator("#graph .loop")).to_have_text("loop, 9 trips")
    loop = page.locator("#graph .loop rect").bounding_box()
    nodes = [node.bounding_box() for node in page.locator("#graph .node rect").all()]
    inside = [
        0 < node["x"] - loop["x"] < loop["width"] and 0 < node["y"] - loop["y"] < loop["height"]
        for node in nodes
    ]
    assert inside == [False] * 3 + [True] * 4 + [False] * 4

    page.locator("#graph .node", has_text="L29").click()
    expect(page.locator("#ir .chosen")).to_contain_text("OpLabel")
    expect(page.locator("#ir .chosen")).to_be_in_viewport()
    assert numbers(page.locator("#source .chosen")) == {29}
    page.click("#zoom-in")
    assert page.locator("#graph .loop rect").bounding_box()["width"] > 1.3 * loop["width"]


def test_the_plot_is_highest_at_the_peak_and_leads_to_the_code(open_page):
    page = open_page(BLUR)
    peak = int(re.match(r"peak: (\d+) components", page.inner_text("#peak"))[1])
    page.click("#peak")
    expect(page.locator("#reading")).to_have_text(f"{peak} live at line 20")
    expect(page.locator("#details")).to_contain_text("sum (4)")
    x = page.locator("#pressure .cursor").bounding_box()["x"] + 1
    area = page.locator("#pressure .area")

    def is_filled_near_the_top(x):
        box = area.bounding_box()
        script = "([x, y]) => document.elementFromPoint(x, y).matches('.area')"
        return page.evaluate(script, [x, box["y"] + 4])

    source_line(page, 9).click()
    assert is_filled_near_the_top(x)
    assert not is_filled_near_the_top(area.bounding_box()["x"] + 30)
    page.mouse.click(x, area.bounding_box()["y"] + 30)
    assert numbers(page.locator("#source .chosen")) == {20}


def test_names_and_source_stay_text(open_page, tmp_path):
    markup = "</script><img src=x onerror=alert(1)><!-- $model &amp;"
    shader = tmp_path / "<b>&amp;.spvasm"
    shader.write_text(f"""OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
%file = OpString "{markup}"
OpSource GLSL 450 %file "{markup}"
OpName %main "<i>main</i>"
OpName %x "{markup}"
%void = OpTypeVoid
%int = OpTypeInt 32 1
%pointer = OpTypePointer Function %int
%one = OpConstant %int 1
%signature = OpTypeFunction %void
%main = OpFunction %void None %signature
%entry = OpLabel
%x = OpVariable %pointer Function
OpLine %file 1 1
OpStore %x %one
OpReturn
OpFunctionEnd
""")
    page = open_page(shader)
    page.get_by_role("button", name="1 dead write").click()
    expect(page).to_have_title(shader.name)
    expect(page.locator("h1")).to_have_text(shader.name)
    expect(page.locator("#source .text")).to_have_text(markup)
    expect(page.locator("#functions option").first).to_have_text("<i>main</i>")
    for place in ("#files", "#ir .chosen", "#details", "#place"):
        expect(page.locator(place)).to_contain_text(markup)
    expect(page.locator("img, b, i")).to_have_count(0)


def test_without_line_information(open_page, tmp_path):
    binary = tmp_path / "blur.spv"
    subprocess.run(["glslangValidator", "-V", "-g0", BLUR, "-o", binary], check=True)
    page = open_page(binary)
    expect(page.locator("#summary")).to_contain_text("no line information")
    expect(page.locator("#source-pane")).to_be_hidden()
    page.get_by_role("button", name="1 dead write").click()
    page.locator("#details button").first.click()
    expect(page.locator("#ir .chosen")).to_contain_text("OpStore")
    expect(page.locator("#ir .chosen.struck")).to_have_count(0)


def test_functions_and_included_files_follow_the_selection(open_page, tmp_path):
    (tmp_path / "sum.h").write_text(
        "float sum(int n) {\n    float s = 0.0;\n"
        "    for (int i = 0; i < n; i++)\n        for (int j = 0; j < 3; j++) s += 1.0;\n"
        "    return s;\n}\n"
    )
    shader = tmp_path / "calls.frag"
    shader.write_text(
        '#version 450\n#extension GL_GOOGLE_include_directive : require\n#include "sum.h"\n'
        "layout(location = 0) out float a;\nvoid main() { a = sum(int(gl_FragCoord.x)); }\n"
    )
    page = open_page(shader)
    expect(page.locator("#graph .node")).to_have_count(1)
    instruction(page, "OpFunctionCall").get_by_text("%sum").click()
    expect(page.locator("#functions")).to_have_value("sum")
    expect(page.locator("#graph .loop")).to_have_count(2)
    expect(page.locator("#pressure .loop")).to_have_count(2)
    page.get_by_role("button", name="2 loops").click(modifiers=["Shift"])
    expect(page.locator("#source .chosen")).to_contain_text("int j = 0")
    page.select_option("#functions", "main")
    expect(page.locator("#source .chosen")).to_contain_text("void main()")


def test_a_finding_far_down_a_long_module_comes_into_view(open_page, tmp_path):
    shader = tmp_path / "long.frag"
    branches = "".join(f"    if (a > {n}.0) a *= 0.5;\n" for n in range(300))
    shader.write_text(
        "#version 450\nlayout(location = 0) out float a;\nvoid main() {\n    a = gl_FragCoord.x;\n"
        f"{branches}    float unused = a;\n}}\n"
    )
    page = open_page(shader)
    page.get_by_role("button", name="1 dead write").click()
    for pane in ("#source", "#ir", "#graph"):
        expect(page.locator(f"{pane} .chosen")).to_be_in_viewport()
    expect(page.locator("#source .chosen")).to_contain_text("float unused")


def test_one_shader_of_a_nir_log(open_page, show, tmp_path):
    log = tmp_path / "log.nir"
    log.write_text(NIR.replace("0x00000004", "0x00000002") + NIR)
    refused = show(log, "-o", tmp_path / "none.html")
    assert (refused.status, f"{log}#1 to {log}#2" in refused.err) == (2, True)

    page = open_page(f"{log}#2")
    expect(page.locator("#graph .loop")).to_have_text("loop, 4 trips")
    page.get_by_role("button", name="1 dead write").click()
    expect(page.locator("#source .chosen.struck")).to_contain_text("@store_deref (%3, %0)")
    instruction(page, "= iadd").get_by_text("%4").click()
    expect(page.locator("#source .chosen")).to_contain_text("%4 = phi")
    expect(page.locator("#details")).to_contain_text("starts at 0 and steps by 1")


def test_a_function_too_large_to_draw_keeps_the_rest(open_page, page_files, monkeypatch, tmp_path):
    monkeypatch.setattr(model, "_MOST_BLOCKS", 10)
    page_files["undrawn"] = tmp_path / "undrawn.html"
    write_page(str(BLUR), page_files["undrawn"], None, Flags(), Resources(), Observer())
    page = open_page("undrawn")
    expect(page.locator("#graph")).to_have_text("No graph: it has over 10 blocks.")
    page.click("#zoom-fit")
    page.get_by_role("button", name="1 loop").click()
    assert numbers(page.locator("#source .chosen")) == {16}


def test_findings_and_divergent_code_are_marked(open_page):
    page = open_page(ROOT / "tests" / "hazards" / "return_before_barrier.bad.comp")
    assert numbers(page.locator("#source .row:has(.badge.divergent)")) == {8}
    assert numbers(page.locator("#source .parted")) == {8, 9, 10, 11}
    expect(page.locator("#graph .parted")).to_have_count(2)
    page.get_by_role("button", name="1 finding").click()
    expect(page.locator("#source .chosen .badge")).to_have_text("divergent-barrier")
    expect(page.locator("#details")).to_contain_text("Only some invocations of the workgroup")
    expect(page.locator("#details button")).to_have_text(["line 7", "line 8"])


def test_a_finding_of_the_solver_is_marked(open_page):
    page = open_page(ROOT / "tests" / "hazards" / "clamp_to_length.bad.comp")
    expect(page.locator("#source .badge.finding")).to_have_text("index-out-of-bounds")
