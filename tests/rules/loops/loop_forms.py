"""A shader as glslang writes it, with its locals in variables, and in SSA form."""

import subprocess

from shader_tools import analysed

FORMS = ("raw", "ssa")


def in_both_forms(folder, sources):
    """The database of `raw-NAME.spv` and `ssa-NAME.spv` for each GLSL source."""
    modules = {}
    for name, text in sources.items():
        (folder / name).write_text(text)
        raw, ssa = (folder / f"{form}-{name}.spv" for form in FORMS)
        compiler = ["glslangValidator", "-V", "-g", "--target-env", "vulkan1.1"]
        subprocess.run([*compiler, folder / name, "-o", raw], check=True, stdout=subprocess.PIPE)
        subprocess.run(["spirv-opt", "--ssa-rewrite", raw, "-o", ssa], check=True)
        modules |= {module.name: module.read_bytes() for module in (raw, ssa)}
    return analysed(folder, modules)


def rows(db, view, form, name):
    """What `view` says of one module, as dictionaries."""
    cursor = db.execute(f"SELECT * FROM {view} WHERE module GLOB ?", [f"*/{form}-{name}.spv"])
    columns = [column[0] for column in cursor.description]
    return [dict(zip(columns, row, strict=True)) for row in cursor]
