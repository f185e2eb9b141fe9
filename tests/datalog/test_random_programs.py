import pytest
from datalog.random_programs import RandomProgram

from shaderfacts.datalog import derive, load_program

SEEDS = {"native": 150, "sqlite": 100, "pydatalog": 30, "souffle": 15}


def test_engines_agree_with_the_naive_evaluator(engine):
    rows = 0
    for seed in range(SEEDS[engine]):
        sample = RandomProgram(seed, for_souffle=engine == "souffle")
        text = sample.text()
        found = derive(load_program([], texts={"p": text}), sample.wanted, sample.facts, engine)
        expected = sample.evaluate()
        for name in sample.wanted:
            if sorted(found[name]) != sorted(expected[name]):
                pytest.fail(f"seed {seed}: `{name}` differs in\n{text}")
            rows += len(found[name]) * (name not in sample.facts)
    assert rows > 5 * SEEDS[engine]
