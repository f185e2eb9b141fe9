"""Puts the user's own names and texts into a module, in place of those that a compiler saw."""

import os
import re
import struct
import sys
from collections.abc import Callable, Iterator

from ..tools import HEADER_BYTES, instruction_bytes

_BOM = b"\xef\xbb\xbf"
_SOURCE_CONTINUED, _SOURCE, _STRING, _LINE, _EXT_INST_IMPORT, _EXT_INST = 2, 3, 7, 8, 11, 12
_DEBUG_SOURCE = 35
_LONGEST_STRING = 65_000  # Characters of up to four bytes; an instruction has 65,535 words.


def with_newlines(text: bytes) -> bytes:
    return re.sub(rb"\r\n?", b"\n", text.removeprefix(_BOM))


def restore_sources(data: bytes, original: Callable[[str], tuple[str, bytes | None]]) -> bytes:
    """`original` gives the name and content of the file that the compiler calls so.

    Compilers leave the text out, or preprocess it, and glslang 12 spoils what is not ASCII.
    """
    pieces = [(_word(piece, 0) & 0xFFFF, piece) for _, piece in instruction_bytes(data)]
    strings = {_word(piece, 1): piece[8:].rstrip(b"\0") for op, piece in pieces if op == _STRING}
    sourced = {_word(piece, 3) for op, piece in pieces if op == _SOURCE and len(piece) > 12}
    lined = {_word(piece, 1) for op, piece in pieces if op == _LINE}
    files = {
        id_: original(os.fsdecode(strings[id_]))
        for id_ in (sourced | lined | _debug_files(pieces)) & strings.keys()
    }
    language = next((piece[4:12] for op, piece in pieces if op == _SOURCE), bytes(8))
    restored, is_replaced = [data[:HEADER_BYTES]], False
    for op, piece in pieces:
        if op == _STRING and (id_ := _word(piece, 1)) in files:
            name, content = files[id_]
            restored.append(_with_string(op, piece[4:8], os.fsencode(name)))
            if id_ in lined - sourced and content is not None:
                restored += _source(language + piece[4:8], content)
        elif op == _SOURCE:
            content = files.get(_word(piece, 3), ("", None))[1] if len(piece) > 12 else None
            is_replaced = content is not None
            restored += [piece] if content is None else _source(piece[4:16], content)
        elif op != _SOURCE_CONTINUED or not is_replaced:
            restored.append(piece)
    return b"".join(restored)


def _debug_files(pieces: list[tuple[int, bytes]]) -> set[int]:
    sets = {_word(p, 1) for op, p in pieces if op == _EXT_INST_IMPORT and b"DebugInfo" in p}
    return {
        _word(piece, 5)
        for op, piece in pieces
        if op == _EXT_INST and _word(piece, 3) in sets and _word(piece, 4) == _DEBUG_SOURCE
    }


def _source(front: bytes, content: bytes) -> Iterator[bytes]:
    op, text = _SOURCE, with_newlines(content).replace(b"\0", b"").decode(errors="replace")
    for at in range(0, len(text) or 1, _LONGEST_STRING):
        yield _with_string(op, front, text[at : at + _LONGEST_STRING].encode())
        op, front = _SOURCE_CONTINUED, b""


def _word(piece: bytes, index: int) -> int:
    return int.from_bytes(piece[4 * index : 4 * index + 4], sys.byteorder)


def _with_string(op: int, front: bytes, string: bytes) -> bytes:
    rest = front + string + bytes(4 - len(string) % 4)
    return struct.pack("=I", (1 + len(rest) // 4) << 16 | op) + rest
