"""Whether the order of a rule's atoms matters: each rule of `examples/`, in many orders."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import permutations
from math import factorial
from pathlib import Path
from random import Random
from time import process_time

from corpus import Corpus
from measure import Figure

from shaderfacts import Observer, datalog
from shaderfacts.analyses.user_rules.evaluation import Settings, library_rows, module_ids
from shaderfacts.analyses.user_rules.files import RuleFile
from shaderfacts.analyses.user_rules.loading import load_rules
from shaderfacts.datalog import Plan, Rule
from shaderfacts.datalog.syntax.tree import Atom

_EXAMPLES = Path(__file__).parent.parent / "examples"
_MODULES = 100
#: All the orders of up to four atoms, and so many at random of more.
_MOST_ORDERS = 24


def orders(corpus: Corpus) -> Iterator[Figure]:
    worst, tried = (1.0, ""), 0
    for path in sorted(_EXAMPLES.glob("*.dl")):
        rules = load_rules(RuleFile(path))
        plan = rules.plan([*rules.program.outputs, *rules.requests])
        facts = _facts(corpus, plan)
        for written in (rule for own in rules.program.rules.values() for rule in own):
            for position, flat in enumerate(rules.program.lowered[written]):
                seconds: dict[str, float] = {}
                for rule in _reordered(flat):
                    tried += 1
                    rules.program.lowered[written][position] = rule
                    evaluator = datalog.prepare(datalog.fit_to_rows(plan, facts))
                    joins = repr(evaluator.origins)
                    if joins not in seconds:
                        seconds[joins] = min(_seconds(evaluator, facts) for _ in range(3))
                factor = max(seconds.values()) / min(seconds.values())
                worst = max(
                    worst, (factor, f", at {path.name}:{flat.location.line}" * (factor > 1))
                )
    what = "The slowest order of a rule's atoms in `examples/`, to the fastest"
    yield Figure(what, worst[0], f"{tried:,} orders{worst[1]}", 3)


def _reordered(rule: Rule) -> Iterator[Rule]:
    atoms = [literal for literal in rule.body if isinstance(literal, Atom)]
    others = [literal for literal in rule.body if not isinstance(literal, Atom)]
    random = Random(0)
    shuffled = (random.sample(atoms, len(atoms)) for _ in range(_MOST_ORDERS))
    chosen = permutations(atoms) if factorial(len(atoms)) <= _MOST_ORDERS else shuffled
    return (replace(rule, body=(*order, *others)) for order in chosen)


def _facts(corpus: Corpus, plan: Plan) -> dict[str, list[datalog.Row]]:
    facts: dict[str, list[datalog.Row]] = {name: [] for name in plan.inputs}
    with closing(sqlite3.connect(corpus.stored)) as connection:
        modules = module_ids(connection)
        sample = modules[:: max(len(modules) // _MODULES, 1)]
        for rows in library_rows(connection, plan.inputs, sample, Settings(Observer())):
            for name in facts:
                facts[name] += rows[name]
    return facts


def _seconds(evaluator: datalog.Evaluator, facts: dict[str, list[datalog.Row]]) -> float:
    started = process_time()
    evaluator.run(facts)
    return process_time() - started
