"""From what the user typed (ids, files, folders, `FILE:ID`) to the lemmas to check."""

import difflib
import os
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Protocol, runtime_checkable

from verify import reader
from verify.engine.options import Options
from verify.engine.places import problem, shown_path
from verify.engine.pool import Ended, Pool, Task
from verify.engine.suites import Suite, bundled_ids, library, read_suite
from verify.results import Problem
from verify.terms import Lemma

LEAST_LOADING_SECONDS = 10.0  # a short time-out is meant for the search, and must not break every suite
SUFFIXES = (".py", *reader.SUFFIXES)
FILE_AND_ID = re.compile(r"(.*?\.(?:py|tex|q?md)):(.*)", re.IGNORECASE | re.DOTALL)
IMPORT_LINE = re.compile(rb"^\W*(?:from|import)\s.*", re.MULTILINE)


@runtime_checkable
class Builder(Protocol):
    def statement(self) -> Lemma: ...


Target = str | os.PathLike[str] | Lemma | Builder


@dataclass(frozen=True)
class Job:
    known: tuple[Lemma, ...]  # the library, then the lemma's suite
    position: int
    entry: reader.Entry | None = None  # of a document

    @property
    def lemma(self) -> Lemma:
        return self.known[self.position]

    def variants(self) -> list[tuple[Lemma, ...]]:
        """`known`, and the same with each other reading of the lemma in its place."""
        others = self.entry.readings[1:] if self.entry else ()
        return [self.known, *((*self.known[: self.position], other.lemma) for other in others)]


@dataclass
class Plan:
    jobs: dict[Lemma, Job] = field(default_factory=dict)  # a lemma that is asked for twice is checked once
    problems: list[Problem] = field(default_factory=list)
    chains: list[Job] = field(default_factory=list)  # in the running text of documents
    unchecked: list[Problem] = field(default_factory=list)
    sources: list[Path] = field(default_factory=list)

    def add_bundled(self, ids: Collection[str]) -> None:
        for position, lemma in enumerate(library()):
            if lemma.id in ids:
                self.jobs.setdefault(lemma, Job(library(), position))

    def add_suite(self, suite: Suite, wanted: Sequence[Lemma]) -> None:
        """A suite may reuse a bundled id, so that the library can grow without breaking anyone's suite."""
        own: dict[str, Lemma] = {}
        for lemma in suite.known:
            if not _is_bundled(lemma) and own.setdefault(lemma.id, lemma) is not lemma:
                self.problems.append(_duplicate(lemma, own[lemma.id]))
                return
        known = (*library(), *own.values())
        positions = {lemma: position for position, lemma in enumerate(known)}
        for lemma in wanted:
            if _is_bundled(lemma):
                self.add_bundled([lemma.id])
            else:
                self.jobs.setdefault(lemma, Job(known, positions[lemma]))

    def add_document(self, entries: Sequence[reader.Entry], wanted: str | None) -> None:
        known = (*library(), *(entry.lemma for entry in entries))
        for position, entry in enumerate(entries, len(library())):
            if wanted in (None, entry.lemma.id):
                self.jobs.setdefault(entry.lemma, Job(known, position, entry))

    def add_running_text(self, document: reader.Document) -> None:
        known = (*library(), *(replace(entry.lemma, standard=False) for entry in document.chains))
        self.chains += [Job(known, position, entry) for position, entry in enumerate(document.chains, len(library()))]
        self.unchecked += [problem(fault, document.sources) for fault in document.unchecked]


@dataclass(frozen=True)
class NamedFile:
    path: Path  # absolute
    id: str | None = None
    folder: Path | None = None  # in which it was found, when it was not named

    @property
    def is_document(self) -> bool:
        return self.path.suffix.lower() in reader.SUFFIXES


