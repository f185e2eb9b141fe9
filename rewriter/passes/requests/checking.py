"""The pass that a user's rules make: it checks the edits that they ask for, and makes them."""

from bisect import bisect_right
from collections import defaultdict
from difflib import get_close_matches

from ....analyses.errors import ShaderfactsError
from ....analyses.user_rules.files import RuleFile
from ....analyses.user_rules.loading import DEFAULT_LIMITS, load_rules
from ....datalog.engines.fitted import Fitted
from ....ir_export.facts import FIRST_LOCAL_ID, Row
from ....ir_export.spirv.binary.module import Instruction
from ....ir_export.value_types import Type
from ...editing.editor import Editor
from ...errors import Refused
from ...registry import Facts, Pass
from .signatures import SIGNATURES, encode

_REQUESTS = ("replace_value", "replace_operation", "remove_instruction")
_NEEDED = ("instruction", "operand", "phi_input", "block", "dominator_tree", "block_local")
_REPLACEABLE = ("pure", "may_trap", "derivative", "subgroup", "read", "call")


def pass_of(file: RuleFile, engine: str | None) -> Pass:
    rules = load_rules(file)
    asked = [name for name in _REQUESTS if name in rules.requests]
    if not asked:
        raise ShaderfactsError(f"{file}: no rule derives one of {', '.join(_REQUESTS)}")
    plan = rules.plan_without_database(asked, "optimize")
    fitted, name = Fitted(plan, engine), file.path.name

    def edit(module: Editor, facts: Facts) -> int:
        requests: Facts = {each: [] for each in _REQUESTS} | fitted.derive(facts, DEFAULT_LIMITS)
        return _Requests(module, facts, name).carry_out(requests) if any(requests.values()) else 0

    return Pass(name, (*plan.inputs, *_NEEDED), edit, "")


class _Requests:
    """Works by fact id, and edits only once every request has passed."""

    def __init__(self, module: Editor, facts: Facts, file: str) -> None:
        self._module, self._file = module, file
        self._classes = {id_: class_ for id_, _, _, class_, _ in facts["instruction"]}
        self._blocks = {id_: block for id_, block, _, _, _ in facts["instruction"]}
        self._block_local = {value for (value,) in facts["block_local"]}
        self._starts = [block for block, _, _ in facts["block"]]
        self._spans = {block: (enter, leave) for block, _, enter, leave in facts["dominator_tree"]}
        self._functions = {block: function for block, function, _ in facts["block"]}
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
        for users in self._uses.values():
            users[:] = [use for use in users if use[0] not in operations and use[0] not in removals]
        for self._request in operations.values():
            self._check_operation(*self._request[1])
        for value, self._request in replacements.items():
            self._check_replacement(value, self._final(value, replacements))
        for value in replacements:
            moved = self._uses.pop(value, [])
            self._uses[self._final(value, replacements)] += moved
        for id_, self._request in removals.items():
            self._check_removal(id_)
        for _, (id_, op, *operands) in operations.values():
            own = [module.own(operand) for operand in operands if operand]
            module.become(module.at(id_), *encode(module, op, own))
        for _, (value, replacement) in replacements.values():
            module.substitute(module.at(value).result, module.at(replacement).result)
        return len(operations) + len(replacements) + module.remove(removals)

    def _each_once(self, relation: str, requests: Facts) -> dict[int, tuple[str, Row]]:
        found: dict[int, tuple[str, Row]] = {}
        for row in requests[relation]:
            self._request = (relation, row)
            if not self._blocks.get(row[0]):
                raise self._refusal(f"{self._name(row[0])} is no instruction of a function")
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

    def _check_operation(self, id_: int, op: str, *operands: int) -> None:
        if op not in SIGNATURES:
            near = get_close_matches(op, SIGNATURES, 1)
            raise self._refusal(
                f"there is no op `{op}`" + (f"; did you mean `{near[0]}`?" if near else "")
            )
        if self._classes[id_] not in _REPLACEABLE:
            raise self._refusal(f"an instruction of class `{self._classes[id_]}` stays as it is")
        count, fits = SIGNATURES[op]
        if not all(operands[:count]) or any(operands[count:]):
            raise self._refusal(f"`{op}` takes {count} of the three operands, and 0 for the rest")
        if not fits(*map(self._type, (id_, *operands[:count]))):
            raise self._refusal(f"the types of the result and the operands do not fit `{op}`")
        for operand in operands[:count]:
            self._check_reaches(operand, id_, id_)
            self._uses[operand].append((id_, id_))

    def _check_replacement(self, value: int, replacement: int) -> None:
        if self._type(value) is not self._type(replacement):
            raise self._refusal("the two values differ in type")
        for user, point in self._uses[value]:
            self._check_reaches(replacement, user, point)

    def _check_removal(self, id_: int) -> None:
        if self._classes[id_] in ("control", "parameter"):
            raise self._refusal(f"an instruction of class `{self._classes[id_]}` has to stay")
        if uses := self._uses[id_]:
            raise self._refusal(f"{self._name(uses[0][0])} still uses it")

    def _type(self, value: int) -> Type:
        if value not in self._blocks or not self._module.at(value).type:
            raise self._refusal(f"{self._name(value)} is no value that an instruction makes")
        return self._module.round.context.type_of(self._module.at(value).result)

    def _check_reaches(self, value: int, user: int, point: int) -> None:
        home, block = self._blocks[value], self._starts[bisect_right(self._starts, point) - 1]
        if not home:
            return
        if home == block or block not in self._spans:
            dominates = value < point and self._functions[home] == self._functions[block]
        else:
            enter, leave = self._spans.get(home, (0, 0))
            dominates = enter <= self._spans[block][0] <= leave
        if not dominates:
            raise self._refusal(
                f"{self._name(value)} does not dominate its use by {self._name(user)}"
            )
        if home != block and value in self._block_local:
            raise self._refusal("an image or sampler can only be used in the block that makes it")

    def _instruction(self, id_: int) -> Instruction | None:
        context = self._module.round.context
        is_one = 0 <= id_ - context.base - FIRST_LOCAL_ID < len(context.numbered)
        return context.instruction(id_) if is_one else None

    def _name(self, id_: int) -> str:
        found = self._instruction(id_)
        return str(id_) if found is None else f"%{found.result}" if found.result else f"`{found}`"

    def _shown(self, relation: str, row: Row) -> str:
        cells = (f'"{cell}"' if isinstance(cell, str) else self._name(cell) for cell in row)
        return f"{relation}({', '.join(cells)})"

    def _refusal(self, cause: str) -> Refused:
        return Refused(f"{self._file} derives {self._shown(*self._request)}, but {cause}")
