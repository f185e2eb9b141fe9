"""The steps of one join as instructions.

Each step falls through to the next with a match. Without one it goes to `fail`: the place where
the loop around it takes its next row.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain

from ...check.lowering import is_range
from ...plan.steps import Exists, Fold, Scan, Step, Test, Unpack, step_variables
from ...schema import ALL, GONE, Relation
from ...syntax.tree import Atom, Call, Term, Variable, free_variables
from .assembler import Assembler, Label, Register
from .callbacks import Aggregator, Range
from .expressions import OPCODES, Expressions

Scope = dict[str, Register]
_Instruction = tuple[str, Label, *tuple[int, ...]]

_NO_LIMIT = 2**32 - 1
_WORST = {
    ("min", "number"): 2**63 - 1,
    ("max", "number"): -(2**63),
    ("min", "unsigned"): -1,
    ("max", "unsigned"): 0,
}


class JoinWriter:
    """`limits` has for each recursive atom the register with the number of rows that it has seen.

    The `delta` atom instead reads from row `low` up to that.
    """

    def __init__(
        self,
        assembler: Assembler,
        relations: Mapping[str, tuple[int, Relation]],
        limits: Mapping[Atom, Register],
        delta: Atom | None,
        low: Register,
    ) -> None:
        self._out = assembler
        self._expressions = Expressions(assembler)
        self._relations = relations
        self._limits = limits
        self._delta, self._low = delta, low
        self._mentions: Counter[str] = Counter()
        self._descending: set[Scan] = set()

    def write(self, steps: Sequence[Step], head: Atom, end: Label) -> None:
        self._count_mentions(steps)
        self._mentions.update(free_variables(head))
        scope: Scope = {}
        fail = self._steps(steps, scope, end)
        values = [self._expressions.term(term, scope, fail) for term in head.arguments]
        self._out.emit("EMIT", fail if free_variables(head) else end, *values)

    def _count_mentions(self, steps: Sequence[Step]) -> None:
        for step in steps:
            self._mentions.update(step_variables(step))
            if isinstance(step, Scan):
                self._mentions.update(free_variables(*step.bounds))
            elif isinstance(step, Fold | Exists):
                self._count_mentions(step.steps)
            if isinstance(step, Fold) and step.aggregate.target:
                self._mentions.update(free_variables(step.aggregate.target))
            if isinstance(step, Fold) and step.may_repeat:
                self._mentions.update(step.aggregate.counted)

    def _steps(self, steps: Sequence[Step], scope: Scope, fail: Label) -> Label:
        """Returns where to go for the next match of them all."""
        for step in steps:
            if isinstance(step, Scan):
                fail = self._scan(step, scope, fail)
            elif isinstance(step, Test):
                self._expressions.test(step.comparison, scope, fail)
            elif isinstance(step, Exists):
                after = Label()
                some, none = (fail, after) if step.negated else (after, fail)
                self._exists(step.steps, dict(scope), some, none)
                self._out.mark(after)
            elif isinstance(step, Unpack):
                self._unpack(step, scope, fail)
            elif isinstance(step, Fold):
                scope[step.variable.name] = self._fold(step, dict(scope), fail)
            elif isinstance(step.term, Call) and is_range(step.term):
                scope[step.variable.name], fail = self._range(step.term, scope, fail)
            else:
                scope[step.variable.name] = self._expressions.term(step.term, scope, fail)
        return fail

    def _exists(self, steps: Sequence[Step], scope: Scope, some: Label, none: Label) -> None:
        last = steps[-1] if steps else None
        if isinstance(last, Scan) and self._is_probe(last):
            self._probe(last, scope, some, self._steps(steps[:-1], scope, none))
        else:
            self._steps(steps, scope, none)
            self._out.emit("JUMP", some)

    def _is_probe(self, scan: Scan) -> bool:
        """Whether one look in a hash table tells if it has a match."""
        others = [term for i, term in enumerate(scan.atom.arguments) if i not in scan.keys]
        return not others or (
            len(free_variables(*others)) == len(others)
            and self._index_keys(scan) == scan.keys
            and not (scan.bounds or scan.atom in self._limits)
        )

    def _probe(self, scan: Scan, scope: Scope, some: Label, none: Label) -> None:
        number, terms = self._relations[scan.atom.relation][0], scan.atom.arguments
        keys = [self._expressions.term(terms[column], scope, none) for column in scan.keys]
        if len(keys) == len(terms):
            self._out.emit("HAS", none, some, number, self._limit(scan), *keys)
        else:
            self._out.emit("HAS_ANY", none, some, self._index(scan, scan.keys, None), *keys)

    def _index(self, scan: Scan, keys: Sequence[int], ranged: int | None) -> int:
        name = scan.atom.relation
        gone = self._relations[name.replace(ALL, GONE)][0] if name.endswith(ALL) else None
        return self._out.index(self._relations[name][0], keys, ranged, gone)

    def _limit(self, scan: Scan) -> Register:
        return self._limits.get(scan.atom, self._out.constant(_NO_LIMIT))

    def _index_keys(self, scan: Scan) -> tuple[int, ...]:
        """Where few rows share a first column, all searches that know it share one index."""
        is_narrow = "btree" in self._relations[scan.atom.relation][1].qualifiers
        return (0,) if is_narrow and 0 in scan.keys and self._ranged(scan) is None else scan.keys

    def _ranged(self, scan: Scan) -> int | None:
        """Groups are sorted by number; the order of symbols is not that of their words."""
        if scan.ranged is None or scan.atom.arguments[scan.ranged].primitive != "number":
            return None
        return scan.ranged

    def _scan(self, scan: Scan, scope: Scope, fail: Label) -> Label:
        out, atom, term = self._out, scan.atom, self._expressions.term
        number = self._relations[atom.relation][0]
        if atom is not self._delta and len(scan.keys) == len(atom.arguments):
            self._probe(scan, scope, found := Label(), fail)
            out.mark(found)
            return fail
        keys, ranged = () if atom is self._delta else self._index_keys(scan), self._ranged(scan)
        cursor = out.temporary(2)
        advance: _Instruction = ("NEXT_ROW", fail, cursor, number)
        is_growing = atom in self._limits or atom.relation.endswith(ALL)
        # An index forgets subsumed rows, so it pays even with no key.
        if keys or ranged is not None or (is_growing and atom is not self._delta):
            index = self._index(scan, keys, ranged)
            values = [term(atom.arguments[column], scope, fail) for column in keys]
            out.emit("SEARCH", fail, cursor, index, *values)
            for bound in scan.bounds if ranged is not None else ():
                opcode = "FROM" if bound.operator.startswith(">") else "UP_TO"
                limit = term(bound.right, scope, fail)
                out.emit(opcode, cursor, index, limit, bound.operator in (">=", "<"))
            opcode = "PREVIOUS" if scan in self._descending else "NEXT"
            advance = (opcode, fail, cursor, number, self._limit(scan))
        elif atom is self._delta:
            out.emit("BETWEEN", cursor, self._low, self._limits[atom])
        else:
            out.emit("ALL", cursor, number)

        again = out.mark()
        self._match(advance, atom.arguments, keys, scope, again)
        for bound in scan.bounds if ranged is None else ():
            self._expressions.test(bound, scope, again)
        return again

    def _unpack(self, step: Unpack, scope: Scope, fail: Label) -> None:
        shape = self._out.shape(step.pattern.functor, step.pattern.operands)
        instruction = "UNPACK", fail, scope[step.value.name], shape
        self._match(instruction, step.pattern.arguments, (), scope, fail)

    def _match(
        self,
        instruction: _Instruction,
        terms: Sequence[Term],
        keys: Sequence[int],
        scope: Scope,
        fail: Label,
    ) -> None:
        """Have `instruction` load the columns that are needed, and test those that are known."""
        names = Counter(term.name for term in terms if isinstance(term, Variable))
        loads: dict[int, Register] = {}
        tests: list[tuple[Register, Register]] = []
        for column, term in enumerate(terms):
            if column in keys:
                continue
            if not isinstance(term, Variable) or term.name in scope:
                loads[column] = self._out.temporary()
                tests.append((loads[column], self._expressions.term(term, scope, fail)))
            elif self._mentions[term.name] > 1 or names[term.name] > 1:
                loads[column] = scope[term.name] = self._out.temporary()
        self._out.emit(*instruction, len(loads), *chain.from_iterable(loads.items()))
        for sides in tests:
            self._out.emit("EQUAL", fail, *sides)

    def _range(self, call: Call, scope: Scope, fail: Label) -> tuple[Register, Label]:
        out, primitive = self._out, call.primitive
        bounds = [self._expressions.term(term, scope, fail) for term in call.arguments]
        if primitive != "number":
            start, again = out.callback(Range(primitive)), Label()
            self._expressions.call(start, bounds, [primitive] * len(bounds), primitive, again)
            out.mark(again)
            return self._expressions.call(start + 1, (), (), primitive, fail), again
        if len(bounds) == 2:
            step, chosen = out.temporary(), Label()
            out.emit("MOVE", step, out.constant(-1))
            out.emit("AT_MOST", chosen, *bounds)
            out.emit("MOVE", step, out.constant(1))
            out.mark(chosen)
            bounds.append(step)
        cursor, value = out.temporary(2), out.temporary()
        out.emit("RANGE", cursor, *bounds)
        again = out.mark()
        out.emit("STEP", fail, cursor, bounds[2], value)
        return value, again

    def _fold(self, fold: Fold, scope: Scope, fail: Label) -> Register:
        out, function, target = self._out, fold.aggregate.function, fold.aggregate.target
        if target and function in ("min", "max") and (scan := fold.sorted_scan):
            if function == "max":
                self._descending.add(scan)
            self._steps(fold.steps, scope, fail)
            return self._expressions.term(target, scope, fail)
        primitive, done = target.primitive if target else "number", Label()
        if function == "mean" or primitive == "float":
            result = fold.aggregate.primitive
            first, started = out.callback(Aggregator(function, primitive, result)), Label()
            self._expressions.call(first, (), (), result, started)
            out.mark(started)
            value, again = self._each_value(fold, scope, done)
            self._expressions.call(first + 1, [value], [primitive], result, again)
            out.mark(done)
            return self._expressions.call(first + 2, (), (), result, fail)
        total, has_value = out.temporary(), out.temporary()
        out.emit("MOVE", total, out.constant(_WORST.get((function, primitive), 0)))
        out.emit("MOVE", has_value, out.constant(function in ("count", "sum")))
        value, again = self._each_value(fold, scope, done)
        out.emit(OPCODES[primitive].get(function, "ADD"), total, total, value)
        out.emit("MOVE", has_value, out.constant(1))
        out.emit("JUMP", again)
        out.mark(done)
        out.emit("EQUAL", fail, has_value, out.constant(1))
        return total

    def _each_value(self, fold: Fold, scope: Scope, done: Label) -> tuple[Register, Label]:
        """The target of each match that counts, and where to go for the next."""
        out, aggregate = self._out, fold.aggregate
        if aggregate.function in ("min", "max") or not fold.may_repeat:
            again = self._steps(fold.steps, scope, done)
        else:
            seen = out.relation("number" for _ in aggregate.counted)
            out.emit("FORGET", seen)
            again = self._steps(fold.steps, scope, done)
            out.emit("IS_NEW", again, seen, *(scope[name] for name in sorted(aggregate.counted)))
        if aggregate.target is None:
            return out.constant(1), again
        return self._expressions.term(aggregate.target, scope, again), again
