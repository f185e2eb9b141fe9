"""A file of rules with its includes, as text that can be stored or sent elsewhere."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from ...datalog.errors import DatalogError, Location

#: Text by absolute path. The first file is the one that includes the others.
RuleSources = dict[str, str]


def read_rule_sources(path: Path) -> RuleSources:
    from ...datalog.syntax.includes import SourceReader

    reader = SourceReader()
    reader.read_file(path)
    return by_absolute_path(reader.sources)


def by_absolute_path(sources: Mapping[str, str]) -> RuleSources:
    return {os.path.abspath(name): text for name, text in sources.items()}


@contextmanager
def unpacked(sources: RuleSources) -> Iterator[Path]:
    """A copy of the first file, with the others around it. Errors still name the originals."""
    with TemporaryDirectory() as root:
        for name, text in sources.items():
            copy = Path(root + os.path.abspath(name))
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_text(text, "utf-8")
        try:
            yield Path(root + os.path.abspath(next(iter(sources))))
        except DatalogError as error:
            at = error.location and Location(
                error.location.file.removeprefix(root), *error.location[1:]
            )
            raise type(error)(error.message.replace(root, ""), at) from None
