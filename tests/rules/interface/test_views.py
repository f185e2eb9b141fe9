"""What the views say is declared, and what they say is used."""

import pytest
from reflection import compare
from shader_tools import analysed, assemble, assembly


@pytest.fixture
def rows(interfaces):
    def select(module, columns, view, condition="true"):
        sql = f"SELECT {columns} FROM {view} WHERE module GLOB '*[/\\]{module}.spv' AND {condition}"
        return sorted(interfaces.execute(sql).fetchall(), key=repr)

    return select


def test_they_agree_with_spirv_cross(interfaces):
    agreed, differences = compare(interfaces)
    assert differences == []
    assert len(agreed) == 6 and min(agreed.values()) >= 3


def test_descriptors_of_every_kind(rows):
    found = rows("resources", "name, kind, count, is_read, is_written, is_used", "descriptors")
    assert found == [
        ("Results", "storage_buffer", 1, 1, 1, 1),
        ("albedo", "combined_image_sampler", 2, 1, 0, 1),
        ("bindless", "sampled_image", 0, 1, 0, 1),
        ("counters", "storage_image", 1, 1, 1, 1),
        ("linear", "sampler", 1, 1, 0, 1),
        ("measured", "combined_image_sampler", 1, 0, 0, 1),
        ("previous", "input_attachment", 1, 1, 0, 1),
        ("scene", "uniform_buffer", 1, 1, 0, 1),
        ("scratch", "storage_texel_buffer", 1, 1, 0, 1),
        ("sized", "storage_buffer", 3, 0, 0, 1),
        ("table", "uniform_texel_buffer", 1, 1, 0, 1),
        ("target", "storage_image", 1, 0, 1, 1),
        ("uncalled", "combined_image_sampler", 6, 0, 0, 0),
        ("world", "acceleration_structure", 1, 1, 0, 1),
    ]


def test_opengl_has_counters_and_its_plain_uniforms_are_no_descriptors(rows):
    assert rows("opengl", "binding, kind, count, is_written", "descriptors") == [
        (0, "atomic_counter", 1, 1),
        (1, "combined_image_sampler", 6, 0),
        (3, "uniform_buffer", 1, 0),
    ]


def test_handles_are_followed_through_variables_and_calls(rows):
    assert rows(
        "material", "name, is_read, is_written", "descriptors", "kind NOT GLOB '*buffer'"
    ) == [
        ("albedo", 1, 0),
        ("filtering", 1, 0),
        ("idle", 0, 0),
        ("picture", 0, 1),
    ]


def test_block_members(rows):
    assert rows("resources", "variable, member, byte_offset, bytes, is_used", "block_members") == [
        ("Results", "count", 0, 4, 1),
        ("Results", "items", 16, 0, 1),
        ("Results", "stamp", 4, 4, 0),
        ("push", "first", 0, 8, 1),
        ("push", "index", 16, 4, 1),
        ("push", "spare", 20, 4, 0),
        ("scene", "behind_false", 228, 4, 0),
        ("scene", "columns", 48, 32, 0),
        ("scene", "lights", 80, 128, 1),
        ("scene", "never", 224, 4, 0),
        ("scene", "rows", 0, 48, 1),
        ("scene", "tint", 208, 16, 1),
        ("sized", "head", 0, 4, 0),
        ("sized", "tail", 4, 0, 1),
    ]


def test_fields_go_down_to_components(rows):
    used = "variable = 'scene' AND is_read"
    assert rows("resources", "field, byte_offset, used_components", "block_fields", used) == [
        ("lights[].range", 92, None),
        ("rows", 0, None),
        ("tint", 208, "xz"),
    ]


