"""How two derefs relate."""

import pytest
from shader_tools import analysed

from shaderfacts import read_relation

SHADER = """#version 450
struct Light { vec4 colour; float range; };
layout(binding = 0) buffer First { int x; int y; } first;
layout(binding = 1) buffer Second { int x; } second;
layout(binding = 2) restrict buffer Own { int x; int row[8]; } own;
layout(binding = 3) restrict buffer Twin { int x; } twin;
layout(binding = 3) restrict buffer Other { uint x; } other;
layout(push_constant) uniform Pushed { int i; int j; } pushed;
shared int common_;

void main() {
    int i = pushed.i, j = pushed.j, same = i, three = 3;
    Light lights[4], light = Light(vec4(1), 2.0);
    light.colour = vec4(3);
    light.colour.x = light.colour.y + light.range + light.colour[j];
    lights[i] = light;
    lights[same].range = lights[j].range + lights[j].colour.x + lights[1].range;
    lights[0] = lights[1];
    own.row[three] = own.row[3] + own.row[2] + own.row[i];
    first.x = first.y + second.x + own.x + twin.x + int(other.x) + common_;
}
"""
MIRRORED = {"contains": "contained_in", "contained_in": "contains"}


@pytest.fixture(scope="module")
def relation(tmp_path_factory):
    db = analysed(tmp_path_factory.mktemp("aliasing"), {"case.comp": SHADER})
    names = dict(db.execute("SELECT id, name FROM name JOIN deref ON deref = id"))
    found = {}
    for first, second, kind in read_relation(db, "alias"):
        found.setdefault((names[first], names[second]), set()).add(kind)

    def between(*pair):
        assert set(pair) <= set(names.values())
        return found.get(pair, {"disjoint"})

    return between


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("light", "light", "equal"),
        ("light", "light.colour.x", "contains"),
        ("light.colour", "light.range", "disjoint"),
        ("light.colour.x", "light.colour.y", "disjoint"),
        ("light.colour.x", "light.colour[j]", "may_alias"),
        ("light.colour", "light.colour[j]", "contains"),
        ("light", "lights[0]", "disjoint"),
        ("lights[0]", "lights[1]", "disjoint"),
        ("lights[i]", "lights[1]", "may_alias"),
        ("lights[i]", "lights[same]", "equal"),
        ("lights[i]", "lights[same].range", "contains"),
        ("lights[i]", "lights[j].range", "may_alias"),
        ("lights[same].range", "lights[j].colour.x", "disjoint"),
        ("own.row[three]", "own.row[3]", "equal"),
        ("own.row[three]", "own.row[2]", "disjoint"),
        ("own.row[i]", "own.x", "disjoint"),
        ("first.x", "first.y", "disjoint"),
        ("first.y", "second.x", "may_alias"),
        ("first.x", "own.x", "disjoint"),
        ("twin.x", "other.x", "may_alias"),
        ("first.x", "common_", "disjoint"),
        ("first.x", "pushed.i", "disjoint"),
    ],
)
def test_relation_both_ways(relation, first, second, expected):
    assert relation(first, second) == {expected}
    assert relation(second, first) == {MIRRORED.get(expected, expected)}
