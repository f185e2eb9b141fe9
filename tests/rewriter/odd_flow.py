"""Seeded modules with structured control flow of shapes that front ends avoid, as assembly."""

from itertools import count
from random import Random
from typing import NamedTuple

from shader_tools import assembly

_VARIABLES = ("x", "y", "g")


class Exits(NamedTuple):
    """Where a statement may jump to."""

    targets: tuple[str, ...] = ()
    next_round: tuple[str, ...] = ()
    may_return: bool = True


def odd_module(seed, forks=False):
    """With `forks`, an arm of an `if` may end in a conditional break or continue."""
    random, ids = Random(seed), count()
    functions = [_Function(random, ids, number, forks).text() for number in range(3)]
    return assembly(
        "%result = OpFunctionCall %int %f2 %input\nOpStore %out %result",
        declarations="""%true = OpConstantTrue %bool
        %false = OpConstantFalse %bool
        %g = OpVariable %private_int Private %c1
        %signature = OpTypeFunction %int %int""",
        functions="\n".join(functions),
    )


class _Function:
    def __init__(self, random, ids, number, forks):
        self.random, self.ids, self.number, self.forks = random, ids, number, forks
        self.lines, self.counters = [], []
        self.open = None  # The label of a block that is empty, and could yet head a loop.

    def text(self):
        self.statements(Exits(), 3 if self.number == 2 else 2)
        self.add(f"OpReturnValue {self.load()}")
        own = self.number
        names = [f"%x{own}", f"%y{own}", *self.counters]
        head = [f"%f{own} = OpFunction %int None %signature", f"%p{own} = OpFunctionParameter %int"]
        variables = [f"{name} = OpVariable %local_int Function %c2" for name in names]
        start = [f"%e{own} = OpLabel", *variables, f"OpStore %x{own} %p{own}"]
        return "\n".join([*head, *start, *self.lines, "OpFunctionEnd"])

    def fresh(self):
        return f"%n{next(self.ids)}"

    def add(self, *lines):
        self.lines += lines
        self.open = None

    def start(self, label):
        self.lines.append(f"{label} = OpLabel")
        self.open = label

    def value(self, text):
        self.add(f"{(name := self.fresh())} = {text}")
        return name

    def variable(self):
        name = self.random.choice(_VARIABLES)
        return "%g" if name == "g" else f"%{name}{self.number}"

    def load(self):
        pointer = self.random.choice([self.variable(), self.variable(), self.place()])
        return self.value(f"OpLoad %int {pointer}")

    def place(self):
        index = self.random.randrange(3)
        return self.value(f"OpAccessChain %buffer_int %data %c2 %c{index}")

    def selector(self):
        source = self.random.choice([f"%p{self.number}", self.load(), self.load(), "%c1"])
        return self.value(f"OpBitwiseAnd %int {source} %c3")

    def condition(self):
        if self.random.random() < 0.25:
            return self.random.choice(["%true", "%false"])
        return self.value(f"OpSLessThan %bool {self.selector()} %c2")

    def statements(self, exits, depth):
        kinds = [self.assign, self.assign, self.leave]
        kinds += [self.choose, self.choose, self.switch, self.loop] if depth else []
        for _ in range(self.random.choice([0, 1, 1, 2, 2, 3] if depth < 3 else [2, 3])):
            self.random.choice(kinds)(exits, depth - 1)

    def arm(self, label, exits, depth, end, may_fork=False):
        self.start(label)
        self.statements(exits, depth)
        if exits.may_return and self.random.random() < 0.15:
            self.add(f"OpReturnValue {self.load()}")
        elif may_fork and exits.targets and self.random.random() < 0.3:
            self.add(
                f"OpBranchConditional {self.condition()} {self.random.choice(exits.targets)} {end}"
            )
        else:
            self.add(f"OpBranch {self.random.choice([end] * 4 + [*exits.targets])}")

    def assign(self, exits, depth):
        if self.number and self.random.random() < 0.3:
            callee = self.random.randrange(self.number)
            made = self.value(f"OpFunctionCall %int %f{callee} {self.load()}")
        else:
            made = self.value(f"OpIAdd %int {self.load()} {self.random.choice(['%c1', '%c3'])}")
        self.add(f"OpStore {self.random.choice([self.variable(), self.place()])} {made}")

    def leave(self, exits, depth):
        """A conditional break or continue with no selection."""
        if exits.targets:
            rest = self.fresh()
            targets = self.random.sample([self.random.choice(exits.targets), rest], 2)
            self.add(f"OpBranchConditional {self.condition()} {' '.join(targets)}")
            self.start(rest)

    def choose(self, exits, depth):
        merge, *arms = (self.fresh() for _ in range(3))
        targets = [self.random.choice([arm] * 5 + [merge, merge, *exits.targets]) for arm in arms]
        branch = f"OpBranchConditional {self.condition()} {' '.join(targets)}"
        self.add(f"OpSelectionMerge {merge} None", branch)
        for arm in arms:
            if arm in targets:
                self.arm(arm, exits, depth, merge, may_fork=self.forks)
        self.start(merge)

    def switch(self, exits, depth):
        merge, *cases = (self.fresh() for _ in range(self.random.randint(1, 4)))
        otherwise = self.random.choice([merge, *cases])
        table = " ".join(f"{bits} {case}" for bits, case in enumerate(cases))
        branch = f"OpSwitch {self.selector()} {otherwise} {table}"
        self.add(f"OpSelectionMerge {merge} None", branch)
        inner = exits._replace(targets=(merge, *exits.next_round))
        for case, following in zip(cases, [*cases, merge][1:], strict=True):
            self.arm(case, inner, depth, self.random.choice([merge, following]))
        self.start(merge)

    def loop(self, exits, depth):
        """Its counter is never set back, so that a loop may start in any empty block."""
        self.counters.append(counter := self.fresh())
        if not self.open or self.random.random() < 0.5:
            self.add(f"OpStore {counter} %c0", f"OpBranch {(header := self.fresh())}")
            self.start(header)
        header, merge, body, onward = self.open, self.fresh(), self.fresh(), self.fresh()
        counted = self.value(f"OpIAdd %int {self.value(f'OpLoad %int {counter}')} %c1")
        self.add(f"OpStore {counter} {counted}")
        if self.random.random() < 0.3:
            self.assign(exits, depth)
        limit = self.random.choice(["%c1", "%c3", self.selector()])
        more = self.value(f"OpSLessThan %bool {counted} {limit}")
        hint = self.random.choice(["None", "Unroll"])
        shape = self.random.choice(["one block", "top", "top", "bottom", "no body"])
        if shape == "one block":
            onward = body = header
        elif shape == "no body":
            body = onward
        test = f"OpBranchConditional {more} {body} {merge}"
        self.add(f"OpLoopMerge {merge} {onward} {hint}")
        self.add(f"OpBranch {body}" if shape == "bottom" else test)
        if body != onward:
            self.arm(body, Exits((merge, onward), (onward,), exits.may_return), depth, onward)
        if onward != header:
            self.start(onward)
            self.open = None
            self.statements(Exits(may_return=False), depth)
            test = f"OpBranchConditional {more} {header} {merge}"
            self.add(test if shape == "bottom" else f"OpBranch {header}")
        self.start(merge)
