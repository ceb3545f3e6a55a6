"""Macro definitions, in each of the ways to write them, and the arguments that a use takes."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from verify.reader.notation import SPACING
from verify.reader.stream import Argument, Held, Stream, plain
from verify.reader.tokens import PARAGRAPH, Token, Tokens, commands, spelling, tokenize

TRUE, FALSE, NO_VALUE = "\\BooleanTrue", "\\BooleanFalse", "\\NoValue"
MAX_PARAMETER_TOKENS = 100

# What the expander would have to run as a program.
_PROGRAMMING = re.compile(
    r"\\(expandafter|csname|futurelet|ifx|ifnum|ifcase|ifdim|ifthenelse|ifstrempty|ifblank|catcode|"
    r"mathpalette|mathchoice|loop|foreach|setbox|ooalign)$"
)
_SPECIFIER = re.compile(r"\s*[+!]*(?:([mos])|O\{((?:[^{}]|\{[^{}]*\})*)\})")
_SPECIFIERS = re.compile(f"(?:{_SPECIFIER.pattern})*")


class Parameter(NamedTuple):
    kind: str  # "group", "option", "star", "until", "literal", or "size" for an optional * and [size]
    tokens: tuple[str, ...] = ()  # an option's default, or the delimiter


@dataclass(frozen=True)
class Macro:
    parameters: tuple[Parameter, ...] = ()
    body: tuple[str, ...] = ()  # a parameter is one token, such as #1
    closing: tuple[str, ...] = ()  # of an environment
    alias: str = ""  # it is this command, in the meaning that no definition has changed
    refusal: str = ""  # why it cannot be expanded

    def arguments(self, stream: Stream, at: Token) -> list[Argument] | None:
        """None if one is missing. Those before it are then put back."""
        found: list[Argument] = []
        for kind, texts in self.parameters:
            taken: Argument | None
            if kind == "size":
                stream.accept("*")
                stream.option()
                continue
            if kind == "literal":
                if all(stream.accept(text) for text in texts):
                    continue
                taken = None
            elif kind == "star":
                taken = [Held(at.spelt(TRUE if stream.accept("*") else FALSE), 1)]
            elif kind == "option":
                taken = stream.option()
                taken = [Held(at.spelt(text), 1) for text in texts] if taken is None else taken
            else:
                taken = stream.until(texts) if kind == "until" else stream.argument()
            if taken is None:
                stream.push([held for each in found for held in braced(each, at)])
                return None
            found.append(taken)
        return found


def braced(argument: Argument, at: Token) -> Argument:
    return [Held(at.spelt("{")), *argument, Held(at.spelt("}"))]


def _texts(tokens: Tokens) -> tuple[str, ...]:
    """With each #1 as one token, and ## as #."""
    found: list[str] = []
    is_open = False
    for token in tokens:
        if is_open and (token.text == "#" or token.text in "123456789"):
            found[-1] += token.text.strip("#")
            is_open = False
        else:
            found.append(token.text)
            is_open = token.text == "#"
    return tuple(found)


def _group(stream: Stream) -> tuple[str, ...]:
    return _texts(plain(stream.argument() or []))


def _macro(parameters: tuple[Parameter, ...], body: tuple[str, ...], closing: tuple[str, ...] = ()) -> Macro:
    program = next((text for text in (*body, *closing) if _PROGRAMMING.match(text)), "")
    return Macro(parameters, body, closing, refusal=program and f"its definition uses {program}")


def _counted(stream: Stream) -> tuple[Parameter, ...]:
    """From [2][default]."""
    count = spelling(plain(stream.option() or []))
    parameters = [Parameter("group")] * (int(count) if count in tuple("123456789") else 0)
    if (default := stream.option()) is not None:
        parameters[:1] = [Parameter("option", _texts(plain(default)))]
    return tuple(parameters)


def _command(stream: Stream) -> Macro:
    return _macro(_counted(stream), _group(stream))


def _environment(stream: Stream) -> Macro:
    return _macro(_counted(stream), _group(stream), _group(stream))


def _primitive(stream: Stream) -> Macro:
    """\\def, whose parameters may be delimited by any text."""
    written: Argument = []
    stream.peek_past_spaces()
    while stream.peek() not in ("{", "}", "", PARAGRAPH) and len(written) < MAX_PARAMETER_TOKENS:
        written += filter(None, [stream.take()])
    if stream.peek() != "{":
        stream.push(written)
        return Macro(refusal="its definition has no body")
    parameters: list[Parameter] = []
    for text in _texts(plain(written)):
        if text[0] == "#" and len(text) == 2:
            parameters.append(Parameter("group"))
        else:
            kind, before = parameters.pop() if parameters else Parameter("literal")
            parameters.append(Parameter("literal" if kind == "literal" else "until", (*before, text)))
    return _macro(tuple(parameters), _group(stream))


