"""The file that a report goes to. A reader sees the old report or the new one, never a part."""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

SOURCE_SUFFIXES = (".tex", ".sty", ".qmd")  # an include is not known while the file that names it is broken


def require_writable(path: Path, inputs: Iterable[str]) -> None:
    """Raises `OSError` with the cause, so that a mistyped path costs no run and no document."""
    if path.is_dir():
        raise OSError("it is a folder")
    if path.is_file() and any(os.path.exists(name) and path.samefile(name) for name in inputs):  # noqa: PTH110
        raise OSError("it is one of the files to check")
    if path.is_file() and path.suffix.lower() in SOURCE_SUFFIXES:
        raise OSError("it is a document's source")
    if _is_stream(path):
        return
    folder = _real(path).parent
    if not folder.is_dir():
        raise OSError("its folder does not exist")
    if not os.access(folder, os.W_OK) or (path.exists() and not os.access(path, os.W_OK)):
        raise OSError("permission denied")


def write_atomically(path: Path, content: bytes) -> None:
    if _is_stream(path):
        path.write_bytes(content)
        return
    path = _real(path)
    # In a folder of its own, the draft gets the permissions of any new file. A temporary file would be private.
    with TemporaryDirectory(prefix=".verify-", dir=path.parent) as folder:
        draft = Path(folder, path.name)
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)


def _is_stream(path: Path) -> bool:
    """A pipe or a device, which must not be replaced."""
    return path.exists() and not path.is_file()


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # `Path.resolve` raises RuntimeError on a circle of links
