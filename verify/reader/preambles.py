"""The commands that bring in other files, and those that declare theorem-like environments."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Literal, Protocol

from verify.reader import macros
from verify.reader.headings import Wrapper, Wrappers
from verify.reader.sources import File, Sources
from verify.reader.stream import Frame, Held, Stream, latex_tokens, plain
from verify.reader.tokens import Token, Tokens, commands, environment

# Pictures, bibliographies, and files of TeX's own that preambles input.
_WITHOUT_TEXT = re.compile(r".*\.(pgf|pdf_tex|pdf_t|pstex_t|eps_tex|bbl)|glyphtounicode|epsf|xy|xypic")


class Host(Protocol):
    """What these commands need of the expander."""

    sources: Sources
    stream: Stream
    wrappers: Wrappers

    def text_of(self, tokens: Tokens) -> str: ...
    def define_from(self, text: str) -> None: ...


def frame_of(file: File, sources: Sources, part: Literal["all", "preamble", "body"] = "all") -> Frame:
    """A file with no `document` environment is read whole."""
    tokens = latex_tokens(file.text, with_directives=sources.access.comments)
    edges = [
        (at, found[1])
        for at, token in enumerate(tokens)
        if token.text in ("\\begin", "\\end") and (found := environment(tokens, at))[0] == "document"
    ]
    if edges and part == "preamble":
        tokens = tokens[: edges[0][0]]
    elif len(edges) > 1 and part == "body":
        tokens = tokens[edges[0][1] : edges[1][0]]
    return Frame(file, tokens[::-1])


def _group(host: Host) -> str:
    return host.text_of(plain(host.stream.argument() or []))


def _option(host: Host) -> str:
    return host.text_of(plain(host.stream.option() or []))


def _input(host: Host, at: Token) -> None:
    stream = host.stream
    stream.accept("*")
    if stream.peek_past_spaces() == "{":
        name = _group(host)
    else:
        name = ""
        while len(stream.peek()) == 1 and stream.peek() not in " }" and (held := stream.take()):
            name += held.token.text
    if _WITHOUT_TEXT.fullmatch(name):
        return
    outer = stream.frames[-1]
    folders = outer.folders
    if "import" in at.text or "from" in at.text:
        base = Path(outer.file.name if at.text.startswith("\\sub") else host.sources.main.name).parent
        folders, name = (base / name, *folders), _group(host)
    if file := host.sources.include(name.strip('"'), ".tex", outer.file, at, folders=folders):
        frame = frame_of(file, host.sources, "body")
        frame.folders = (Path(file.name).parent, *folders) if at.text == "\\subfile" else folders
        stream.open(frame)


def _package(host: Host, at: Token) -> None:
    options, names = _option(host), _group(host).split(",")
    outer = host.stream.frames[-1]
    suffix = ".cls" if "class" in at.text.lower() else ".sty"
    frames = []
    for name in map(str.strip, names):
        if file := host.sources.include(name, suffix, outer.file, at, optional=True):
            frames.append(frame_of(file, host.sources))
        elif name in macros.PACKAGES:
            host.define_from(macros.PACKAGES[name])
        elif (
            name == "subfiles" and suffix == ".cls" and (main := host.sources.include(options, ".tex", outer.file, at))
        ):
            host.sources.borrowed.add(main.within[-1])
            frames.append(frame_of(main, host.sources, "preamble"))
            frames[-1].folders = (Path(main.name).parent,)
    for frame in reversed(frames):
        frame.had_at_letter, host.stream.at_is_letter = host.stream.at_is_letter, True
        frame.folders += outer.folders
        host.stream.open(frame)


def _end_input(host: Host, at: Token) -> None:
    host.stream.frames[-1].rest.clear()


def _new_theorem(host: Host, at: Token) -> None:
    is_numbered = not host.stream.accept("*")
    if at.text == "\\newmdtheoremenv":
        _option(host)
    name, shared, heading, within = _group(host), _option(host), _group(host), _option(host)
    for _ in range(2 if at.text == "\\spnewtheorem" else 0):  # its fonts
        _group(host)
    host.wrappers.declared[name] = Wrapper(heading, (shared or name) if is_numbered else "", within)


def _keys(written: str) -> dict[str, str]:
    pairs = re.findall(r"(?<![\w ])([\w ]+)=\s*(\{[^{}]*\}|[^,]*)", written)
    return {key.strip(): value.strip("{} ") for key, value in pairs}


def _declare_theorem(host: Host, at: Token) -> None:
    before, names, after = _option(host), _group(host), _option(host)
    keys = _keys(f"{before},{after}")

    def first(wanted: str) -> str:
        return next((keys[key] for key in wanted.split() if key in keys), "")

    for name in map(str.strip, names.split(",")):
        counter = "" if keys.get("numbered") == "no" else first("sibling numberlike sharenumber") or name
        heading, within = first("name title heading") or name, first("numberwithin within parent")
        host.wrappers.declared[name] = Wrapper(heading, counter, within)


def _boxed_theorem(host: Host, at: Token) -> None:
    _option(host)
    name, heading, _, prefix = (_group(host) for _ in range(4))
    host.wrappers.declared[name] = Wrapper(heading, arguments=2, prefix=prefix and f"{prefix}:")
    host.wrappers.declared[f"{name}*"] = Wrapper(heading, arguments=1)


def _renumber(host: Host, at: Token) -> None:
    counter = _group(host)
    host.wrappers.is_renumbered |= counter in host.wrappers.declared or counter in ("section", "chapter")
    host.stream.argument()
    host.stream.push([Held(at.spelt(" "))])


COMMANDS: dict[str, Callable[[Host, Token], None]] = {
    **dict.fromkeys(commands("input include subfile import subimport"), _input),
    **dict.fromkeys(commands("inputfrom subinputfrom includefrom subincludefrom"), _input),
    **dict.fromkeys(commands("usepackage RequirePackage documentclass LoadClass"), _package),
    **dict.fromkeys(commands("newtheorem spnewtheorem newmdtheoremenv"), _new_theorem),
    **dict.fromkeys(commands("setcounter addtocounter numberwithin counterwithin"), _renumber),
    "\\endinput": _end_input,
    "\\declaretheorem": _declare_theorem,
    "\\newtcbtheorem": _boxed_theorem,
}
