"""Writing a file whole or not at all."""

import os
import shutil
import sys
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from vclass.core.errors import UsageError, VclassError

StrPath = str | os.PathLike[str]
PROJECT_SIGNATURE = b"vcls"
"""SQLite's application id, at byte 68 of every project."""


def is_project_file(path: Path) -> bool:
    """By its content, whatever its name."""
    if not path.is_file():
        return False
    try:
        with path.open("rb") as file:
            head = file.read(72)
    except OSError as error:
        raise UsageError(f"{path} exists and cannot be read ({error.strerror}); choose another name.") from error
    return head.startswith(b"SQLite format 3\0") and head[68:] == PROJECT_SIGNATURE


def check_target(path: Path) -> None:
    """Refuse a target that cannot be written, before the work that would fill it."""
    if path.is_dir():
        raise UsageError(f"{path} is a folder; give a file name.")
    if not path.parent.is_dir():
        raise UsageError(f"The folder {path.parent} does not exist.")
    if is_project_file(path):
        raise UsageError(f"{path} is a project, which no output replaces; choose another name.")
    if path.name.endswith("-journal") and is_project_file(Path(str(path).removesuffix("-journal"))):
        raise UsageError(f"{path} is the name of a project's journal; choose another name.")


def _sync(descriptor: int) -> None:
    os.fsync(descriptor)
    if sys.platform == "darwin":  # there, fsync leaves the data in the drive's cache
        import fcntl

        with suppress(OSError):  # network file systems lack it
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)


def _sync_folder(folder: Path) -> None:
    """Make a rename last. Windows and some network file systems cannot sync a folder."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            _sync(descriptor)
        finally:
            os.close(descriptor)


def _sync_tree(top: Path) -> None:
    for folder, _, names in os.walk(top):
        for name in names:
            with open(os.path.join(folder, name), "rb+") as file:
                os.fsync(file.fileno())
        _sync_folder(Path(folder))


@contextmanager
def atomic_write(path: Path) -> Iterator[Path]:
    """Yield a temporary path beside `path`, which replaces it if the block succeeds."""
    check_target(path)
    draft = path.with_name(f".{uuid.uuid4().hex[:12]}{path.suffix}")
    try:
        yield draft
        with draft.open("rb+") as file:
            _sync(file.fileno())
        draft.replace(path)
        _sync_folder(path.parent)
    except OSError as error:
        raise VclassError(f"Cannot write {path}: {error.strerror or error}.") from error
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def atomic_folder(path: Path) -> Iterator[Path]:
    """The same for a folder, which must be new or empty."""
    path = path.absolute()
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise UsageError(f"{path} already exists and is not an empty folder.")
    draft = path.with_name(f".{uuid.uuid4().hex[:12]}")
    try:
        draft.mkdir(parents=True)
        yield draft
        _sync_tree(draft)
        if path.exists():
            path.rmdir()
        draft.rename(path)
        _sync_folder(path.parent)
    except OSError as error:
        raise VclassError(f"Cannot write {path}: {error.strerror or error}.") from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)