def make_plan(targets: Sequence[Target], options: Options) -> Plan:
    """With no targets, the whole library. Lemma objects together form one suite, which comes first."""
    plan = Plan()
    if not targets:
        plan.add_bundled([lemma.id for lemma in library()])
    objects = [_statement(target) for target in targets if not isinstance(target, str | os.PathLike)]
    if lemmas := tuple(dict.fromkeys(objects)):
        plan.add_suite(Suite(lemmas, lemmas), lemmas)

    requests = [each for target in targets if isinstance(target, str | os.PathLike) for each in requests_in(target)]
    scripts = [each.path for each in requests if isinstance(each, NamedFile) and not each.is_document]
    suites = load_suites(list(dict.fromkeys(scripts)), options)
    documents = read_documents([each for each in requests if isinstance(each, NamedFile) and each.is_document], options)
    plan.sources = [each.path for each in requests if isinstance(each, NamedFile)]
    for request in dict.fromkeys(requests):
        if isinstance(request, Problem):
            plan.problems.append(request)
        elif isinstance(request, NamedFile) and request.is_document:
            if request in documents:
                plan_document(plan, request, documents[request])
        elif isinstance(request, NamedFile):
            plan_suite(plan, request, suites[request.path])
        elif request in bundled_ids():
            plan.add_bundled(bundled_ids()[request])
        else:
            nearby = list(bundled_ids()) + [path.name for path in _checkable(Path())]
            plan.problems.append(Problem(f"no file or bundled result is named {request!r}{_hint(request, nearby)}"))
    plan.problems = list(dict.fromkeys(replace(each, file=shown_path(each.file)) for each in plan.problems))
    plan.unchecked = list(dict.fromkeys(plan.unchecked))
    return plan


def _statement(target: object) -> Lemma:
    if isinstance(target, Lemma):
        return target
    if isinstance(target, Builder) and not isinstance(target, type):
        return target.statement()
    raise TypeError(f"cannot check a {type(target).__name__}: give a Lemma, a bundled result's id or a path")


def requests_in(target: str | os.PathLike[str]) -> Sequence[NamedFile | Problem | str]:
    """A string that is left over is an id."""
    name = os.fspath(target)
    file, wanted = split.groups() if (split := FILE_AND_ID.fullmatch(name)) else (name, None)
    path = Path(file)
    try:
        if name and path.is_dir():
            files = [NamedFile(each, folder=path) for each in _files_in(path.resolve())]
            return files or [
                Problem("this folder has no .tex or .md file, and no Python file that imports verify", name)
            ]
        if path.is_file():
            if path.suffix.lower() not in SUFFIXES:
                return [Problem("not a document or a suite: its name must end in .tex, .md or .py", name)]
            return [NamedFile(path.parent.resolve() / path.name if path.suffix != ".py" else path.resolve(), wanted)]
        if isinstance(target, str) and path.suffix not in SUFFIXES and len(path.parts) <= 1:
            return [name]
        neighbours = [str(each) for each in _checkable(path.parent)]
        return [Problem(f"no such file or folder{_hint(str(path), neighbours, cutoff=0.8)}", str(path))]
    except OSError as error:
        return [Problem(error.strerror or str(error), error.filename or name)]


def _checkable(folder: Path) -> list[Path]:
    return [path for suffix in SUFFIXES for path in folder.glob(f"*{suffix}")]


def _files_in(folder: Path) -> list[Path]:
    """Documents, and Python files that import verify, directly or through one another. No other script may be run."""
    documents: list[Path] = []
    imports: dict[Path, set[bytes]] = {}
    for parent, folders, files in os.walk(folder):
        folders[:] = [each for each in folders if each[0] != "." and not Path(parent, each, "pyvenv.cfg").exists()]
        paths = [Path(parent, each) for each in files if each[0] != "."]
        documents += [path for path in paths if path.suffix.lower() in reader.SUFFIXES and path.is_file()]
        for path in (path for path in paths if path.suffix.lower() == ".py"):
            try:
                imports[path] = set(re.findall(rb"\w+", b" ".join(IMPORT_LINE.findall(path.read_bytes()))))
            except OSError:
                imports[path] = {b"verify"}  # loading it reports the cause
    suites: list[Path] = []
    names = {b"verify"}
    while found := [path for path in imports if imports[path] & names]:
        for path in found:
            del imports[path]
            suites.append(path)
            names.add(os.fsencode(path.parent.name if path.stem == "__init__" else path.stem))
    return sorted(suites + documents)


def load_suites(paths: list[Path], options: Options) -> dict[Path, Suite | Problem]:
    """In processes of their own: a suite may hang or crash, and nothing that it does can reach the checker."""
    if not paths:
        return {}
    seconds = max(options.timeout, LEAST_LOADING_SECONDS)
    with Pool(read_suite, options.jobs, memory_limit=None) as pool:
        library()  # while the first worker starts
        ended = pool.run([Task(None, path, seconds) for path in paths])
        return {paths[each.index]: _loaded(each, paths[each.index], seconds) for each in ended}


