"""Target environments, which each tool spells in its own way."""

import re
from typing import NamedTuple

_PART = re.compile(
    r"(?:(?P<client>vulkan1\.\d|opengl(?:4\.[0-6])?|opencl[12]\.\d(?:embedded)?)"
    r"|(?:spirv_?|spv|universal)1[._](?P<minor>\d))[ ,+]*"
)
_SPIRV_OF_VULKAN = {"vulkan1.0": "1.0", "vulkan1.1": "1.3", "vulkan1.2": "1.5"}


class Target(NamedTuple):
    """One of the two may be left to the tool."""

    #: Such as `vulkan1.1` or `opengl`.
    client: str | None
    #: Such as `1.4`.
    spirv: str | None

    @property
    def is_opengl(self) -> bool:
        return (self.client or "").startswith("opengl")

    @property
    def spirv_version(self) -> str:
        if self.is_opengl:
            return self.spirv or "1.0"
        return self.spirv or _SPIRV_OF_VULKAN.get(self.client or "", "1.6")

    @property
    def vulkan(self) -> str:
        """The client, or else the oldest Vulkan that takes this SPIR-V."""
        oldest = (name for name, most in _SPIRV_OF_VULKAN.items() if self.spirv_version <= most)
        return self.client or next(oldest, "vulkan1.3")

    @property
    def for_assembler(self) -> str:
        if self.spirv:
            return f"spv{self.spirv}"
        return "opengl4.5" if self.client == "opengl" else str(self.client)


def parse_target(text: str) -> Target | None:
    """In the spelling of any of the tools. None if it is no target."""
    parts = list(_PART.finditer(text := text.strip().lower()))
    clients = {part["client"] for part in parts} - {None}
    versions = {f"1.{part['minor']}" for part in parts if part["minor"]}
    if not parts or _PART.sub("", text) or len(clients) > 1 or len(versions) > 1:
        return None
    return Target(min(clients, default=None), min(versions, default=None))
