"""Barriers, subgroups and images have the same facts in SPIR-V and in a driver's NIR of it."""

import pytest
from module_facts import compiled, facts_of
from nir_text import DUMPS, exported, older, shader
from shader_tools import analysed


@pytest.fixture(scope="module", params=["spirv", "nir"])
def facts(request):
    if request.param == "spirv":
        return facts_of([compiled(DUMPS / "teamwork.comp")])
    return exported((DUMPS / "teamwork.radv-22.3.nir").read_text()).facts


def barriers(facts):
    return [
        (*scopes, sorted(storage for own, storage in facts["barrier_orders"] if own == barrier))
        for barrier, *scopes in facts["barrier"]
    ]


def operands(facts, relation, instruction):
    """By name: the bits of a literal, or else None."""
    literals = {value: bits for value, _, bits in facts["literal"]}
    return {name: literals.get(value) for own, name, value in facts[relation] if own == instruction}


def test_the_size_of_a_workgroup(facts):
    assert [row[1:] for row in facts["workgroup_size"]] == [(0, 128, 0), (1, 2, 0), (2, 1, 0)]


def test_barriers(facts):
    assert barriers(facts) == [
        ("workgroup", "workgroup", ["workgroup"]),
        ("none", "device", ["buffer", "image", "workgroup"]),
    ]
    assert [semantics for _, semantics in facts["barrier_semantics"]] == ["acquire", "release"] * 2


def test_subgroup_operations(facts):
    assert [
        (kind, operation, operands(facts, "subgroup_operand", id_))
        for id_, kind, operation, _ in facts["subgroup_operation"]
    ] == [
        ("reduce", "iadd", {"value": None}),
        ("inclusive_scan", "umax", {"value": None}),
        ("clustered_reduce", "iadd", {"value": None, "cluster_size": 4}),
        ("broadcast_first", "", {"value": None}),
        ("shuffle", "", {"value": None, "lane": None}),
        ("ballot", "", {"value": None}),
        ("any", "", {"value": None}),
    ]


def test_image_operations(facts):
    found = {kind: operands(facts, "image_operand", id_) for id_, kind in facts["image_operation"]}
    assert found.keys() - {"texel_pointer"} == {"read", "atomic", "sample", "write"}
    assert all({"image", "coordinate"} <= names.keys() for names in found.values())
    assert "texel" in found["write"] and "offset" in found["sample"]
    assert found["sample"]["lod"] == 0x3F800000


@pytest.mark.parametrize("syntax", [str, older])
def test_barriers_as_other_versions_print_them(syntax):
    body = """
        @barrier (execution_scope=SUBGROUP, memory_scope=NONE, mem_semantics=NONE, mem_modes=0)
        @control_barrier
        @memory_barrier_shared"""
    facts = exported(syntax(shader(body, declarations="workgroup_size: 8, 4, 1"))).facts
    assert barriers(facts) == [
        ("subgroup", "invocation", []),
        ("workgroup", "invocation", []),
        ("none", "workgroup", ["workgroup"]),
    ]
    assert [size for _, _, size, _ in facts["workgroup_size"]] == [8, 4, 1]


def test_a_size_that_is_chosen_at_dispatch_is_not_known():
    text = shader("", declarations="workgroup_size: 0, 0, 0 (variable)")
    assert exported(text).facts["workgroup_size"] == []


def test_the_kinds_of_handles(facts):
    assert {"image", "sampled_image"} <= {kind for _, kind in facts["opaque_type"]}


def test_the_views_of_a_dump_that_is_not_lowered(tmp_path):
    text = shader(
        """32 %1 = deref_var &tile (shared vec2[8])
        32 %2 = deref_array &(*%1)[1] (shared vec2)
        @store_deref (%2, %920) (wrmask=xy, access=none)""",
        declarations="workgroup_size: 8, 4, 1\ndecl_var shared INTERP_MODE_NONE none vec2[8] tile",
    )
    db = analysed(tmp_path, {"a.nir": text})
    assert db.execute("SELECT local_size_y, shared_bytes FROM entry_points").fetchall() == [(4, 64)]