def test_each_entry_point_has_its_own_uses(rows):
    columns = "entry_point, variable, field, is_read, is_written"
    assert rows("two_entries", columns, "block_fields", "(is_read OR is_written)") == [
        ("count", "old", "0", 1, 0),
        ("count", "right", "1", 0, 1),
        ("fill", "left", "0", 0, 1),
        ("fill", "right", "1", 1, 0),
    ]
    columns = "entry_point, descriptor_set, binding, kind, is_written"
    assert rows("two_entries", columns, "descriptor_uses") == [
        ("count", 2, 1, "storage_buffer", 1),
        ("count", 2, 2, "storage_buffer", 0),
        ("fill", 2, 0, "storage_buffer", 1),
        ("fill", 2, 1, "storage_buffer", 0),
    ]


def test_locations_and_components(rows):
    columns = "name, location, component, type, used_components"
    assert rows("varyings", columns, "stage_variables", "builtin IS NULL") == [
        ("basis", 1, 0, "mat3", "2.xyz"),
        ("ignored", 6, 0, "vec2", None),
        ("packed_high", 0, 2, "vec2", "w"),
        ("position", 0, 0, "vec4", "xyz"),
        ("surface.depth", 8, 0, "float", "x"),
        ("surface.normal", 1, 0, "vec3", "xyz"),
        ("surface.turn", 2, 0, "mat2", "3.xy"),
        ("surface.unwritten", 9, 0, "float", None),
        ("weights", 7, 0, "vec2[2]", "7.y 8.y"),
        ("wide", 4, 0, "dvec3", "5.xy"),
    ]


def test_built_ins_in_blocks(rows):
    condition = "builtin NOT NULL AND builtin NOT GLOB '*Distance'"
    assert rows("varyings", "builtin, location, is_used", "stage_variables", condition) == [
        ("PointSize", None, 0),
        ("Position", None, 1),
        ("VertexIndex", None, 1),
    ]


def test_the_index_of_a_vertex_takes_no_locations(rows):
    columns = "direction, name, location, type, used_components"
    assert rows("patches", columns, "stage_variables", "builtin IS NULL") == [
        ("input", "corners.fade", 2, "float", "x"),
        ("input", "corners.uv", 1, "vec2", None),
        ("input", "normal", 0, "vec3", "z"),
        ("output", "bent", 0, "vec3", "x"),
        ("output", "sizes", 1, "float[2]", "2.x"),
    ]


def test_workgroups_and_their_shared_memory(rows):
    columns = "name, local_size_x, local_size_y, local_size_z, shared_bytes"
    assert rows("tiles", columns, "entry_points") == [("main", 32, 2, 1, 6 * 32 * 4 + 5 * 12 + 12)]
    assert rows("two_entries", columns, "entry_points") == [
        ("count", 64, 1, 1, 8),
        ("fill", 8, 4, 1, 0),
    ]


def test_constants_capabilities_and_extensions(rows):
    assert rows("resources", "constant_id, name, default_value", "specialization_constants") == [
        (3, "LAYERS", 2),
        (4, "GAIN", 0.1),
        (5, "FOG", 1),
        (6, "BIAS", -7),
    ]
    assert rows("tiles", "name", "capabilities") == [("Float16",), ("Shader",)]
    assert rows("two_entries", "name", "extensions") == [("SPV_KHR_variable_pointers",)]


def test_an_array_of_blocks_is_one_variable(rows):
    columns = "name, location, type, used_components"
    assert rows("fan", columns, "stage_variables", "builtin IS NULL") == [
        ("pairs", 4, "vec2[2]", "5.xy"),
        ("samples", 0, "Sample", "2.x"),
        ("sides", 0, "Side[2]", "3.xy"),
    ]


def test_a_struct_that_holds_itself_has_an_end(tmp_path):
    text = assembly("OpStore %out %input").replace("%int %int %Row", "%int %int %Block")
    db = analysed(tmp_path, {"a.spv": assemble(text.replace("2 Offset 8", "2 Offset 4"))})
    fields = [field for (field,) in db.execute("SELECT field FROM block_fields")]
    assert fields == ["0", "1", "2.0", "2.1"]