def _operator(stream: Stream) -> Macro:
    name = tuple(text for text in _group(stream) if text != " " and text not in SPACING)
    is_styled = name[:1] in (("\\mathbb",), ("\\mathcal",), ("\\nabla",), ("\\partial",))
    if re.fullmatch(r"\\(mathrm|mathbf|mathsf|text)\{\w+\}", "".join(name)):
        name = name[2:-1]
    return Macro(body=name if is_styled else ("\\operatorname", "{", *name, "}"))


def _delimiter(stream: Stream, *, has_body: bool = False, has_ends: bool = False) -> Macro:
    parameters = _counted(stream) if has_body else (Parameter("group"),)
    before = _group(stream) if has_ends else ()
    left, right = _group(stream) or (".",), _group(stream) or (".",)
    after = _group(stream) if has_ends else ()
    body = _group(stream) if has_body else ("#1",)
    return _macro((Parameter("size"), *parameters), (*before, "\\left", *left, *body, "\\right", *right, *after))


def _specified(stream: Stream, *, is_environment: bool = False) -> Macro:
    """\\NewDocumentCommand, whose parameters are letters such as s, o and m."""
    written = "".join(_group(stream)).strip()
    body, closing = _group(stream), _group(stream) if is_environment else ()
    if not _SPECIFIERS.fullmatch(written):
        return Macro(refusal="only the argument types m, o, O and s are read")
    parameters = []
    for letter, default in _SPECIFIER.findall(written):
        kind = {"m": "group", "s": "star"}.get(letter, "option")
        parameters.append(Parameter(kind, (NO_VALUE,) if letter else _texts(tokenize(default, comments=False))))
    return _macro(tuple(parameters), body, closing)


# How to read what follows the name that is defined.
DEFINERS: dict[str, Callable[[Stream], Macro]] = {
    **dict.fromkeys(commands("newcommand renewcommand providecommand"), _command),
    **dict.fromkeys(commands("DeclareRobustCommand newrobustcmd renewrobustcmd"), _command),
    **dict.fromkeys(commands("def gdef edef xdef"), _primitive),
    **{f"\\{verb}DocumentCommand": _specified for verb in ("New", "Renew", "Provide", "Declare")},
    "\\DeclareMathOperator": _operator,
    "\\DeclarePairedDelimiter": _delimiter,
    "\\DeclarePairedDelimiterX": partial(_delimiter, has_body=True),
    "\\DeclarePairedDelimiterXPP": partial(_delimiter, has_body=True, has_ends=True),
}
ENVIRONMENT_DEFINERS: dict[str, Callable[[Stream], Macro]] = {
    **dict.fromkeys(commands("newenvironment renewenvironment"), _environment),
    **{f"\\{verb}DocumentEnvironment": partial(_specified, is_environment=True) for verb in ("New", "Renew")},
}

# Commands that only decorate, and the commonest ones of packages, in terms that the reader knows.
ALWAYS = r"""
\def\xspace{}\def\protect{}\def\relax{}\def\long{}\def\delimsize{}\def\ignorespaces{}\def\unskip{}\def\boldmath{}
\newcommand\textcolor[3][]{#3}\newcommand\color[2][]{}\def\texorpdfstring#1#2{#1}\newcommand\hyperref[2][]{\ref{#1}}
\def\phantom#1{}\def\hphantom#1{}\def\vphantom#1{}\newcommand\smash[2][]{#2}\def\mathstrut{}
\def\mathclap#1{#1}\def\mathllap#1{#1}\def\mathrlap#1{#1}\newcommand\MoveEqLeft[1][]{}
\def\crefrange#1#2{\ref{#1}--\ref{#2}}\def\Crefrange#1#2{\ref{#1}--\ref{#2}}\def\labelcref#1{\ref{#1}}
"""
PACKAGES = {
    "physics": r"""
\DeclarePairedDelimiter\norm\lVert\rVert \DeclarePairedDelimiter\abs\lvert\rvert
\DeclarePairedDelimiter\pqty() \DeclarePairedDelimiter\bqty[] \DeclarePairedDelimiter\Bqty\{\}
\DeclarePairedDelimiterX\ip[2]\langle\rangle{#1,#2} \let\innerproduct\ip
\NewDocumentCommand\vb{sm}{\mathbf{#2}} \let\vectorbold\vb \NewDocumentCommand\va{sm}{\vec{#2}}
\def\grad{\nabla} \let\gradient\grad \def\vdot{\cdot} \def\dd{\,d} \def\order#1{O(#1)}
\makeatletter \def\qty{\@ifnextchar\bgroup\pqty{}}
\def\qq#1{\quad\text{#1}\quad} \def\qand{\quad\text{and}\quad}
""",
    "commath": r"\DeclarePairedDelimiter\norm\lVert\rVert \DeclarePairedDelimiter\abs\lvert\rvert",
}
