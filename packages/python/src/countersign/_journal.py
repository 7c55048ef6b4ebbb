"""Where a session's entries are kept: in a folder, or only in memory."""

import os
from pathlib import Path
from typing import Literal

from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from ._checks import problems
from .errors import StoreError


class Head(BaseModel):
    """The journal's end. Kept apart from it, this shows when entries were cut off."""

    format: Literal[1] = 1
    entries: int
    hash: str
    workspace: Path
    model: str | None


class MemoryJournal:
    def __init__(self) -> None:
        self.head: Head | None = None
        self._entries: list[str] = []

    def read(self) -> list[str]:
        return self._entries

    def append(self, entries: list[str], head: Head) -> None:
        self._entries += entries
        self.head = head

    def close(self) -> None:
        self._entries = []


class FolderJournal:
    """Holds the session's lock until it is closed."""

    def __init__(self, folder: Path, *, is_new: bool) -> None:
        self._folder = folder
        self._journal, self._head_file = folder / "journal.jsonl", folder / "head.json"
        self._lock = FileLock(folder / "lock", thread_local=False, mode=0o600)
        # How much of the file is whole entries. What follows was never acted on.
        self._length = 0
        self.head: Head | None = None
        if not is_new and not self._head_file.exists():
            raise StoreError(f"there is no session {folder.name!r} in {folder.parent}")
        try:
            if is_new:
                folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                folder.mkdir(mode=0o700)
                _sync_folder(folder.parent)
            self._lock.acquire(timeout=0)
            if not is_new:
                self.head = Head.model_validate_json(self._head_file.read_bytes())
        except Timeout:
            raise StoreError(f"another Gate has the session in {folder} open; close that one first") from None
        except OSError as error:
            self.close()
            raise StoreError(f"the session cannot be kept in {folder}: {error}") from error
        except ValidationError as error:
            self.close()
            reason = problems(error, self._head_file.name)
            raise StoreError(f"the session in {folder} is damaged or from a newer Countersign: {reason}") from None

    def read(self) -> list[str]:
        try:
            stored = self._journal.read_bytes()
            self._length = stored.rfind(b"\n") + 1
            return stored[: self._length].decode().split("\n")[:-1]
        except (OSError, UnicodeDecodeError) as error:
            raise StoreError(f"{self._journal} cannot be read: {error}") from error

    def append(self, entries: list[str], head: Head) -> None:
        """Returns once the entries are on the disk."""
        lines = "".join(f"{entry}\n" for entry in entries).encode()
        fresh = self._head_file.with_suffix(".new")
        try:
            _write_from(self._journal, self._length, lines)
            _write_from(fresh, 0, head.model_dump_json().encode())
            fresh.replace(self._head_file)
            if self.head is None:
                _sync_folder(self._folder)
        except OSError as error:
            raise StoreError(
                f"nothing more was done, since it could not be recorded; make room in {self._folder} "
                f"or make it writable. The cause: {error}"
            ) from error
        self._length += len(lines)
        self.head = head

    def close(self) -> None:
        self._lock.release()


def _write_from(path: Path, offset: int, content: bytes) -> None:
    with open(path, "ab", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        if file.tell() < offset:
            raise OSError(f"{path} has lost entries")
        file.truncate(offset)
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def _sync_folder(folder: Path) -> None:
    """A file's name reaches the disk with its folder."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
