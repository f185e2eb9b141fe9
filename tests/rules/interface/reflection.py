"""Holds the views against `spirv-cross --reflect`. For any database: reflection.py shaders.db"""

import json
import math
import sqlite3
import subprocess
import sys
from collections import Counter
from functools import reduce
from operator import or_
from pathlib import Path

from shaderfacts.ir_export.spirv import read_module
from shaderfacts.ir_export.spirv.binary.grammar import Op

KINDS = {
    "ubos": "uniform_buffer",
    "ssbos": "storage_buffer",
    "textures": "combined_image_sampler",
    "separate_images": "sampled_image",
    "separate_samplers": "sampler",
    "images": "storage_image",
    "subpass_inputs": "input_attachment",
    "acceleration_structures": "acceleration_structure",
    "counters": "atomic_counter",
}
BLOCKS = {"ubos": "uniform_buffer", "ssbos": "storage_buffer", "push_constants": "push_constant"}


def reflected(path, entry):
    """What spirv-cross says of one entry point, by topic; None if it refuses the module."""
    command, data = ["spirv-cross", "-", "--reflect"], _with_first(Path(path).read_bytes(), entry)
    done = subprocess.run(command, input=data, capture_output=True, check=False)
    if done.returncode:
        return None
    said = json.loads(done.stdout)
    types = said.get("types", {})
    constants = said.get("specialization_constants", [])
    defaults = {one["variable_id"]: one["default_value"] for one in constants}
    return {
        "descriptors": [
            (one.get("set", 0), one.get("binding"), _kind(group, one), _count(one, defaults))
            for group in KINDS
            for one in said.get(group, ())
        ],
        "offsets": [
            (storage, one.get("binding"), position, member["offset"], *_strides(member))
            for group, storage in BLOCKS.items()
            for one in said.get(group, ())
            for position, member in enumerate(types[one["type"]]["members"])
        ],
        "block sizes": [
            (one.get("binding"), one["block_size"])
            for group in ("ubos", "ssbos")
            for one in said.get(group, ())
        ],
        "locations": [
            (entry, direction, one["location"])
            for direction in ("input", "output")
            for one in said.get(f"{direction}s", ())
            if "location" in one
        ],
        "constants": [(one["id"], _rounded(one["default_value"])) for one in constants],
        "workgroup sizes": [
            (one["name"], dimension, *size)
            for one in said["entryPoints"]
            if "workgroup_size" in one
            for dimension, size in enumerate(
                zip(one["workgroup_size"], one["workgroup_size_is_spec_constant_id"], strict=True)
            )
        ],
    }


def _with_first(data, entry):
    """It reflects only the first entry point, whatever `--entry` says."""
    module = read_module(data)
    places = [at for at, one in enumerate(module.globals) if one.op == Op.EntryPoint]
    first, own = places[0], next(at for at in places if f'"{entry}"' in module.globals[at].text())
    module.globals.insert(first, module.globals.pop(own))
    return module.to_bytes()


def _kind(group, resource):
    if not resource["type"].endswith("Buffer"):
        return KINDS[group]
    return "storage_texel_buffer" if group == "images" else "uniform_texel_buffer"


def _count(resource, defaults):
    lengths = zip(resource.get("array", ()), resource.get("array_size_is_literal", ()), strict=True)
    return math.prod(length if is_literal else defaults[length] for length, is_literal in lengths)


def _strides(member):
    return member.get("array_stride"), member.get("matrix_stride"), member.get("row_major", False)


def _rounded(number):
    return float(f"{number:.6g}") if isinstance(number, float) else number


def stored(db, module):
    def rows(sql):
        return db.execute(sql, {"module": module}).fetchall()

    return {
        "descriptors": rows(
            "SELECT coalesce(descriptor_set, 0), binding, kind, count FROM descriptors"
            " WHERE module = :module"
        ),
        "offsets": rows(
            "SELECT storage, binding, position, byte_offset, array_stride, matrix_stride,"
            " is_row_major FROM block_members WHERE module = :module AND storage != 'shader_record'"
        ),
        "block sizes": rows(
            "SELECT binding, max(byte_offset + bytes) FROM block_members"
            " WHERE module = :module AND storage GLOB '*_buffer' GROUP BY id"
        ),
        "locations": rows(
            "SELECT entry_point, direction, min(location) FROM stage_variables"
            " WHERE module = :module AND id IN (SELECT id FROM decoration WHERE name = 'Location')"
            " GROUP BY entry_point, id"
        ),
        "constants": [
            (id_, _rounded(default))
            for id_, default in rows(
                "SELECT constant_id, default_value FROM specialization_constants"
                " WHERE module = :module"
            )
        ],
        # For a size that a constant decides, spirv-cross gives that constant's id.
        "workgroup sizes": rows(
            "SELECT name, dimension, coalesce(constant_id, size), constant != 0 FROM entry_points"
            " JOIN workgroup_size ON function = id"
            " LEFT JOIN specialization_constant USING (constant)"
            " WHERE module = :module AND stage = 'compute'"
        ),
    }


def compare(db):
    """How many rows of each topic agree, and a line for each module and topic where some do not."""
    agreed, differences = Counter(), []
    for module, path in db.execute("SELECT module, path FROM modules").fetchall():
        entries = db.execute("SELECT name FROM entry_points WHERE module = ?", [module])
        theirs = [reflected(path, entry) for (entry,) in entries]
        if None in theirs:
            differences.append(f"{module}: spirv-cross refuses it")
            continue
        for topic, rows in stored(db, module).items():
            ours, other = Counter(rows), reduce(or_, (Counter(one[topic]) for one in theirs))
            if len(theirs) > 1:  # Alike blocks of several entry points cannot be told apart.
                ours, other = Counter(set(ours)), Counter(set(other))
            agreed[topic] += (ours & other).total()
            if ours != other:
                differences.append(f"{module}: {topic}: {[*ours - other]} != {[*other - ours]}")
    return agreed, differences


if __name__ == "__main__":
    agreed, differences = compare(sqlite3.connect(sys.argv[1]))
    print(*differences, f"agreed: {dict(agreed)}", sep="\n")
    sys.exit(bool(differences))
