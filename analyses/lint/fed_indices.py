"""Takes back a `missing-nonuniform` whose index the stage before makes the same for a draw."""

from collections import defaultdict
from collections.abc import Sequence

from ...ir_export.facts import LOCAL_MASK, Facts, module_id
from ...ir_export.schema import RELATIONS
from ..derive import Wanted, derive
from ..pipelines.stages import Stage
from ..sources.front_end import export
from .findings import Finding

CHECK = "missing-nonuniform"
_EXCUSED, _LINK = "lint.steadily_fed", "next_stage"


def without_fed_indices(
    findings: list[Finding], feeds: Sequence[tuple[Stage, Stage]], engine: str | None
) -> list[Finding]:
    """`feeds` are all the links into the module of the `findings`, and were analysed before."""
    if not feeds or not any(finding.check == CHECK for finding in findings):
        return findings
    facts: Facts = defaultdict(list)
    entries: dict[Stage, int] = {}
    for number, unit in enumerate(dict.fromkeys(stage.unit for link in feeds for stage in link), 1):
        assert unit.code
        own = export(unit.code, module_id(number)).facts
        entries |= {Stage(unit, kind, name): entry for entry, kind, name in own["entry_point"]}
        for relation, rows in own.items():
            facts[relation] += rows
    facts[_LINK] = [(entries[earlier], entries[later]) for earlier, later in feeds]
    given = {_LINK, *RELATIONS}
    (derived,) = derive(Wanted((_EXCUSED,), engine, tuple(sorted(given))), [(0, facts)])
    excused = {access & LOCAL_MASK for (access,) in derived[_EXCUSED]}
    return [one for one in findings if one.check != CHECK or one.place.number not in excused]
