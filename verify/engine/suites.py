"""Where lemmas come from: the bundled library, and users' Python files."""

import importlib
import os
import sys
import traceback
from collections import UserDict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from verify.results import Problem
from verify.terms import IllTyped, Lemma

if TYPE_CHECKING:
    from verify import symbolic

LIBRARY_MODULE = "verify.proofs"
SUITE_PACKAGE = "_verify_suite"  # suites run inside this package, so that `random.py` hides no other module
LOADING_VARIABLE = "VERIFY_LOADING"  # the suites that the processes above this one are running
MAX_SUITE_BYTES = 10_000_000  # compiling takes far more memory than the text


@dataclass(frozen=True)
class Suite:
    """Each lemma may use the library, and those before it in `known`."""

    known: tuple[Lemma, ...]  # those of the modules that the suite imports, then its own
    own: tuple[Lemma, ...]


@cache
def library() -> tuple[Lemma, ...]:
    """The bundled results, each after those that it may use."""
    return tuple(lemma.statement() for lemma in importlib.import_module(LIBRARY_MODULE).LIBRARY)


def is_supporting(lemma: Lemma) -> bool:
    """Whether it is a bundled lemma that serves the results of the two texts, rather than one of them."""
    return (
        lemma in library() and not lemma.erratum and lemma.id not in importlib.import_module(LIBRARY_MODULE).HEADLINES
    )


def bundled_ids() -> dict[str, tuple[str, ...]]:
    """Each id that names bundled results, with the entries that it stands for."""
    return {lemma.id: (lemma.id,) for lemma in library()} | dict(importlib.import_module(LIBRARY_MODULE).RESTATEMENTS)


def citations(lemma: Lemma) -> set[str]:
    """The reasons that it gives, among them the ids of the lemmas that it cites."""
    return {reason.text for reasons in (lemma.reasons, *(step.reasons for step in lemma.steps)) for reason in reasons}


def read_suite(_: None, path: Path) -> Iterator[Suite | Problem]:
    """Runs a Python file, so only a worker calls this. The path is absolute."""
    importlib.import_module("verify.symbolic")  # before the suite's folder can hide any module that it needs
    above = os.environ.get(LOADING_VARIABLE, "")
    if str(path) in above.split(os.pathsep):
        yield Problem('it checks itself without end: call verify.check under `if __name__ == "__main__":`', str(path))
        return
    root = path.parent
    while (root / "__init__.py").is_file() and root != root.parent:
        root = root.parent
    try:
        if path.stat().st_size > MAX_SUITE_BYTES:
            raise _Refused(Problem(f"it is larger than the limit of {MAX_SUITE_BYTES:,} bytes", str(path)))
        with _importing_from([path.parent, root]) as siblings:
            os.environ[LOADING_VARIABLE] = above + os.pathsep + str(path)
            module, values = _run(path, root)
            imported = [value for other in siblings() if other is not module for value in vars(other).values()]
            own = _lemmas_among(values)
            found: Suite | Problem = Suite(tuple(dict.fromkeys(_lemmas_among(imported) + own)), own)
    except _Refused as error:
        [found] = error.args
    except (Exception, SystemExit) as error:
        found = _problem(error, path, root)
    finally:
        os.environ[LOADING_VARIABLE] = above
    yield found


class _Globals(UserDict[str, object]):
    """Remembers every value that is given a name, so that using the name `lemma` twice loses no lemma."""

    def __init__(self, module: ModuleType) -> None:
        self.data = vars(module)
        self.history: list[object] = []

    def __setitem__(self, name: str, value: object) -> None:
        self.data[name] = value
        self.history.append(value)


def _run(path: Path, root: Path) -> tuple[ModuleType, list[object]]:
    """The file as a module, and every value that its global variables have had."""
    package = sys.modules[SUITE_PACKAGE] = ModuleType(SUITE_PACKAGE)
    package.__path__ = [str(root)]
    parent = ".".join([SUITE_PACKAGE, *path.parent.relative_to(root).parts])
    module = sys.modules[f"{parent}.__suite__"] = ModuleType(f"{parent}.__suite__")
    module.__file__, module.__package__ = str(path), parent
    names = _Globals(module)
    exec(compile(path.read_bytes(), path, "exec"), vars(module), names)
    return module, [*names.history, *names.values()]


@contextmanager
def _importing_from(folders: list[Path]) -> Iterator[Callable[[], list[ModuleType]]]:
    """Lets a suite import its siblings, and then forgets them: another folder may have files of the same names."""
    before, search_path, folder = set(sys.modules), list(sys.path), Path.cwd()

    def siblings() -> list[str]:
        """In the order in which they finished running, so each comes after those that it imports."""
        return [name for name in sys.modules if name not in before and _is_within(name.partition(".")[0], folders)]

    sys.path[:0] = map(str, folders)
    sys.dont_write_bytecode = True  # leave nothing in the user's folder
    try:
        yield lambda: [sys.modules[name] for name in siblings()]
    finally:
        for name in siblings():
            del sys.modules[name]
        sys.path[:] = search_path
        os.chdir(folder)


def _is_within(name: str, folders: list[Path]) -> bool:
    if name in (SUITE_PACKAGE, "verify"):
        return name == SUITE_PACKAGE
    return any((folder / name).is_dir() or (folder / f"{name}.py").is_file() for folder in folders)


def _lemmas_among(values: Iterable[object]) -> tuple[Lemma, ...]:
    from verify import symbolic  # not at the top: the workers that judge need no SymPy

    found = {id(item): item for value in values for item in _contents(value) if isinstance(item, symbolic.Lemma)}
    return tuple(dict.fromkeys(map(_finished, found.values())))


class _Refused(Exception):
    """Its one argument is the `Problem`."""


def _finished(builder: "symbolic.Lemma") -> Lemma:
    try:
        return builder.statement()
    except IllTyped as error:
        source = builder.source
        raise _Refused(Problem(str(error), source.file, source.line) if source else Problem(str(error))) from error


def _contents(value: object) -> Iterable[Any]:
    if isinstance(value, dict):
        return value.values()
    return value if isinstance(value, list | tuple) else [value]


def _problem(error: BaseException, path: Path, root: Path) -> Problem:
    """Placed at the innermost line of the user's own code."""
    if isinstance(error, SyntaxError):
        return Problem(f"{type(error).__name__}: {error.msg}", error.filename or str(path), error.lineno)
    problem = Problem(str(error) if isinstance(error, IllTyped) else one_line(error), str(path))
    for frame in traceback.extract_tb(error.__traceback__):
        file = Path(frame.filename)
        installed = "site-packages" in file.parts or file.is_relative_to(Path(__file__).parents[1])
        if file == path or (file.is_relative_to(root) and not installed):
            problem = replace(problem, file=frame.filename, line=frame.lineno)
    return problem


def one_line(error: BaseException) -> str:
    message = " ".join(str(error).split())
    return f"{type(error).__name__}: {message}" if message else type(error).__name__
