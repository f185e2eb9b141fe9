"""`shaderfacts test`."""

import typer

from ..analyses.batches.limits import MOST_ROUNDS, MOST_ROWS, Resources
from ..analyses.sources.flags import Flags
from . import options
from .flags import with_flags
from .output import counted, one_line
from .progress import shown


@with_flags
def test(
    rules: options.RuleFile,
    inputs: options.Inputs,
    engine: options.Engine = None,
    *,
    flags: Flags,
    jobs: options.Jobs = None,
    max_rounds: options.MaxRounds = MOST_ROUNDS,
    max_rows: options.MaxRows = MOST_ROWS,
) -> None:
    """Hold rules against the `expect:` comments in shaders."""
    from .. import Limits
    from ..analyses.derive import check_engine
    from ..analyses.expectations.run import run_tests
    from ..analyses.user_rules.evaluation import Settings
    from ..analyses.user_rules.files import rule_file

    with shown() as observer:
        check_engine(engine, observer)
        settings = Settings(observer, engine, Limits(max_rounds, max_rows))
        file = rule_file(rules, flags.include_dirs)
        verdict = run_tests(file, inputs, flags, Resources(jobs), settings)
    for line in verdict.mismatches:
        print(one_line(line))
    wrong = len(verdict.mismatches)
    results = [f"{wrong:,} {'mismatch' if wrong == 1 else 'mismatches'}"] if wrong else []
    results += [f"{counted(len(verdict.failures), 'input')} failed"] if verdict.failures else []
    tested = (
        f"{counted(verdict.expectations, 'expectation')} in {counted(verdict.modules, 'module')}"
    )
    print(f"{tested}: {', '.join(results) or 'all hold'}")
    raise typer.Exit(1 if results else 0)
