"""Each tuned analysis agrees with its definition, and the rules' own invariants hold."""

from pathlib import Path

import pytest
from differential.forms import build
from differential.shaders import random_shader
from memory.pointer_cases import POINTER_CASES
from module_facts import compiled, facts_of
from shader_tools import CASES, assemble

from shaderfacts import datalog
from shaderfacts.analyses.library import RULES

DEFINED = ["may_overlap", "pruned.incoming", "stepwise.dead", "stepwise.overwritten_by"]


def derived(facts):
    evaluator = datalog.cached_evaluator([RULES.with_name("sanity.dl")], ["broken", *DEFINED])
    evaluator.run(facts)
    return evaluator


def cases():
    files = [*CASES.iterdir(), *(Path(__file__).parent / "memory" / "cases").iterdir()]
    return [*map(compiled, sorted(files)), *map(assemble, POINTER_CASES.values())]


def random_shaders():
    shaders = map(random_shader, range(40))
    return [build(shader.source(), shader.stage, shader.form) for shader in shaders]


@pytest.mark.parametrize("modules", [cases, random_shaders])
def test_nothing_is_broken(modules):
    evaluator = derived(facts_of(modules()))
    assert evaluator.rows("broken") == []
    assert all(map(evaluator.size, DEFINED))


def test_a_wrong_dominator_tree_shows():
    """Only the tuned analyses rely on it to find what a load reads."""
    facts = facts_of([compiled(CASES / "both_branches_overwrite_element.comp")])
    facts["dominator_tree"] = [(*row[:3], row[2]) for row in facts["dominator_tree"]]
    assert derived(facts).rows("broken")
