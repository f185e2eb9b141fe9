"""What rules that derive `rewrite_to` have done to a module, over all rounds."""

from collections import Counter, defaultdict


class Ledger:
    """A rule is known by its file and line."""

    def __init__(self) -> None:
        #: Of the user's rules.
        self.uses: Counter[str] = Counter()
        #: By a value's own id: the rules that have rewritten it, in order.
        self.history: dict[int, list[str]] = defaultdict(list)
        #: For each step of the user's: the size of the code in each round that it changed.
        self.sizes: dict[object, list[int]] = defaultdict(list)
        #: For each step of the user's: what was left undone when it last ran.
        self.remarks: dict[object, list[str]] = {}
