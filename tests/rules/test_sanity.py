"""Each tuned analysis agrees with its definition, and the rules' own invariants hold."""

from pathlib import Path

import pytest
from differential.forms import build
from differential.shaders import random_shader
from memory.pointer_cases import POINTER_CASES
from module_facts import compiled, facts_of
from pressure.support import random_module
from shader_tools import CASES, ROOT, assemble, assembly

from shaderfacts import datalog
from shaderfacts.analyses.library import RULES
from shaderfacts.ir_export.facts import module_id
from shaderfacts.ir_export.nir import export_nir, split_log

DEFINED = ["may_overlap", "pruned.incoming", "stepwise.dead", "stepwise.overwritten_by"]
DEFINED += ["pointwise.live_after", "progression", "has_formula"]


def derived(facts):
    evaluator = datalog.cached_evaluator([RULES.with_name("sanity.dl")], ["broken", *DEFINED])
    evaluator.run(facts)
    return evaluator


def cases():
    files = [*CASES.iterdir(), *Path(__file__).parent.glob("*/cases/*")]
    return [*map(compiled, sorted(files)), *map(assemble, POINTER_CASES.values())]


def random_shaders():
    shaders = map(random_shader, range(40))
    modules = [build(shader.source(), shader.stage, shader.form) for shader in shaders]
    return [*modules, *map(random_module, range(12))]


def test_nothing_is_broken_in_nir():
    """There a loop's header may head a selection too."""
    live_points = 0
    for path in sorted((ROOT / "tests" / "ir_export" / "nir" / "dumps").glob("*.nir")):
        for dump in split_log(path.read_bytes()):
            evaluator = derived(export_nir(dump, module_id(1), path.name).facts)
            assert evaluator.rows("broken") == []
            live_points += evaluator.size("pointwise.live_after")
    assert live_points


@pytest.mark.parametrize("modules", [cases, random_shaders])
def test_nothing_is_broken(modules):
    evaluator = derived(facts_of(modules()))
    assert evaluator.rows("broken") == []
    assert all(map(evaluator.size, DEFINED))


def test_a_private_variable_starts_with_its_initializer():
    source = assembly(
        "%first = OpLoad %int %counter\nOpStore %out %first\nOpStore %counter %c2",
        declarations="%counter = OpVariable %private_int Private %c1",
    )
    assert derived(facts_of([assemble(source)])).rows("broken") == []


def test_a_wrong_dominator_tree_shows():
    """Only the tuned analyses rely on it to find what a load reads."""
    facts = facts_of([compiled(CASES / "both_branches_overwrite_element.comp")])
    facts["dominator_tree"] = [(*row[:3], row[2]) for row in facts["dominator_tree"]]
    assert derived(facts).rows("broken")
