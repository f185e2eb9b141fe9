"""Watches a run, and notes each statement of the rules that it refutes."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cache

from differential.interpreter import Watcher
from differential.interpreter.arithmetic import signed
from differential.interpreter.operations import scalars


def within(bits, width, low, high, unsigned_low, unsigned_high):
    return low <= signed(bits, width) <= high and unsigned_low <= bits <= unsigned_high


BOUNDS = {
    "constant": lambda bits, width, known: bits == known % 2**width,
    "value_range": within,
    "known_bits": lambda bits, _, zeros, ones: not bits & zeros and bits & ones == ones,
}


@dataclass
class Visit:
    """One lane's stay in a loop."""

    trips: int = 0
    values: dict = field(default_factory=dict)  # Each as it was first computed.


class Referee(Watcher):
    def __init__(self, program, lanes, statements):
        self.program, self.statements = program, statements
        self.refuted = {}  # By relation and id: how.
        self.tested = Counter()  # By relation: how often a row was held against some lanes.
        self.latest = defaultdict(dict)  # By id and lane.
        self.groups = {"dispatch": [0] * len(lanes)}
        for scope in ("quad", "subgroup", "workgroup"):
            self.groups[scope] = [getattr(lane, scope) for lane in lanes]
        self.sizes = {scope: Counter(groups) for scope, groups in self.groups.items()}
        self.visits = {}  # By header and lane, for the latest time that the lane entered the loop.
        blocks = {label: b for f in program.functions for label, b in program.blocks(f).items()}
        self.ranks = {label: rank for label, (rank, _) in blocks.items()}
        placed = [(label, i) for label, (_, body) in blocks.items() for i in body]
        self.homes = {i.result: label for label, i in placed}
        self.headers = {label for label, i in placed if i.name == "OpLoopMerge"}
        self.widths, self.top_tests = cache(self.widths), cache(self.top_tests)

    def rows(self, relation, id_):
        return self.statements.get((relation, id_), ())

    def hold(self, relation, id_, row, counterexamples):
        self.tested[relation] += 1
        for found in counterexamples:
            what = f"{relation} of %{id_} is {row}, but a run gives {found}"
            return self.refuted.setdefault((relation, id_), what)
        return None

    def widths(self, id_):
        return [leaf.width for _, leaf in self.program.shape_of(id_).leaves]

    def value(self, id_, lanes, values):
        shape = self.program.shape_of(id_)
        if not lanes or shape.kind in ("Pointer", "Opaque"):
            return
        self.latest[id_].update(zip(lanes, values, strict=True))
        columns = [*zip(*map(scalars, values), strict=True)] if shape.parts else [values]
        for relation, holds in BOUNDS.items():
            for component, *bounds in self.rows(relation, id_):
                width, seen = self.widths(id_)[component], {*columns[component]} - {None}
                wrong = (bits for bits in seen if not holds(bits, width, *bounds))
                self.hold(relation, id_, (component, *bounds), wrong)
        for component, scope in self.rows("uniform", id_):
            differing = self.differing(scope, lanes, columns[component])
            self.hold("uniform", id_, (component, scope), differing)
        ranks = self.ranks
        for (loop,) in self.rows("invariant", id_):
            if ranks.get(self.homes.get(id_), -math.inf) >= ranks[loop]:
                self.hold("invariant", id_, (loop,), self.changed(id_, loop, lanes, values))

    def differing(self, scope, lanes, values):
        firsts, groups = {}, self.groups[scope]
        for lane, bits in zip(lanes, values, strict=True):
            if bits is not None and (first := firsts.setdefault(groups[lane], bits)) != bits:
                yield first, bits

    def block(self, label, lanes, origins):
        for (scope,) in self.rows("uniform_block", label):
            present = Counter(self.groups[scope][lane] for lane in lanes)
            parted = (f"{n} lanes" for g, n in present.items() if n < self.sizes[scope][g])
            self.hold("uniform_block", label, scope, parted)
        for value, component, *bounds in self.rows("guarded_range", label):
            # What the block itself makes is not there yet.
            if self.homes.get(value) != label and value in self.latest:
                seen = {scalars(self.latest[value][lane])[component] for lane in lanes} - {None}
                width = self.widths(value)[component]
                wrong = (bits for bits in seen if not within(bits, width, *bounds))
                self.hold("guarded_range", label, (value, component, *bounds), wrong)
        for lane in lanes:
            self.follow_loops(label, lane, origins[lane])

    def follow_loops(self, label, lane, origin):
        """A trip starts at the header, unless the loop then leaves by its top test."""
        rank = self.ranks
        for loop, condition, truth in self.top_tests(origin):
            if self.latest[condition].get(lane, self.program.constants.get(condition)) == truth:
                self.visits[loop, lane].trips -= 1
        if label in self.headers:
            if origin is None or rank[origin] < rank[label]:
                self.count_trips(label, lane)
                self.visits[label, lane] = Visit()
            self.visits[label, lane].trips += 1

    def top_tests(self, block):
        return [
            (loop, condition, truth)
            for loop, kind, condition, truth in self.rows("terminator", block)
            if kind == "test" and (block,) in self.rows("top_test", loop)
        ]

    def count_trips(self, loop, lane):
        if visit := self.visits.get((loop, lane)):
            for (count,) in self.rows("trip_count", loop):
                self.hold("trip_count", loop, count, [visit.trips] * (visit.trips != count))
            for (most,) in self.rows("max_trip_count", loop):
                self.hold("max_trip_count", loop, most, [visit.trips] * (visit.trips > most))

    def changed(self, id_, loop, lanes, values):
        for lane, value in zip(lanes, values, strict=True):
            first = self.visits[loop, lane].values.setdefault(id_, value)
            if first != value and None not in scalars((first, value)):
                yield first, value

    def finish(self):
        for loop, lane in self.visits:
            self.count_trips(loop, lane)
