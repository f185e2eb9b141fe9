"""Rules that drive the rewriter."""

import pytest
from rewriter.rewriting import glsl, optimised, outcome

from shaderfacts import BadInput, ShaderfactsError
from shaderfacts.analyses.user_rules.files import RuleFile

BODY = "r.x = u.x / u.y; if (u.n > 0) r.y = sqrt(u.x); r.n = u.n + 3;"
NAMES = """
.decl the(op: symbol, id: Id)
the(op, id) :- instruction(id, _, op, _, _).
"""


@pytest.fixture
def rules(tmp_path):
    def write(text):
        (tmp_path / "mine.dl").write_text(NAMES + text)
        return (RuleFile(tmp_path / "mine.dl"),)

    return write


def test_a_value_is_replaced(rules):
    own = rules('replace_value(root, quotient) :- the("sqrt", root), the("fdiv", quotient).')
    code = optimised(glsl(BODY), rules=own)
    assert [made.name for made in code.stored()] == ["OpFDiv", "OpFDiv", "OpIAdd"]


@pytest.mark.parametrize(("op", "name"), [("fmul", "OpFMul"), ("fmax", "OpExtInst")])
def test_an_operation_is_replaced(rules, op, name):
    own = rules(
        f'replace_operation(q, "{op}", x, x, 0) :- the("fdiv", q), operand(q, 1, x).',
    )
    made = optimised(glsl(BODY), "", rules=own).stored()[0]
    assert made.name == name and made.args[-1] == made.args[-2]


def test_instructions_are_removed_by_name_along_with_their_operands(rules):
    own = rules("""remove_instruction(store), remove_instruction(value) :-
        store(store, deref, value, _), name(deref, "r.n").""")
    code = optimised(glsl(BODY), "", rules=own)
    assert (code.count("Store"), code.count("IAdd")) == (2, 0)


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ('replace_value(a, b) :- the("iadd", a), the("fdiv", b).', "differ in type"),
        ('replace_value(a, b) :- the("fdiv", a), the("sqrt", b).', "does not dominate"),
        ('replace_value(a, 5) :- the("fdiv", a).', "5 is no value"),
        ('replace_value(a, b), replace_value(b, a) :- the("fdiv", a), the("sqrt", b).', "circle"),
        ('replace_value(a, b) :- the("fdiv", a), operand(a, _, b).', "asks for something else"),
        (
            'replace_operation(a, "iadd", b, b, 0) :- the("fdiv", a), operand(a, 0, b).',
            "do not fit",
        ),
        ('replace_operation(a, "fneg", b, b, 0) :- the("fdiv", a), operand(a, 0, b).', "takes 1"),
        ('replace_operation(a, "fneg", a, 0, 0) :- the("fdiv", a).', "does not dominate"),
        ('replace_operation(a, "fnegg", a, 0, 0) :- the("fdiv", a).', "did you mean `fneg`"),
        ('remove_instruction(a) :- the("fdiv", a).', "still uses it"),
        ('remove_instruction(a) :- the("return", a).', "has to stay"),
        ('remove_instruction(a) :- the("constant", a).', "no instruction of a function"),
    ],
)
def test_a_wrong_request_is_refused_with_its_tuple(rules, rule, cause):
    result = outcome(glsl(BODY), rules=rules(rule))
    assert isinstance(result, BadInput)
    assert f"mine.dl derives {rule.partition('(')[0]}(" in str(result)
    assert cause in str(result)


def test_rules_that_ask_for_nothing_are_refused(rules):
    with pytest.raises(ShaderfactsError, match="no rule derives one of replace_value"):
        outcome(glsl(BODY), rules=rules(".output the"))
