"""The pass that a user's requests for single edits make: it checks them all, and makes them."""

from collections import defaultdict

from ....analyses.user_rules.loading import DEFAULT_LIMITS, UserRules
from ....datalog.engines.fitted import Fitted
from ....ir_export.facts import Row
from ....ir_export.spirv.binary.grammar import Op
from ...editing.editor import Editor
from ...errors import Refused
from ...expressions.building import Rewriting, carry_out, check_replaceable, checked
from ...expressions.signatures import SIGNATURES
from ...expressions.trees import Unfit, Use
from ...options import Options
from ...registry import Facts, Pass
from .proofs import Proofs, proof_reads

EDITS = ("replace_value", "replace_operation", "remove_instruction")
_NEEDED = ("operand", "phi_input", "block", "block_local")


def editing_pass(rules: UserRules, options: Options) -> Pass:
    plan = rules.plan_without_database(set(EDITS).intersection(rules.requests), "optimize")
    fitted, name = Fitted(plan, options.engine), rules.file.path.name

    def edit(module: Editor, facts: Facts) -> int:
        requests: Facts = {each: [] for each in EDITS} | fitted.derive(facts, DEFAULT_LIMITS)
        return _Requests(module, facts, name).carry_out(requests) if any(requests.values()) else 0

    return Pass(name, (*plan.inputs, *_NEEDED, *proof_reads(options)), edit, "")


class _Requests:
    """Works by fact id, and edits only once every request has passed."""

    def __init__(self, module: Editor, facts: Facts, file: str) -> None:
        self._module, self._file = module, file
        self._places, self._proofs = module.round.places, Proofs(module, facts)
        self._block_local = {value for (value,) in facts["block_local"]}
        ends = {block: last for block, _, last in facts["block"]}
        #: The users of each value, and where each needs it.
        self._uses: dict[int, list[tuple[int, int]]] = defaultdict(list)
        for user, _, value in facts["operand"]:
            self._uses[value].append((user, user))
        for phi, predecessor, value in facts["phi_input"]:
            self._uses[value].append((phi, ends[predecessor]))
        self._request: tuple[str, Row] = ("", ())

    def carry_out(self, requests: Facts) -> int:
        module = self._module
        operations = self._each_once("replace_operation", requests)
        replacements = self._each_once("replace_value", requests)
        removals = self._each_once("remove_instruction", requests)
        rewritings = {}
        for id_, self._request in operations.items():
            if self._is_proved(rewriting := self._operation(*self._request[1])):
                rewritings[id_] = rewriting
        for value, self._request in list(replacements.items()):
            self._check_types(*self._request[1])
            if not self._is_proved(Rewriting(value, Use(self._request[1][1]))):
                del replacements[value]
        for id_, self._request in list(removals.items()):
            if not self._proofs.allow_removal(self._stated(), id_):
                del removals[id_]
        if undecided := self._proofs.undecided:
            module.ledger.remarks[self] = undecided
            for id_ in sorted(removals, reverse=True):  # What stays may still need it.
                gone = (user in removals or user in rewritings for user, _ in self._uses[id_])
                if id_ not in replacements and not all(gone):
                    del removals[id_]
        for users in self._uses.values():
            users[:] = [use for use in users if use[0] not in rewritings and use[0] not in removals]
        for id_ in rewritings:
            for operand in filter(None, operations[id_][1][2:]):
                self._uses[operand].append((id_, id_))
        finals = {}
        for value, self._request in replacements.items():
            finals[value] = self._final(value, replacements)
        for value, self._request in replacements.items():
            for user, point in self._uses[value]:
                self._check_reaches(finals[value], user, point)
        for value, final in finals.items():
            self._uses[final] += self._uses.pop(value, [])
        for id_, self._request in list(removals.items()):
            self._check_removal(id_)
        for id_, to in rewritings.values():
            if isinstance(to, Use):
                module.become(module.at(id_), Op.CopyObject, [module.own(to.value)])
            else:
                carry_out(module, Rewriting(id_, to))
        for _, (value, replacement) in replacements.values():
            module.substitute(module.at(value).result, module.at(replacement).result)
        return len(rewritings) + len(replacements) + module.remove(removals)

    def _each_once(self, relation: str, requests: Facts) -> dict[int, tuple[str, Row]]:
        found: dict[int, tuple[str, Row]] = {}
        for row in requests[relation]:
            self._request = (relation, row)
            if not self._places.blocks.get(row[0]):
                raise self._refusal(f"{self._module.name(row[0])} is no instruction of a function")
            if row[0] in found:
                raise self._refusal(f"{self._shown(*found[row[0]])} asks for something else")
            if relation != "replace_value" or row[0] != row[1]:
                found[row[0]] = self._request
        return found

    def _final(self, value: int, replacements: dict[int, tuple[str, Row]]) -> int:
        for _ in range(len(replacements) + 1):
            if value not in replacements:
                return value
            value = replacements[value][1][1]
        raise self._refusal("the replacements go round in a circle")

    def _operation(self, id_: int, op: str, *operands: int) -> Rewriting:
        given = [operand for operand in operands if operand]
        count = SIGNATURES[op].arity if op in SIGNATURES else 1 if op == "copy" else len(given)
        if not all(operands[:count]) or any(operands[count:]):
            raise self._refusal(f"`{op}` takes {count} of the three operands, and 0 for the rest")
        if op == "copy":
            self._check_types(id_, given[0])
            self._check_reaches(given[0], id_, id_)
        try:
            if op == "copy":
                check_replaceable(self._module, id_)
                return Rewriting(id_, Use(given[0]))
            return checked(self._module, id_, (op, *map(Use, given)))
        except Unfit as cause:
            raise self._refusal(str(cause)) from None

    def _is_proved(self, rewriting: Rewriting) -> bool:
        try:
            return self._proofs.allow(self._stated(), rewriting)
        except Unfit as cause:
            raise self._refusal(str(cause)) from None

    def _check_types(self, value: int, replacement: int) -> None:
        module = self._module
        for id_ in (value, replacement):
            if id_ not in self._places.blocks or not module.at(id_).type:
                raise self._refusal(f"{module.name(id_)} is no value that an instruction makes")
        if module.at(value).type != module.at(replacement).type:
            raise self._refusal("the two values differ in type")

    def _check_removal(self, id_: int) -> None:
        if (class_ := self._places.classes[id_]) in ("control", "parameter"):
            raise self._refusal(f"an instruction of class `{class_}` has to stay")
        if uses := self._uses[id_]:
            raise self._refusal(f"{self._module.name(uses[0][0])} still uses it")

    def _check_reaches(self, value: int, user: int, point: int) -> None:
        places, name = self._places, self._module.name
        if not places.reaches(value, point):
            raise self._refusal(f"{name(value)} does not dominate its use by {name(user)}")
        if value in self._block_local and places.blocks[value] != places.block_at(point):
            raise self._refusal("an image or sampler can only be used in the block that makes it")

    def _shown(self, relation: str, row: Row) -> str:
        cells = (f'"{cell}"' if isinstance(cell, str) else self._module.name(cell) for cell in row)
        return f"{relation}({', '.join(cells)})"

    def _stated(self) -> str:
        return f"{self._file} derives {self._shown(*self._request)}"

    def _refusal(self, cause: str) -> Refused:
        return Refused(f"{self._stated()}, but {cause}")
