"""What stops a whole command. An input that is bad stops only itself."""


class ShaderfactsError(Exception):
    """The call cannot be carried out as it was made, and nothing was changed."""


class RunFailed(ShaderfactsError):
    """The disk, the database or the cluster gave out. What was finished before is kept."""


def failure_line(name: str, cause: str) -> str:
    """One line for an input that failed; `file:line:` where editors can follow it."""
    place, _, rest = cause.partition(": ")
    if place.startswith("line ") and place[5:].isdigit():
        return f"{name}:{place[5:]}: {rest}"
    return f"{name}: {cause}"
