"""Optimises modules: derives, edits, and derives again."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from ...ir_export import newer_grammar
from ...ir_export.facts import BadInput, Facts, module_id
from ...ir_export.spirv import tools
from ...ir_export.spirv.binary.grammar import Op
from ...ir_export.spirv.binary.module import Function, Module
from ...ir_export.spirv.binary.reader import read_module
from ...ir_export.spirv.export.context import Context
from ...ir_export.spirv.export.rounds import RoundExporter
from ..derivation import derive_rounds, rows_wanted
from ..editing.debug_info import take_out_markers
from ..editing.debug_values import forget_lost_values
from ..editing.editor import Editor
from ..editing.output import written
from ..editing.stripping import stripped
from ..errors import Refused, Unsafe
from ..options import Options as Options
from ..registry import PASSES as PASSES
from ..registry import Pass
from .schedule import DEFAULT_PASSES as DEFAULT_PASSES
from .schedule import Step, steps_of


class Outcome(NamedTuple):
    data: bytes
    changes: dict[str, int]
    #: Why the module could not be rewritten, or not validated.
    warning: str | None = None
    #: How often each of the user's `rewrite_to` rules was used, and what is to be said of them.
    uses: tuple[tuple[str, int], ...] = ()
    remarks: tuple[str, ...] = ()

    @property
    def warnings(self) -> list[str]:
        return list(filter(None, (self.warning, *self.remarks)))


class _Job:
    """One module on its way through the steps."""

    def __init__(self, data: bytes, number: int, options: Options) -> None:
        self.data = data
        self.result: Outcome | BadInput | None = None
        self.changes: Counter[str] = Counter()
        #: For the passes of each step that has run: the functions edited since, and the changes.
        self.edited: dict[tuple[Pass, ...], set[Function]] = defaultdict(set)
        self.changes_before: dict[tuple[Pass, ...], int] = {}
        self.warning: str | None = None
        with self.stopping_on_trouble():
            code = read_module(data)
            self.exporter = RoundExporter(code, module_id(number))
            context = self.exporter.export()
            _check_rewritable(code, context)
            if options.validate and (complaint := tools.validate(data)):
                self.warning = f"not validated, since spirv-val refuses the input: {complaint}"
            take_out_markers(code)
            self.module = Editor(code, options)
            self.module.start_round(context)

    @contextmanager
    def stopping_on_trouble(self) -> Iterator[None]:
        try:
            yield
        except Unsafe as reason:
            self.result = Outcome(self.data, {}, f"left unchanged, since {reason}")
        except (BadInput, Refused) as error:
            self.result = BadInput(str(error))

    def functions_for(self, step: Step) -> list[Function]:
        """Those that the step may still improve."""
        if self.result is not None:
            return []
        functions = [function for function in self.module.code.functions if function.blocks]
        if step.needs and not any(
            i.op == step.needs for f in functions for block in f.blocks for i in block.body
        ):
            return []
        if step.threshold < 0 or step.passes not in self.changes_before:
            return functions
        changes = self.changes.total() - self.changes_before[step.passes]
        if changes <= step.threshold * self.module.round.context.body_size:
            return []
        return [function for function in functions if function in self.edited[step.passes]]

    def start_round(self, step: Step) -> bool:
        """Return whether the step is to run."""
        if functions := self.functions_for(step):
            with self.stopping_on_trouble(), _blaming("an earlier pass"):
                if not self.module.is_as_exported():
                    self.module.start_round(self.exporter.export())
                self.module.round.due = functions
        return bool(functions) and self.result is None

    def run(self, step: Step, facts: Facts) -> None:
        module = self.module
        self.changes_before[step.passes] = self.changes.total()
        self.edited[step.passes].clear()
        for one in step.passes:
            with _blaming(f"`{one.name}`"):
                count = one.edit(module, facts)
                self.changes[one.name] += count
                if one is step.passes[-1]:
                    module.commit()
                    forget_lost_values(module)
            if count and module.options.validate and not self.warning:
                module.commit()
                if complaint := _complaint(module.code):
                    raise BadInput(f"the pass `{one.name}` made it invalid: {complaint}")
        for functions in self.edited.values():
            functions |= module.touched

    def finish(self) -> Outcome | BadInput:
        if self.result is None:
            with self.stopping_on_trouble(), _blaming("writing it"):
                data = written(self.module.code) if self.changes.total() else self.data
                ledger = self.module.ledger
                remarks = dict.fromkeys(text for each in ledger.remarks.values() for text in each)
                uses = tuple(ledger.uses.items())
                return Outcome(data, dict(+self.changes), self.warning, uses, tuple(remarks))
        assert self.result
        return self.result


def optimize_modules(
    modules: Sequence[bytes], options: Options, steps: Sequence[Step] | None = None
) -> list[Outcome | BadInput]:
    """`steps` take the place of those that the options ask for."""
    steps = steps or list(steps_of(options))
    jobs = [_Job(data, number, options) for number, data in enumerate(modules, 1)]
    for step in steps:
        due = [job for job in jobs if job.start_round(step)]
        if not due and step.threshold >= 0:
            continue  # Those that the user has named are checked even with no module.
        wanted = rows_wanted((name for one in step.passes for name in one.reads), options.engine)
        rows = derive_rounds(wanted, [job.module for job in due])
        for job, facts in zip(due, rows, strict=True):
            with job.stopping_on_trouble():
                job.run(step, facts)
    results = [job.finish() for job in jobs]
    return list(map(_stripped, results)) if options.strip else results


def _stripped(result: Outcome | BadInput) -> Outcome | BadInput:
    if isinstance(result, BadInput):
        return result
    try:
        return result._replace(data=stripped(result.data))
    except LookupError as error:
        return BadInput(f"it cannot be stripped, since it uses %{error}, which it does not define")


@contextmanager
def _blaming(culprit: str) -> Iterator[None]:
    """Passes take a module to be valid. In one that is not, a look-up fails somewhere."""
    try:
        yield
    except (LookupError, ValueError, RecursionError, BadInput) as error:
        cause = f"{type(error).__name__}: {error}"
        raise Unsafe(
            f"{culprit} met code that it did not expect ({cause}); is it valid?"
        ) from error


def _complaint(code: Module) -> str | None:
    try:
        return tools.validate(written(code))
    except (Unsafe, LookupError) as error:
        return str(error)


def _check_rewritable(code: Module, context: Context) -> None:
    if code.obscure:
        is_new = code.obscure[0].op != Op.ExtInst and not code.obscure[0].layout.complete
        advice = f"; {newer_grammar.VARIABLE} can name a newer grammar" if is_new else ""
        raise Unsafe(f"the operands of {code.obscure[0].name} are not known{advice}")
    if any(mark == "irregular" for _, mark in context.facts.marked):
        raise Unsafe("its control flow is not structured")
    groups = [i for i in code.globals if i.op == Op.GroupDecorate]
    if groups and not {i.result for i in code.globals}.issuperset(
        target for group in groups for target in group.args
    ):
        raise Unsafe("a decoration group marks instructions within a function")
