"""`--prove`: only those of a user's requests are carried out that keep the shader's meaning."""

from functools import cached_property

from ....analyses.solver.code import Code
from ....analyses.solver.rewrites import READS
from ...editing.declared import Shape
from ...editing.editor import Editor
from ...expressions.building import Rewriting
from ...expressions.trees import Unfit, Use
from ...expressions.typed import Node
from ...options import Options
from ...registry import Facts

_WITHOUT_EFFECT = ("pure", "may_trap", "derivative", "subgroup", "read", "phi", "variable", "undef")


def proof_reads(options: Options) -> tuple[str, ...]:
    return (*READS, "deletable_write", "unsteady_load", "name") if options.prove else ()


class Proofs:
    """Of one round. Without `--prove`, all is allowed."""

    def __init__(self, module: Editor, facts: Facts) -> None:
        self._module, self._facts = module, facts
        #: For the user: the requests that could not be decided, and why.
        self.undecided: list[str] = []

    def allow(self, request: str, rewriting: Rewriting) -> bool:
        """Raises `Unfit` if it is wrong."""
        if not self._module.options.prove:
            return True
        from ....analyses.solver.rewrites.equivalence import compare

        value, to = rewriting
        type_ = self._code.type_of(value)
        if not self._is_idle(value):
            return self._doubt(request, "its instruction may have effects")
        if not type_.is_flat or type_.kind == "pointer":
            return self._doubt(request, "values of its type are not modelled")
        if isinstance(to, Use):
            to = Node("use", Shape(type_.scalar, type_.width, type_.components), (), to.value)
        difference, doubt = compare(self._code, value, to)
        if not difference:
            return not doubt or self._doubt(request, doubt)
        inputs = (f"{self._named(id_, at)} = {number}" for id_, at, number in difference.inputs)
        where = f" in component {difference.component}" * (type_.components > 1)
        when = f" when {' and '.join(inputs)}" * bool(difference.inputs)
        shown = f"it gives {difference.new} instead of {difference.old}{where}{when}"
        if not doubt:
            raise Unfit(f"that is wrong: {shown}")
        return self._doubt(request, f"{shown}, and {doubt}")

    def allow_removal(self, request: str, id_: int) -> bool:
        if not self._module.options.prove or self._code.row("deletable_write", id_):
            return True
        return self._is_idle(id_) or self._doubt(request, "the instruction may have effects")

    def _is_idle(self, id_: int) -> bool:
        code = self._code
        return code.instruction(id_).class_ in _WITHOUT_EFFECT and not code.row(
            "unsteady_load", id_
        )

    def _doubt(self, request: str, cause: str) -> bool:
        self.undecided.append(f"{request}, which is not proved and so not applied: {cause}")
        return False

    def _named(self, value: int, component: int | None) -> str:
        code, own = self._code, self._module.name(value)
        name = code.name((code.row("load", value) or (0, value))[1])
        return f"{f'`{name}`' if name else own}{'' if component is None else f'[{component}]'}"

    @cached_property
    def _code(self) -> Code:
        facts = {name: list(rows) for name, rows in self._facts.items()}
        return Code(facts | {"solver.implied": facts["implied_value"]})
