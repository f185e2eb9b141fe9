"""docs/pressure.md, the slow way: a set of live units after every instruction.

It knows what random_shaders.py writes, so no escaping pointers and only 32-bit types. A unit is a
holder with one of its components, or with None for all of them.
"""

from collections import defaultdict


class Code:
    """A module's facts as look-up tables, and its flow from one instruction to the next."""

    def __init__(self, facts):
        self.facts = facts
        self.words = {row[0]: row[6] for row in facts["type"]}
        self.instructions = {row[0]: row for row in facts["instruction"]}
        self.block, self.successors, self.last = {}, defaultdict(list), {}
        for block, _, last in facts["block"]:
            self.last[block] = last
            self.block |= dict.fromkeys(range(block, last + 1), block)
            self.successors |= {point: [point + 1] for point in range(block, last)}
        self.reachable = {row[0] for row in facts["dominator_tree"]}
        for source, target in facts["edge"]:
            if source in self.reachable:
                self.successors[self.last[source]].append(target)
        self.operands = [(point, value) for point, _, value in facts["operand"]]
        self.operands += [(self.last[block], value) for _, block, value in facts["phi_input"]]

    def size(self, value):
        _, block, _, class_, type_ = self.instructions[value]
        return self.words.get(type_, 0) if block and class_ != "undef" else 0

    def start(self, value):
        return max(value, self.instructions[value][1])

    def outermost_loop(self, point):
        around = [row[0] for row in self.facts["loop_construct"] if row[0] <= point <= row[3]]
        return min(around, default=None)

    def solve(self, reads, kills, floors):
        """The units that are live just after each point."""
        before, after, changed = defaultdict(set), defaultdict(set), True
        while changed:
            changed = False
            for point in sorted(self.block, reverse=True):
                live = set().union(*(before[successor] for successor in self.successors[point]))
                after[point] = {unit for unit in live if point >= floors.get(unit, point + 1)}
                live = after[point] - kills[point] | reads[point]
                changed |= live != before[point]
                before[point] = live
        return after


