"""Small kernels from their bodies, and their verdicts from one run of `lint`."""

import json
from pathlib import Path

import shaderfacts

_HEAD = """#version 460
#extension GL_KHR_shader_subgroup_arithmetic : enable
#extension GL_KHR_shader_subgroup_ballot : enable
#extension GL_KHR_memory_scope_semantics : enable
layout(binding = 0) buffer Reals { float reals[]; };
layout(binding = 1) buffer Words { uint words[]; };
layout(push_constant) uniform P { uint n, m; int k; } p;
#define ME gl_LocalInvocationIndex
#define GID gl_GlobalInvocationID.x
#define X gl_LocalInvocationID.x
#define Y gl_LocalInvocationID.y
"""


def kernel(text):
    """Without a `main`, it is the body of one, with `shared float s[256]`."""
    if "void main" not in text:
        text = f"shared float s[256];\nshared uint count;\nvoid main() {{\n{text}\n}}\n"
    extensions = [line for line in text.splitlines(True) if line.startswith("#extension")]
    size = "" if "local_size" in text else "layout(local_size_x = 64) in;\n"
    rest = "".join(line for line in text.splitlines(True) if line not in extensions)
    return _HEAD.replace("layout", "".join(extensions) + "layout", 1) + size + rest


def linted(folder, files, select="shared-race"):
    """The database, and each file's findings."""
    for name, text in files.items():
        (folder / name).write_bytes(text.encode() if isinstance(text, str) else text)
    found = shaderfacts.lint(
        [folder / name for name in files],
        select=select,
        db=folder / "facts.db",
        flags=shaderfacts.Flags(target_env="vulkan1.2"),
        resources=shaderfacts.Resources(jobs=1),
    )
    assert [one["message"] for one in found if one["check"] == "bad-input"] == []
    by_file = {name: [one for one in found if Path(one["module"]).name == name] for name in files}
    return shaderfacts.open_database(folder / "facts.db"), by_file


def verdicts(database):
    rows = database.execute("SELECT module, verdict, reason FROM kernels")
    return {Path(module).name: (verdict, reason) for module, verdict, reason in rows}


def witnesses(database, name):
    query = "SELECT witness FROM shared_conflicts WHERE module LIKE ? AND verdict = 'race'"
    return [json.loads(witness) for (witness,) in database.execute(query, [f"%{name}"])]
