"""The argument for each race at a line, and the verdicts on its other pairs of accesses."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from ...races import RACE
from ...races.verdicts import KernelRow
from .causes import Causes, Statement


def race_statements(
    causes: Causes, module: int, kernels: Iterable[KernelRow]
) -> Iterator[Statement]:
    partners: dict[tuple[str, str, str], list[tuple[int, int]]] = defaultdict(list)
    for pair in (pair for kernel in kernels for pair in kernel.pairs):
        write, other = module + pair.write.number, module + pair.other.number
        here, there = (write, other) if causes.is_here(write) else (other, write)
        if not causes.is_here(here):
            continue
        if pair.argument:
            text = f"this races on `{pair.variable}` with the access{causes.at(there)}: "
            text += "; ".join(step.text for step in pair.argument)
            cited = tuple(dict.fromkeys(id_ for step in pair.argument for id_ in step.cited))
            yield Statement("race", here, text, cited, f'finding({write}, "{RACE}", _)')
        elif pair.verdict != "race":
            partners[pair.variable, pair.verdict, pair.reason].append((here, there))
    for (variable, verdict, reason), pairs in partners.items():
        others = tuple(dict.fromkeys(there for _, there in pairs))
        words = "is proved not to race" if verdict == "free" else "may or may not race"
        text = f"this {words} on `{variable}` with the accesses{causes.at(*others)}: {reason}"
        yield Statement(f"race-{verdict}", pairs[0][0], text)
