"""Any other compiler, given as a list of arguments."""

import os
import re
import subprocess
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from ...facts import BadInput
from ..tools import MissingTool, complaint
from .description import Request
from .embedded import restore_sources

_MAGIC = (0x07230203).to_bytes(4, "little")


def run_command(command: Sequence[str], folder: str, path: str, request: Request) -> bytes:
    """Run it in `folder`, with no shell, on the file itself: we cannot know what else it reads."""
    lists = {
        "{defines}": [f"-D{define}" for define in request.defines],
        "{include_dirs}": [f"-I{each}" for each in request.include_dirs],
    }
    with TemporaryDirectory() as scratch:
        output = Path(scratch, "module.spv")
        words = {"input": path, "output": str(output), "stage": request.stage}
        words["entry"] = request.entry
        arguments: list[str] = []
        for argument in command:
            filled = re.sub(r"{(\w+)}", lambda found: words.get(found[1], found[0]), argument)
            arguments += lists.get(argument, [filled])
        try:
            done = subprocess.run(arguments, input=b"", capture_output=True, cwd=folder)
        except OSError as error:
            raise MissingTool(f"cannot run `{command[0]}`: {error.strerror}") from None
        if done.returncode:
            raise BadInput(f"`{command[0]}` failed: {complaint(done)}")
        data = output.read_bytes() if output.exists() else done.stdout
    if not data.startswith(_MAGIC):
        raise BadInput(f"`{command[0]}` wrote no SPIR-V, to {{output}} or to its standard output")
    files = {**request.headers, os.path.realpath(path): (request.name, request.source)}

    def original(spelling: str) -> tuple[str, bytes | None]:
        places = (os.path.join(each, spelling) for each in (folder, request.folder))
        known = (files.get(os.path.realpath(place)) for place in places)
        return next(filter(None, known), (spelling, None))

    return restore_sources(data, original)
