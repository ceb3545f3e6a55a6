"""Finding each student's files. They are only listed and hashed here."""

import hashlib
import os
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from verify.classroom.grades import BadExercise, Exercise, Submission
from verify.reader import SUFFIXES
from verify.results import Problem

MAX_BYTES = 500_000  # of one student's documents and style files
MAX_FILES = 100

_STYLES = (".sty", ".cls", ".def", ".ltx", ".tikz")
_CLUTTER = ("__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini")


def find_submissions(
    path: str | os.PathLike[str], exercise: Exercise | None = None, *, ignore: Iterable[Path] = (), single: bool = False
) -> list[Submission]:
    """One for each entry of a folder, or for one file or `single` folder. Raises `BadExercise` if there is none.

    The exercise, the paths in `ignore`, hidden files, and what TeX made from a document are passed over.
    """
    path = Path(path)
    if path.is_file() or (single and path.is_dir()):
        return [_submission(path.stem if path.is_file() else path.resolve().name, path.resolve())]
    left_out = {each.resolve() for each in (*ignore, *([exercise.path] if exercise else []))}
    try:
        listed = [each for each in sorted(path.iterdir()) if _is_visible(each.name)]
    except OSError as error:
        raise BadExercise(Problem((error.strerror or str(error)).lower(), str(path))) from None
    stems = {each.stem for each in listed if _is_document(each)}
    entries = [
        each
        for each in listed
        if each.is_symlink() or each.resolve() not in left_out
        if each.is_dir() or _is_document(each) or each.name.removesuffix(".gz").rsplit(".", 1)[0] not in stems
    ]
    if not entries:
        raise BadExercise(Problem("this folder has no submission", str(path)))
    short = {each: each.name if each.is_dir() else each.stem for each in entries}
    counts = Counter([*short.values(), *(each.name for each in entries if each.name != short[each])])
    return [_submission(short[each] if counts[short[each]] == 1 else each.name, each) for each in entries]


def _is_visible(name: str) -> bool:
    return not name.startswith(".") and name not in _CLUTTER


def _is_document(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES


def _submission(name: str, path: Path) -> Submission:
    def refused(fault: str) -> Submission:
        return Submission(name, path, (), hashlib.sha256(fault.encode()).hexdigest(), fault)

    try:
        if path.is_symlink():
            return refused("it is a link, and links are not followed")
        files = _files_in(path) if path.is_dir() else [path]
        if any(each.is_symlink() and not each.resolve().is_relative_to(path.resolve()) for each in files):
            return refused("it has a link to a file outside its folder")
        if not any(map(_is_document, files)):
            return refused("it has no .tex or .md file")
        if not all(each.is_file() for each in files):
            return refused("it is not a regular file")
        if len(files) > MAX_FILES or sum(each.stat().st_size for each in files) > MAX_BYTES:
            return refused(f"it is larger than the limit of {MAX_BYTES:,} bytes in {MAX_FILES} files")
        digest = hashlib.sha256()
        for each in files:
            digest.update(os.fsencode(each.relative_to(path.parent)) + hashlib.sha256(each.read_bytes()).digest())
    except (OSError, RuntimeError) as error:  # the latter is a loop of links
        return refused(getattr(error, "strerror", None) or str(error))
    return Submission(name, path, tuple(filter(_is_document, files)), digest.hexdigest())


def _files_in(folder: Path) -> list[Path]:
    found: list[Path] = []
    for parent, folders, files in os.walk(folder):
        folders[:] = filter(_is_visible, folders)
        paths = [Path(parent, each) for each in files if _is_visible(each)]
        found += [each for each in paths if _is_document(each) or each.suffix.lower() in _STYLES]
        if len(found) > MAX_FILES:
            break
    return sorted(found)
