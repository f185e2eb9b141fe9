"""Modules as facts, for tests that run the rules with no database."""

import subprocess
from collections import defaultdict

from shaderfacts.ir_export.facts import module_id
from shaderfacts.ir_export.spirv import export_spirv


def facts_of(modules):
    facts = defaultdict(list)
    for number, module in enumerate(modules, 1):
        for name, rows in export_spirv(module, module_id(number)).facts.items():
            facts[name] += rows
    return facts


def compiled(case, *flags):
    if case.suffix == ".spvasm":
        command = ["spirv-as", case, "-o", "-"]
    else:
        command = ["glslangValidator", "--quiet", "--target-env", "vulkan1.2", case]
        command += [*flags, "-o", "/dev/stdout"]
    return subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
