"""Cheaper forms of a question. Wide products and quotients are what z3 spends its time on."""

from collections.abc import Callable, Iterable

from .term import Kind, Symbol, Term, apply, symbol, walk

#: Bits of operands up to which a product or quotient is cheap.
_CHEAP_BITS = 12


class View:
    """Rebuilds terms from the leaves up. `change` may put a symbol in the place of each."""

    def __init__(self, change: Callable[[Term, Term], Term]) -> None:
        self._change = change
        self._seen: set[Term] = set()
        self.images: dict[Term, Term] = {}

    def __call__(self, terms: Iterable[Term]) -> list[Term]:
        terms = list(terms)
        for term in walk(terms, self._seen):
            made = term
            if term.op or (term.symbol and term.symbol.kind is not Kind.DERIVED):
                args = tuple(self.images[arg] for arg in term.args)
                if args != term.args and term.symbol:
                    made = symbol(term.symbol, term.width, args, term.low, term.high)
                elif args != term.args:
                    made = apply(term.op, *args, width=term.width)
            self.images[term] = self._change(term, made)
        return [self.images[term] for term in terms]


def loosening() -> View:
    """Costly operations become unknown functions. What cannot hold so, cannot hold at all."""

    def change(_: Term, term: Term) -> Term:
        bits = [0 if arg.is_constant else arg.high.bit_length() for arg in term.args]
        is_product = term.op == "imul" and min(bits) and max(bits) > _CHEAP_BITS
        if not is_product and not (term.op in ("udiv", "umod") and max(bits) > _CHEAP_BITS):
            return term
        # Only operations with the same plain operands are worth comparing.
        name = term.op, *(None if arg.op else arg for arg in term.args[1:])
        return symbol(Symbol(Kind.UNKNOWN, name), term.width, term.args, term.low, term.high)

    return View(change)


def narrowing(most: Callable[[Term], int]) -> View:
    """Each symbol is at most as given. What can hold so, can hold."""

    def change(original: Term, term: Term) -> Term:
        if not term.symbol or (high := max(most(original), term.low)) >= term.high:
            return term
        return symbol(term.symbol, term.width, term.args, term.low, high)

    return View(change)
