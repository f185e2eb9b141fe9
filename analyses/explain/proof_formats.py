"""An answer to a query as a tree of text, or as JSON."""

import math
from collections.abc import Iterator
from typing import Any

from ...datalog.schema import Value
from ..results.labels import Labels
from .queries import Answer
from .steps import Step


def answer_lines(answer: Answer, labels: Labels) -> Iterator[str]:
    if answer.module:
        others = " (for another, give an id or --module)" if answer.is_sample else ""
        yield f"In {answer.module}{others}:"
    shown: set[Step] = set()
    for number, root in enumerate(answer.roots):
        if number:
            yield ""
        yield from _tree(root, labels, shown, answer.module is None)
    if (rest := answer.rows - len(answer.roots)) > 0:
        yield ""
        yield f"{rest:,} more {'row matches' if rest == 1 else 'rows match'}."
    if any(step.is_cut for step in shown):
        yield ""
        yield "Steps that end in `...` go deeper: raise --depth, or give --depth 0 for all."


def _tree(root: Step, labels: Labels, shown: set[Step], name_modules: bool) -> Iterator[str]:
    stack = [(root, "", "")]
    modules: list[str] = []
    while stack:
        step, lead, indent = stack.pop()
        heading = _heading(step, labels)
        if name_modules and (own := labels.modules(step.arguments)) and own != modules:
            modules = own
            heading += f"  [in {', '.join(own)}]"
        if step in shown and step.premises:
            yield f"{lead}{heading}  [see above]"
            continue
        shown.add(step)
        yield f"{lead}{heading}{' ...' if step.is_cut else ''}"
        if step.kind == "derived" and step.place:
            yield f"{indent}{'|' if step.premises else ' '}  {_citation(step)}"
        for position, premise in enumerate(reversed(step.premises)):
            branch, below = ("|- ", "|  ") if position else ("`- ", "   ")
            stack.append((premise, indent + branch, indent + below))


def _citation(step: Step) -> str:
    return f"{step.comment} ({step.place})" if step.comment else f"({step.place})"


def _statement(step: Step, labels: Labels) -> str:
    if not step.relation:
        return step.text
    return ("!" if step.kind == "negation" else "") + labels.atom(step.relation, step.arguments)


def _heading(step: Step, labels: Labels) -> str:
    if step.kind == "rule":
        return f"rule at {step.place}" + (f": {step.comment}" if step.comment else "")
    text = _statement(step, labels)
    if not step.relation and step.values:
        values = (
            f"{name} = {labels.value(value, step.forms.get(name, 'plain'))}"
            for name, value in step.values.items()
        )
        text += f"  with {', '.join(values)}"
    if step.kind == "absent":
        is_exact = None not in step.arguments
        return f"{text}  [{'does not hold' if is_exact else 'fails: no row matches'}]"
    if not step.holds:
        return f"{text}  [fails{', because of' if step.premises else ''}]"
    return f"{text}  [fact]" if step.kind == "given" else text


def answer_json(answer: Answer, labels: Labels) -> dict[str, Any]:
    """Steps refer to one another by position, since a proof may be thousands of steps deep."""
    steps = list(dict.fromkeys(answer.roots))
    numbers = {step: number for number, step in enumerate(steps)}
    for step in steps:  # It grows meanwhile.
        for premise in step.premises:
            if numbers.setdefault(premise, len(steps)) == len(steps):
                steps.append(premise)
    return {
        "holds": answer.rows > 0,
        "module": answer.module,
        "rows": answer.rows,
        "roots": [numbers[root] for root in answer.roots],
        "steps": [_step_json(step, labels, numbers) for step in steps],
    }


def _step_json(step: Step, labels: Labels, numbers: dict[Step, int]) -> dict[str, Any]:
    result: dict[str, Any] = {"kind": step.kind, "holds": step.holds}
    result["text"] = _statement(step, labels)
    if step.relation:
        result["relation"] = step.relation.name
        result["arguments"] = list(map(_plain, step.arguments))
    if step.place:
        file, _, line = step.place.rpartition(":")
        result["rule"] = {
            "file": file,
            "line": int(line),
            "comment": step.comment,
            "text": step.text,
        }
    result["values"] = {name: _plain(value) for name, value in step.values.items()}
    result["premises"] = [numbers[premise] for premise in step.premises]
    result["cut"] = step.is_cut
    return result


def _plain(value: Value | None) -> Value | None:
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value