class Pressure:
    def __init__(self, facts):
        self.code, self.facts = Code(facts), facts
        self.find_derefs()
        self.find_swizzles()
        self.find_writes()
        self.uses = defaultdict(set)
        for point, value in self.code.operands:
            if point not in self.swizzles or self.code.instructions[point][3] == "control":
                for unit in self.value_units(value).values():
                    self.uses[unit].add(point)
        self.alone = self.solve_values()
        self.held = self.find_held()
        self.live = self.solve_variables()
        for point, units in self.alone.items():
            self.live[point] |= {n for n in units if point < self.held.get(n, (point + 1,))[0]}
        self.in_place = self.find_in_place()

    def find_derefs(self):
        facts, words = self.facts, self.code.words
        self.variables = {v: words[t] for v, _, kind, t in facts["variable"] if kind == "function"}
        self.parameters = {p: words[t] for p, kind, _, t in facts["pointer"] if kind == "parameter"}
        self.variables |= self.parameters
        self.paths = {variable: (variable, 0, size) for variable, size in self.variables.items()}
        self.indexed = set()
        steps = [(d, parent, offset, t) for d, parent, _, offset, t in facts["deref_member"]]
        steps += [(d, parent, None, t) for d, parent, _, t in facts["deref_index"]]
        for deref, parent, offset, type_ in sorted(steps):
            if parent in self.paths:
                variable, start, _ = self.paths[parent]
                self.paths[deref] = (variable, start + (offset or 0), words[type_])
                if offset is None:
                    self.indexed.add(variable)

    def find_swizzles(self):
        picks, self.kept = defaultdict(dict), defaultdict(set)
        for value, component, source, origin in self.facts["takes_component"]:
            picks[value][component] = (source, origin)
        loads = dict(self.facts["load"])
        for store, deref, value, _ in self.facts["store"]:
            is_merge = value == store - 1 and loads.get(store - 2) == deref
            is_alone = sum(used == value for _, used in self.code.operands) == 1
            if is_merge and is_alone and deref in self.variables.keys() - self.indexed:
                self.kept[store] = {c for c, pick in picks[value].items() if pick == (store - 2, c)}
                picks[value] = {c: p for c, p in picks[value].items() if c not in self.kept[store]}
        self.swizzles = {v: p for v, p in picks.items() if len({s for s, _ in p.values()}) == 1}
        self.divided = {s for picked in self.swizzles.values() for s, _ in picked.values()}

    def value_units(self, value):
        """By component."""
        if value in self.swizzles:
            found = {c: self.value_units(s).get(at) for c, (s, at) in self.swizzles[value].items()}
            return {component: unit for component, unit in found.items() if unit}
        parts = range(self.code.size(value))
        return {part: (value, part if value in self.divided else None) for part in parts}

    def variable_units(self, deref):
        """By component, and whether `deref` is all of those units."""
        if deref not in self.paths:
            return {}, False
        variable, start, size = self.paths[deref]
        if variable in self.indexed:
            return dict.fromkeys(range(size), (variable, None)), deref == variable
        return {part: (variable, start + part) for part in range(size)}, True

    def find_writes(self):
        facts = self.facts
        self.writes = defaultdict(dict)  # For each unit and point, whether it is replaced.
        self.stored = defaultdict(lambda: defaultdict(set))  # A value's unit, a store, its homes.
        self.passed = defaultdict(set)
        for store, deref, value, _ in facts["store"]:
            units, whole = self.variable_units(deref)
            for component, home in units.items():
                if component not in self.kept[store]:
                    self.writes[home][store] = whole
                    if whole and (unit := self.value_units(value).get(component)):
                        self.stored[unit][store].add(home)
        self.written = {variable for variable, _ in self.writes}
        for parameter in self.parameters:
            for unit in self.variable_units(parameter)[0].values():
                self.writes[unit][self.code.start(parameter)] = True
        for call, parameter, value in facts["argument"]:
            for unit in self.variable_units(dict(facts["points_to"]).get(value))[0].values():
                if parameter in self.written:
                    self.writes[unit][call] = not self.writes[unit]
                if not self.writes[unit].get(call):
                    self.passed[call].add(unit)

    def solve_values(self):
        reads, kills = defaultdict(set), defaultdict(set)
        for unit, points in self.uses.items():
            kills[self.code.start(unit[0])].add(unit)
            for point in points:
                reads[point].add(unit)
        return self.code.solve(reads, kills, dict.fromkeys(self.uses, 0))

    def is_disturbed(self, unit, homes, since=0):
        points = {point for home in homes for point in self.writes[home] if point > since}
        return any(unit in self.alone[point] for point in points)

    def find_held(self):
        """For a value's unit: the point from which it is in a variable, and in which units."""
        held, self.loaded = {}, {}
        for load, deref in self.facts["load"]:
            units, whole = self.variable_units(deref)
            homes = defaultdict(set)
            for component, home in units.items():
                homes[self.value_units(load)[component]].add(home)
            if whole and not any(self.is_disturbed(*pair) for pair in homes.items()):
                held |= {unit: (load, found) for unit, found in homes.items()}
            else:
                self.loaded[load] = [h for n, h in homes.items() if self.uses[n] or not whole]
        later = {}
        for unit, stores in self.stored.items():
            store = min(stores)
            is_near = self.code.block[store] == self.code.instructions[unit[0]][1]
            if unit not in held and is_near and max(self.uses[unit]) > store:
                later[unit] = (store, stores[store])
        lost = {
            unit[0] for unit, (at, homes) in later.items() if self.is_disturbed(unit, homes, at)
        }
        return held | {unit: found for unit, found in later.items() if unit[0] not in lost}

    def solve_variables(self):
        reads, kills, floors = self.passed, defaultdict(set), {}
        for unit, (since, homes) in self.held.items():
            for point in self.uses[unit]:
                reads[point] |= homes if point > since else set()
        for load, homes in self.loaded.items():
            reads[load].update(*homes)
        for unit, points in self.writes.items():
            for point, whole in points.items():
                (kills if whole else reads)[point].add(unit)
            if points:
                floors[unit] = self.code.outermost_loop(min(points)) or min(points)
        functions = {block: function for block, function, _ in self.facts["block"]}
        for parameter, function, _ in self.facts["parameter"]:
            for block, kind in self.facts["block_exit"]:
                if parameter in self.written and (functions[block], kind) == (function, "return"):
                    reads[self.code.last[block]].update(self.variable_units(parameter)[0].values())
        self.reads = reads
        return self.code.solve(reads, kills, floors)

    def find_in_place(self):
        """The values that are computed straight into a vec4 of a variable, with that vec4."""
        spans = defaultdict(list)
        for point in sorted(self.live):
            for unit in self.live[point]:
                spans[unit].append(point)
        slots = defaultdict(list)
        for unit, points in spans.items():
            if unit[0] not in self.variables:
                start, store = unit[0], points[-1] + 1
                homes = self.stored[unit].get(store, set())
                fits = self.code.block.get(start) == self.code.block.get(store) and not any(
                    home in self.reads[point + 1] or point in self.writes[home]
                    for home in homes
                    for point in range(start, store)
                )
                slots[start] += [self.slot(home) for home in homes] if fits and homes else [None]
        return {value: found[0] for value, found in slots.items() if len(set(found)) == 1}

    def slot(self, unit):
        holder, component = unit
        return (holder, component // 4) if component is not None else None

    def after(self, point):
        components, slots = 0, set()
        for holder, component in self.live[point]:
            size = self.variables.get(holder) or self.code.size(holder)
            parts = range(size) if component is None else [component]
            components += len(parts)
            slots |= {self.in_place.get(holder) or (holder, part // 4) for part in parts}
        return components, len(slots)


class WholeRegisters(Pressure):
    """As a driver that does not follow components: only a store of all of it frees a variable."""

    def find_derefs(self):
        super().find_derefs()
        self.indexed = set(self.variables)
