"""A report as text, Markdown or JSON."""

import json
import re

from ..lint.formats import as_object, headline
from ..lint.found import Found
from .comparison import Change, Report


def as_text(report: Report) -> str:
    lines = [f"paired modules: {report.paired}"]
    for name, metric in report.metrics.items():
        words = name.replace("-", " ")
        lines += [
            "",
            f"total {words}: {_change(metric.total)}",
            f"{words} in affected modules: {_change(metric.affected)}",
            f"helped: {metric.helped}",
            f"hurt: {metric.hurt}",
            *(f"  {module}: {_change(change)}" for module, change in metric.worst_hurt.items()),
        ]
    if report.opcodes:
        lines += ["", "by opcode:", *(f"  {op}: {_change(c)}" for op, c in report.opcodes.items())]
    for title, found in _findings(report):
        lines += ["", f"{title.lower()}: {len(found)}", *(f"  {headline(each)}" for each in found)]
    for title, modules in _unpaired(report):
        lines += ["", f"{title.lower()}: {len(modules)}", *(f"  {module}" for module in modules)]
    return "\n".join(line.replace("\n", r"\n") for line in lines)


def as_markdown(report: Report) -> str:
    lines = [
        f"Paired modules: {report.paired}",
        "",
        "| Metric | Total | In affected modules | Helped | Hurt |",
        "|---|---|---|--:|--:|",
    ]
    for name, metric in report.metrics.items():
        changes = f"{_change(metric.total)} | {_change(metric.affected)}"
        lines.append(f"| {name} | {changes} | {metric.helped} | {metric.hurt} |")
    for name, metric in report.metrics.items():
        if worst := metric.worst_hurt.items():
            lines += ["", f"Worst hurt in {name}:", ""]
            lines += [f"- {_code(module)}: {_change(change)}" for module, change in worst]
    if report.opcodes:
        lines += ["", "| Opcode | Count |", "|---|---|"]
        lines += [f"| `{op}` | {_change(change)} |" for op, change in report.opcodes.items()]
    for title, found in _findings(report):
        lines += ["", f"{title}: {len(found)}", *[""] * bool(found)]
        lines += [f"- {_code(headline(each))}" for each in found]
    for title, modules in _unpaired(report):
        lines += ["", f"{title}:", "", *(f"- {_code(module)}" for module in modules)]
    return "\n".join(lines)


def as_json(report: Report) -> str:
    def plain(change: Change) -> dict[str, float | None]:
        return {**change._asdict(), "percent": change.percent}

    metrics = {
        name: {
            "total": plain(metric.total),
            "affected": plain(metric.affected),
            "helped": metric.helped,
            "hurt": metric.hurt,
            "worst_hurt": [{"module": m, **plain(c)} for m, c in metric.worst_hurt.items()],
        }
        for name, metric in report.metrics.items()
    }
    whole = {**report._asdict(), "metrics": metrics}
    whole["opcodes"] = {op: plain(change) for op, change in report.opcodes.items()}
    if report.findings:
        kinds = report.findings._asdict().items()
        whole["findings"] = {kind: list(map(as_object, found)) for kind, found in kinds}
    return json.dumps(whole, indent=2)


def _findings(report: Report) -> list[tuple[str, list[Found]]]:
    changes = report.findings
    return [("New findings", changes.new), ("Mended findings", changes.mended)] if changes else []


def _change(change: Change) -> str:
    percent = "from none" if change.percent is None else f"{change.percent:+.2f}%"
    return f"{change.before} -> {change.after} ({percent})"


def _unpaired(report: Report) -> list[tuple[str, list[str]]]:
    groups = [
        ("Only before", report.only_before),
        ("Only after", report.only_after),
        ("Failed before or after", report.failed),
    ]
    return [(title, modules) for title, modules in groups if modules]


def _code(text: str) -> str:
    """A code span, whatever the text holds."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " if "`" in text else ""
    return f"{fence}{padding}{' '.join(text.splitlines())}{padding}{fence}"
