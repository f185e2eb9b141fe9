"""Opens a database of ours, for many readers and one writer."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext, suppress
from pathlib import Path

from ..errors import RunFailed, ShaderfactsError, check_sqlite
from ..observer import Observer
from ..sources.inputs import StrPath
from . import schema, side_files
from .given import IN_MEMORY, GivenDatabase, borrowed, connection_of, path_of

_WEIGHT_FOR_LARGE_PAGES = 8 << 20
_BUSY_SECONDS = 10


class _Sealed(sqlite3.Connection):
    """To a file that we cannot write. It takes no locks, so it checks that no one else has."""

    def watch(self, path: Path) -> None:
        self._path, self._changed_at = path, path.stat().st_mtime_ns

    def close(self) -> None:
        super().close()
        with suppress(FileNotFoundError):
            if self._path.stat().st_mtime_ns != self._changed_at:
                raise RunFailed(f"{self._path}: it changed while it was read; run this again")


def is_writable(path: StrPath) -> bool:
    real = Path(os.path.realpath(path))
    return os.access(real, os.W_OK) and os.access(real.parent, os.W_OK)


def is_being_written(path: StrPath) -> bool:
    if not os.path.exists(name := _lock_of(Path(os.path.realpath(path)))):
        return False
    from filelock import FileLock, Timeout

    try:
        with FileLock(name, timeout=0):  # Then a run was killed, and left the file.
            _remove_lock(name)
    except OSError as error:
        return isinstance(error, Timeout | PermissionError)
    return False


def open_for_reading(path: StrPath) -> sqlite3.Connection:
    """The connection can write if the file allows it, but takes no turn among our writers."""
    connection = _connect(path)
    try:
        check_filled(connection, path)
    except ShaderfactsError:
        connection.close()
        raise
    side_files.make_writable(Path(os.path.realpath(path)))
    return connection


def check_filled(connection: sqlite3.Connection, path: StrPath) -> None:
    if not _is_ours(connection, path):
        raise ShaderfactsError(f"{path}: it is empty; fill it with `shaderfacts analyze`")


@contextmanager
def open_for_writing(
    db: GivenDatabase, observer: Observer, create: bool = False, weight: int = 0
) -> Iterator[sqlite3.Connection]:
    """Waits for any other writer, and brings the schema up to this release.

    `weight` is that of the inputs that a new database is for.
    """
    path, lent = path_of(db), connection_of(db)
    real = Path(os.path.realpath(path))
    opening = _lent(lent, path, observer, create) if lent else _own(path, observer, create, weight)
    try:
        with opening as connection:
            schema.update(connection)
            yield connection
    except sqlite3.Error as error:
        kind = getattr(error, "sqlite_errorname", "")
        if kind.startswith("SQLITE_CORRUPT"):
            raise ShaderfactsError(f"{path}: it is damaged; start a new database") from None
        if kind.startswith("SQLITE_READONLY"):
            blocking = side_files.read_only(real) if is_writable(real) else []
            why = f"{blocking[0]} is read-only" if blocking else "it is read-only; work on a copy"
            raise ShaderfactsError(f"{path}: {why}") from None
        cause = "another program is writing to it" if kind.startswith("SQLITE_BUSY") else error
        raise RunFailed(f"{path}: {cause}; what was finished is kept, so run this again") from None


@contextmanager
def _own(
    path: StrPath, observer: Observer, create: bool, weight: int
) -> Iterator[sqlite3.Connection]:
    real = Path(os.path.realpath(path))
    if real.exists() or not create:
        _is_blank(path)  # Refuse a stranger's file before anything is made beside it.
    with _only_writer(real, path, observer):
        if create and (not real.exists() or _is_blank(path)):
            _create(real, weight)
        with closing(open_for_reading(path)) as connection:
            # With a write-ahead log, readers go on during a run, and a kill loses no commit.
            connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;")
            connection.execute("PRAGMA secure_delete = OFF")
            # A batch's pages stay in memory until it commits, and several share a checkpoint.
            connection.execute("PRAGMA cache_size = -8000")
            (page_size,) = connection.execute("PRAGMA page_size").fetchone()
            connection.executescript(f"PRAGMA wal_autocheckpoint = {(16 << 20) // page_size}")
            yield connection


@contextmanager
def _lent(
    connection: sqlite3.Connection, path: StrPath, observer: Observer, create: bool
) -> Iterator[sqlite3.Connection]:
    real = Path(os.path.realpath(path))
    turn = nullcontext() if path is IN_MEMORY else _only_writer(real, path, observer)
    with borrowed(connection, writing=True), turn:
        if create and not _is_ours(connection, path):
            schema.create(connection)
        check_filled(connection, path)
        yield connection


def _connect(path: StrPath) -> sqlite3.Connection:
    real = Path(os.path.realpath(path))
    if not real.is_file():
        why = "it is not a file" if real.exists() else "there is no such database"
        raise ShaderfactsError(f"{path}: {why}")
    check_sqlite()
    side_files.check(real)
    side_files.make_writable(real)
    # SQLite makes files beside a database with a log, unless told that none can change it. A
    # reader that cannot write leaves them there, and they are in the next writer's way.
    is_sealed = not is_writable(real) and not os.path.exists(f"{real}-wal")
    try:
        connection = sqlite3.connect(
            f"{real.as_uri()}?{'immutable=1' if is_sealed else 'mode=rw'}",
            _BUSY_SECONDS,
            factory=_Sealed if is_sealed else sqlite3.Connection,
            uri=True,
            isolation_level=None,
            cached_statements=512,
        )
    except sqlite3.Error as error:
        raise ShaderfactsError(f"{path}: {error}") from None
    if isinstance(connection, _Sealed):
        connection.watch(real)
    return connection


def _is_blank(path: StrPath) -> bool:
    with closing(_connect(path)) as connection:
        return not _is_ours(connection, path)


def _is_ours(connection: sqlite3.Connection, path: StrPath) -> bool:
    """False for an empty file, or a new database in memory. Any other is refused."""
    try:
        application, version, objects = connection.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master)"
            " FROM pragma_application_id, pragma_user_version"
        ).fetchone()
    except sqlite3.Error as error:
        why = f"cannot be opened as a shaderfacts database: {error}"
    else:
        if application == schema.APPLICATION_ID and version <= schema.FORMAT:
            return True
        # SQLite takes a file of one byte for an empty one.
        has_content = os.path.isfile(path) and (objects or os.path.getsize(path) == 1)
        if not (application or version or has_content):
            return False
        why = "it is not a shaderfacts database, and was left as it is"
        if application == schema.APPLICATION_ID:
            why = f"its format is {version}, newer than our {schema.FORMAT}; upgrade shaderfacts"
    raise ShaderfactsError(f"{path}: {why}")


def _create(path: Path, weight: int) -> None:
    """The file appears with its whole schema, or not at all."""
    side_files.check(path)
    side_files.remove(path)
    draft = Path(f"{path}-shaderfacts-new")
    draft.unlink(missing_ok=True)
    try:
        with closing(sqlite3.connect(draft, isolation_level=None)) as connection:
            # Large pages fill faster, but each table takes one, however few rows it has.
            page_size = 8192 if weight > _WEIGHT_FOR_LARGE_PAGES else 2048
            connection.executescript(
                f"PRAGMA page_size = {page_size}; PRAGMA journal_mode = MEMORY;"
            )
            schema.create(connection)
            connection.execute("PRAGMA journal_mode = WAL")
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def _lock_of(real: Path) -> str:
    return f"{real}-shaderfacts-lock"


@contextmanager
def _only_writer(real: Path, path: StrPath, observer: Observer) -> Iterator[None]:
    """SQLite's own lock ends with each commit. The system drops this one if we are killed."""
    from filelock import FileLock, Timeout

    lock = FileLock(_lock_of(real))
    try:
        try:
            lock.acquire(timeout=0)
        except Timeout:
            observer.message(f"{path}: waiting for another shaderfacts that is writing to it")
            lock.acquire()
    except OSError as error:
        raise ShaderfactsError(f"{path}: cannot write there: {error.strerror}") from None
    try:
        yield
    finally:
        _remove_lock(lock.lock_file)
        lock.release()


def _remove_lock(name: str) -> None:
    """While it is held, so that whoever waits starts over. On Windows, releasing it does this."""
    with suppress(OSError):
        os.unlink(name)
