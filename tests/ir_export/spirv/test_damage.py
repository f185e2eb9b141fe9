"""A damaged module gives a result or a clear error, and never a traceback or a hang."""

from damage import damaged
from shader_tools import analysed
from spirv_words import export

from shaderfacts import BadInput
from shaderfacts.ir_export.spirv import read_module


def is_accepted(data):
    try:
        assert read_module(data).to_bytes() == data
        export(data)
    except BadInput as error:
        assert "\n" not in str(error)
        return False
    return True


def test_damage_is_refused_or_exported():
    accepted = [is_accepted(damaged(seed)) for seed in range(1500)]
    assert 150 < sum(accepted) < 1350


def test_the_rules_finish_on_damage_that_is_accepted(tmp_path):
    files = {f"{seed}.spv": damaged(seed) for seed in range(500)}
    db = analysed(tmp_path, {name: data for name, data in files.items() if is_accepted(data)})
    assert db["modules"].count > 50
    assert db.execute("SELECT error FROM modules WHERE status != 'ok'").fetchall() == []
