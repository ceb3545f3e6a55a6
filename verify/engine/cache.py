"""A folder of JSON entries that outlasts a run. Whatever cannot be read or written is simply missing."""

import hashlib
import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import platformdirs

FOLDER_VARIABLE, OFF = "VERIFY_CACHE", "off"
SUFFIX = ".verify-entry"  # the folder may be the user's own, so no other file is ever deleted
MAX_ENTRY_BYTES = 50_000_000
KEPT_BYTES = 300_000_000
PRUNING_INTERVAL_SECONDS = 24 * 3600


@dataclass(frozen=True)
class Cache:
    folder: Path
    release: str = ""  # another release may find what this one missed, so they share no entry

    def read(self, *key: object) -> object:
        """None unless the entry is whole, and was written under this key."""
        path = self._path(key)
        try:
            with path.open("rb") as file:
                checksum, _, body = file.read(MAX_ENTRY_BYTES).partition(b"\n")
            value = json.loads(body) if checksum == _checksum(path, body) else None
        except (OSError, ValueError, RecursionError):
            return None
        with suppress(OSError):
            os.utime(path)
        return value

    def write(self, value: object, *key: object) -> None:
        path, body = self._path(key), json.dumps(value, separators=(",", ":")).encode()
        if len(body) < MAX_ENTRY_BYTES:
            with suppress(OSError):
                draft = path.with_stem(f"draft-{os.getpid()}")
                draft.write_bytes(_checksum(path, body) + b"\n" + body)
                draft.replace(path)

    def prune(self) -> None:
        """Deletes the entries that were used longest ago. Listing them is slow, so it happens once a day."""
        stamp = self.folder / f"pruned{SUFFIX}"
        with suppress(OSError):
            if stamp.exists() and time.time() - stamp.stat().st_mtime < PRUNING_INTERVAL_SECONDS:
                return
            stamp.touch()
            entries, size = {path: path.lstat() for path in self.folder.glob(f"*{SUFFIX}")}, 0
            for path in sorted(entries, key=lambda path: -entries[path].st_mtime):
                if (size := size + entries[path].st_size) > KEPT_BYTES:
                    path.unlink()

    def _path(self, key: tuple[object, ...]) -> Path:
        return self.folder / f"{digest([self.release, key])}{SUFFIX}"


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()


def _checksum(path: Path, body: bytes) -> bytes:
    return hashlib.sha256(path.name.encode() + body).hexdigest().encode()


@contextmanager
def opened_cache(*, lasting: bool) -> Iterator[Cache]:
    """The user's cache, or else a temporary one, since the workers of a run share their certificates through it."""
    if lasting and (folder := _writable_folder()):
        (found := Cache(folder, _release())).prune()
        yield found
    else:
        with TemporaryDirectory(prefix="verify-", ignore_cleanup_errors=True) as temporary:
            yield Cache(Path(temporary))


def _writable_folder() -> Path | None:
    named = os.environ.get(FOLDER_VARIABLE)
    if named and named.lower() == OFF:
        return None
    with suppress(OSError, RuntimeError):  # the latter where there is no home folder
        folder = Path(named).expanduser().absolute() if named else platformdirs.user_cache_path("verify-proofs")
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # it holds unpublished mathematics
        return folder if os.access(folder, os.W_OK) else None
    return None


@cache
def _release() -> str:
    """A digest of the code that searches. The version number would not tell two commits apart."""
    code = hashlib.sha256()
    for package in ("terms", "properties", "kernel", "certifier", "printing", "prover", "refuter", "engine"):
        for path in sorted((Path(__file__).parents[1] / package).rglob("*.py")):
            code.update(path.read_bytes())
    return code.hexdigest()