def _loaded(ended: Ended[Suite | Problem], path: Path, seconds: float) -> Suite | Problem:
    if ended.values:
        return ended.values[0]
    return Problem(ended.failure or f"it was still running after {seconds:g} s, and was stopped", str(path))


def read_documents(requests: list[NamedFile], options: Options) -> dict[NamedFile, reader.Document | Problem]:
    """A file that another of them includes is left out: it is checked there, with its macros."""
    ids = [lemma.id for lemma in library()] if requests else []
    found: dict[NamedFile, reader.Document | Problem] = {}
    included: set[Path] = set()
    for request in dict.fromkeys(requests):
        if request.id is None and request.path.resolve() in included:
            continue
        access = reader.Access(options.preamble, options.includes, options.comments, request.folder)
        try:
            document = found[request] = reader.read_document(request.path, ids, access)
        except reader.Refused as refusal:
            found[request] = Problem(str(refusal), str(request.path))
            continue
        own = set(document.sources.read[1:]) - document.sources.borrowed - {request.path.resolve()}
        if request.id is None and own:
            included |= own
            found = {each: read for each, read in found.items() if each.id or each.path.resolve() not in own}
    return found


def plan_document(plan: Plan, request: NamedFile, document: reader.Document | Problem) -> None:
    file = str(request.path)
    if isinstance(document, Problem):
        plan.problems.append(document)
        return
    plan.sources += [*document.sources.read, *document.sources.awaited]
    plan.problems += [problem(fault, document.sources) for fault in document.sources.errors]
    ids = [entry.lemma.id for entry in document.entries]
    if request.id is None:
        plan.add_running_text(document)
    if request.id is not None and request.id not in ids:
        plan.problems.append(Problem(f"no result here has the id {request.id!r}{_hint(request.id, ids)}", file))
    elif not ids and not document.chains and request.folder is None:
        message = "nothing to check: no lemma, theorem or other result was found"
        plan.problems.append(Problem(message, file, is_emptiness=True))
    plan.add_document(document.entries, request.id)


def plan_suite(plan: Plan, request: NamedFile, suite: Suite | Problem) -> None:
    file = str(request.path)
    if isinstance(suite, Problem):
        plan.problems.append(suite)
    elif request.id is not None:
        if wanted := [lemma for lemma in suite.own if lemma.id == request.id]:
            plan.add_suite(suite, wanted)
        else:
            hint = _hint(request.id, [lemma.id for lemma in suite.own])
            plan.problems.append(Problem(f"no result here has the id {request.id!r}{hint}", file))
    # A bundled result that a suite imports, in order to cite it, is not one of the suite's results.
    elif wanted := [each for each in suite.own if not _is_bundled(each) or (each.source and each.source.file == file)]:
        plan.add_suite(suite, wanted)
    elif request.folder is None:
        plan.problems.append(Problem("nothing to check: no global variable holds a Lemma", file))


def _is_bundled(lemma: Lemma) -> bool:
    """It is a bundled result, or an exact copy of one, as in a clone of this project."""
    return any(each.id == lemma.id and _unplaced(each) == _unplaced(lemma) for each in library())


def _unplaced(lemma: Lemma) -> Lemma:
    hypotheses = tuple(replace(each, source=None) for each in lemma.hypotheses)
    steps = tuple(replace(each, source=None) for each in lemma.steps)
    return replace(lemma, source=None, hypotheses=hypotheses, steps=steps)


def _duplicate(lemma: Lemma, first: Lemma) -> Problem:
    owner = "another result"
    if first.source:
        owner = f"the result at {shown_path(first.source.file)}:{first.source.line}"
    message = f"duplicate id: {lemma.id!r} already names {owner}"
    return Problem(message, lemma.source.file, lemma.source.line) if lemma.source else Problem(message)


def _hint(name: str, names: list[str], cutoff: float = 0.6) -> str:
    folded = {each.casefold(): each for each in names}
    nearest = difflib.get_close_matches(name.casefold(), folded, n=1, cutoff=cutoff)
    return f"; did you mean {folded[nearest[0]]!r}?" if nearest else ""
