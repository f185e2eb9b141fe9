"""A damaged dump gives a result or an error with its line, and nothing else."""

import random
import re

from nir_text import DUMPS, older
from shader_tools import analysed
from write_cases import CASES

from shaderfacts import BadInput
from shaderfacts.ir_export.facts import module_id
from shaderfacts.ir_export.nir import export_nir, split_log

TEXTS = [file.read_text() for file in sorted(DUMPS.glob("*.nir"))] * 8
TEXTS += [*CASES.values(), *map(older, CASES.values())]
NUMBERS = ["0", "1", "3", "17", "64", "-1", "4294967296", "9" * 30]


def damaged(seed):
    rng = random.Random(seed)
    header, *lines = rng.choice(TEXTS).splitlines()
    for _ in range(rng.choice([1, 1, 2, 4])):
        at, other = rng.randrange(len(lines)), rng.choice(lines)
        line, kind = lines[at], rng.randrange(7)
        if kind < 3:
            lines[at : at + 1] = [[], [line, other], [line[: rng.randrange(len(line) + 1)]]][kind]
            continue
        pattern = [r"\d+", r"(?:%|ssa_)\d+", r"[a-z_]\w+", r"\S"][kind - 3]
        others = NUMBERS if kind == 3 else re.findall(pattern, "\n".join(lines))
        if places := list(re.finditer(pattern, line)):
            start, end = rng.choice(places).span()
            lines[at] = line[:start] + rng.choice(others) + line[end:]
    return "\n".join([header, *lines])


def is_read(text):
    try:
        for dump in split_log(text.encode()):
            export_nir(dump, module_id(1), "damaged.nir")
    except BadInput as error:
        assert re.match(r"line \d+: ", str(error))
        return False
    return True


def test_damage_gives_a_result_or_a_clean_error(tmp_path):
    read = [text for text in map(damaged, range(1000)) if is_read(text)]
    assert 200 < len(read) < 800
    db = analysed(tmp_path, {f"{number}.nir": text for number, text in enumerate(read[:80])})
    assert db.execute("SELECT error FROM modules WHERE status != 'ok'").fetchall() == []
