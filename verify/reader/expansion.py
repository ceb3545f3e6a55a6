"""Expands a document's macros and follows its includes. No TeX is run.

What a macro's body gives takes the place of the use, and arguments keep their own places. A macro that cannot be
expanded stays as one marked token, so that it matters only where it is used.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import chain, islice

from verify.reader import directives, macros, notation, preambles
from verify.reader.conditionals import Conditionals
from verify.reader.headings import KINDS, PROOF, SECTIONS, Wrapper, Wrappers, kind_named
from verify.reader.macros import DEFINERS, ENVIRONMENT_DEFINERS, Macro, braced
from verify.reader.sources import File, Sources
from verify.reader.stream import Argument, Frame, Held, Stream, latex_tokens, plain
from verify.reader.tokens import MAX_FORMULA_TOKENS, MAX_GROUP_DEPTH, PARAGRAPH, Token, Tokens, commands, spelling

MAX_MACRO_DEPTH = 50  # macros within macros
MAX_MACRO_TOKENS = 10_000  # that one use gives
MAX_EXPANDED_TOKENS = 2_000_000  # in one document
MAX_NAME_TOKENS = 60  # of an environment
MAX_NAME_DEPTH = 3  # macros within macros, in a name or heading
MOST_REFUSALS = 3  # a macro that passes a limit on so many lines, or so often on one, is not tried again

# Style files define these anew for their looks alone.
_STRUCTURAL = {*SECTIONS, *notation.REFERENCES, *DEFINERS}
_STRUCTURAL |= set(commands(r"begin end item label footnote cite par qed [ ] ( ) \ "))
_STANDARD = {*notation.RELATIONS, *notation.LETTERS, *notation.NAMES, *notation.FRACTIONS, *notation.TEXTS}
# These take their arguments before any macro in them is expanded.
_ARITIES = dict.fromkeys([*notation.ACCENTS, *notation.FONTS, "\\sqrt", "\\mathbb", "\\mathrm"], 1)
_ARITIES |= dict.fromkeys([*notation.FRACTIONS, "\\overset", "\\stackrel", "\\underset"], 2)


@dataclass
class _Group:
    name: str  # "{", or an environment's
    was_maths: bool
    shadowed: dict[str, Macro | None] = field(default_factory=dict)


@dataclass
class _Use:
    """A macro as the author wrote it. The macros in its body share its place, and count towards it."""

    token: Token
    start: int  # in the output
    size: int = 0


@dataclass(frozen=True)
class Definitions:
    """The macros and theorem environments at the end of a document, which it can lend to another."""

    macros: dict[str, Macro]
    wrappers: dict[str, Wrapper]


class Expander:
    def __init__(self, sources: Sources, lent: Definitions | None = None) -> None:
        self.sources, self.stream, self.wrappers = sources, Stream(sources), Wrappers()
        self.macros: dict[str, Macro] = {}  # an environment's name has no backslash
        self.out: list[Token] = []
        self._groups: list[_Group] = []
        self._conditionals = Conditionals(self.macros)
        self._is_maths = self._is_global = self._was_maths = False
        self._outer_groups = 0  # that were open when the formula started
        self._shadowing: defaultdict[str, list[_Group]] = defaultdict(list)  # the groups that have defined a name
        self._uses: dict[tuple[int, int], _Use] = {}
        self._refused: defaultdict[str, Counter[int]] = defaultdict(Counter)  # how often, on each line
        self._commands: dict[str, Callable[[Token], object]] = {
            **dict.fromkeys([*DEFINERS, *ENVIRONMENT_DEFINERS], self._definition),
            **dict.fromkeys(["\\begin", "\\end"], self._environment),
            **dict.fromkeys(["\\makeatletter", "\\makeatother", "\\global"], self._setting),
            "\\let": self._let,
            "\\ensuremath": self._ensure_maths,
        }
        self._decorations: set[str] = set()  # which \providecommand may replace
        self.define_from(macros.ALWAYS)
        self._decorations = set(self.macros)
        if lent:
            self.macros.update(lent.macros)
            self.wrappers.declared.update(lent.wrappers)
        self.definitions = Definitions(self.macros, self.wrappers.declared)
        if sources.preamble:
            self.run(preambles.frame_of(sources.preamble, sources, "preamble"))

    def define_from(self, text: str) -> None:
        """Definitions that belong to no file."""
        outer, kept = self.stream, self.out
        self.stream, self.out = Stream(self.sources), []
        self.run(Frame(File("", ""), latex_tokens(text, with_directives=False)[::-1], 0, is_numbered=True))
        self.stream, self.out = outer, kept

    def run(self, frame: Frame) -> list[Token]:
        self.out, self._groups, self._is_maths = [], [], False
        self.stream.open(frame)
        while held := self.stream.take():
            token = held.token
            if token.text[0] != "\\":
                self._emit(token)
            elif (macro := self.macros.get(token.text)) is None:
                self._command(token)
            elif macro.alias:
                self._command(token.spelt(macro.alias))
            else:
                self._expand(macro, held)
        return self.out

    def _emit(self, token: Token) -> None:
        text = token.text
        if not self._is_maths:
            self._outer_groups = len(self._groups)
        if text in ("{", "\\begingroup"):
            self._groups.append(_Group("{", self._is_maths))
            self._is_maths &= not (self.out and self.out[-1].text in notation.TEXTS)
        elif text in ("}", "\\endgroup") and self._groups and self._groups[-1].name == "{":
            self._close()
        elif text == "$":
            if self.stream.peek() == "$" and not self._ends_inline() and (second := self.stream.take()):
                self.out.append(token)
                token = second.token
            self._is_maths = not self._is_maths
        elif text in ("\\(", "\\[", "\\)", "\\]", PARAGRAPH):
            self._is_maths = text in ("\\(", "\\[")
        elif text == directives.OPEN:
            self._was_maths, self._is_maths = self._is_maths, False
        elif text == directives.CLOSE:
            self._is_maths = self._was_maths
        if text not in ("\\begingroup", "\\endgroup"):
            self.out.append(token)

    @property
    def _is_too_deep(self) -> bool:
        """The formula will be refused, so it need not use up the document's work."""
        return self._is_maths and len(self._groups) - self._outer_groups > MAX_GROUP_DEPTH

    def _ends_inline(self) -> bool:
        """As the second dollar of $a$$b$ does."""
        if not self._is_maths:
            return False
        opening = next((at for at in range(len(self.out) - 1, -1, -1) if self.out[at].text == "$"), 0)
        return opening == 0 or self.out[opening - 1].text != "$"

    def _close(self) -> None:
        group = self._groups.pop()
        self._is_maths = group.was_maths
        if group.name == "document":  # nothing after it is read
            return
        for name, macro in group.shadowed.items():
            if macro is None:
                self.macros.pop(name, None)
            else:
                self.macros[name] = macro

    def _command(self, token: Token) -> None:
        text = token.text
        if self.stream.work > 2 * MAX_EXPANDED_TOKENS and text not in ("\\begin", "\\end"):
            self._emit(token._replace(is_macro=text in DEFINERS))
        elif text in self._commands:
            self._commands[text](token)
        elif text in preambles.COMMANDS:
            preambles.COMMANDS[text](self, token)
        elif self._conditionals.handles(text):
            self.out += self._conditionals.read(token, self.stream, is_maths=self._is_maths)
        else:
            self._emit(token)
            self._brace_macros(0 if self._is_too_deep else _ARITIES.get(text, 0))

    def _brace_macros(self, count: int) -> None:
        """A macro that is one of the next arguments stays one argument when it is expanded."""
        taken: Argument = []
        for _ in range(count):
            if opening := self.stream.accept("{"):
                inside = self.stream.until(["}"], most=MAX_FORMULA_TOKENS) if count > 1 else None
                taken += opening if inside is None else [*opening, *inside, Held(opening[-1].token.spelt("}"))]
                if inside is None:
                    break
            elif single := self.stream.single():
                macro = self._meaning(single.token.text)
                taken += braced([single], single.token) if macro and not macro.parameters else [single]
        self.stream.push(taken)

    def _meaning(self, text: str) -> Macro | None:
        """A character has none, even if an environment is named by it."""
        return self.macros.get(text) if text[0] == "\\" else None

    def _use(self, token: Token) -> _Use:
        return self._uses.setdefault((token.line, token.column), _Use(token, len(self.out)))

    def _expand(self, macro: Macro, held: Held) -> None:
        token = held.token
        if self._use(token).size > MAX_MACRO_TOKENS or held.depth > MAX_MACRO_DEPTH:
            self._refuse(self._use(token).token)
        elif (lines := self._refused.get(token.text)) and max(len(lines), lines[token.line]) >= MOST_REFUSALS:
            self._keep(token, "it is recursive, or too large")
        elif self.stream.work > MAX_EXPANDED_TOKENS:
            self._keep(token, f"the document's macros give more than {MAX_EXPANDED_TOKENS:,} symbols")
        elif self._is_too_deep:
            self._keep(token, f"it stands within more than {MAX_GROUP_DEPTH} groups")
        elif macro.refusal:
            self._keep(token, macro.refusal)
        elif (arguments := macro.arguments(self.stream, token)) is None:
            self._keep(token, "an argument is missing, or is never closed")
        else:
            self._substitute(macro.body, arguments, held)

    def _substitute(self, body: tuple[str, ...], arguments: list[Argument], held: Held) -> None:
        """Only an argument's first copy is the author's own text. The rest counts towards the limits."""
        token, depth = held.token, held.depth + 1
        given: Argument = []
        unused = {f"#{number}": each for number, each in enumerate(arguments, 1)}
        size = 1
        for text in body:
            if text in unused:
                given += unused.pop(text)
            elif text[0] == "#" and text[1:].isdigit() and int(text[1:]) <= len(arguments):
                copy = arguments[int(text[1:]) - 1]
                size += len(copy)
                given += [Held(each.token, max(depth, each.depth + 1)) for each in copy if size <= MAX_MACRO_TOKENS]
            else:
                given.append(Held(token.spelt(text), depth))
                size += 1
        self._use(token).size += size
        self.stream.push(given)
        if size > MAX_MACRO_TOKENS:
            self._refuse(token)

    def _keep(self, token: Token, reason: str) -> None:
        self.sources.explain(token, reason)
        self.out.append(token._replace(is_macro=True))

    def _refuse(self, token: Token) -> None:
        """Takes back all that its use has given."""
        use, place = self._use(token), (token.line, token.column)
        use.size = MAX_MACRO_TOKENS + 1
        self._refused[token.text][token.line] += 1
        self.stream.work += len(self.stream.pending)
        self.stream.pending = [each for each in self.stream.pending if (each.token.line, each.token.column) != place]
        first = max(use.start, len(self.out) - 2 * MAX_MACRO_TOKENS)
        self.out[first:] = [each for each in self.out[first:] if (each.line, each.column) != place]
        self._keep(token, f"it is nested more than {MAX_MACRO_DEPTH} deep, or gives over {MAX_MACRO_TOKENS:,} symbols")

    def _setting(self, at: Token) -> None:
        if at.text == "\\global":
            self._is_global = True
        else:
            self.stream.at_is_letter = at.text == "\\makeatletter"

    def _definition(self, at: Token) -> None:
        self.stream.accept("*")
        name = spelling(plain(self.stream.argument() or []))
        if at.text in ENVIRONMENT_DEFINERS:
            self._define_environment(name, ENVIRONMENT_DEFINERS[at.text](self.stream))
            return
        macro = DEFINERS[at.text](self.stream)
        if at.text in ("\\edef", "\\xdef"):
            macro = self._frozen(macro)
        self._is_global |= at.text in ("\\gdef", "\\xdef")
        if name.startswith("\\the"):
            counter = name.removeprefix("\\the")
            self.wrappers.is_renumbered |= counter in self.wrappers.declared or counter == "section"
        is_taken = name in _STANDARD or (name in self.macros and name not in self._decorations)
        if name.startswith("\\") and not (at.text.lower().startswith("\\provide") and is_taken):
            self._define(name, macro)
        self._is_global = False

    def _frozen(self, macro: Macro) -> Macro:
        """\\edef takes the present meanings of the macros in its body."""
        body: list[str] = []
        for text in macro.body:
            inner = self._meaning(text) or Macro(body=(text,))
            is_plain = not (inner.parameters or inner.refusal or inner.alias) and len(body) < MAX_MACRO_TOKENS
            if not is_plain or any(map(self._meaning, inner.body)):
                return Macro(refusal="\\edef is read only for plain text")
            body += inner.body
        return replace(macro, body=tuple(body))

    def _let(self, at: Token) -> None:
        name = self.stream.single()
        self.stream.accept("=")
        if name and (value := self.stream.single()) and name.token.text[0] == "\\":
            text = value.token.text
            if text in ("\\relax", "\\undefined", "\\@undefined"):
                self.macros.pop(name.token.text, None)
            else:
                usual = Macro(alias=text) if text[0] == "\\" else Macro(body=(text,))
                self._define(name.token.text, self._meaning(text) or usual)
        self._is_global = False

    def _define(self, name: str, macro: Macro) -> None:
        if not name or name in _STRUCTURAL:
            return
        if self._conditionals.is_undecided and self.macros.get(name, macro) != macro:
            macro = Macro(refusal="its definition depends on a condition")
        if self._is_global or self.sources.main.is_markdown:
            for group in self._shadowing.pop(name, ()):
                group.shadowed.pop(name, None)
        elif self._groups:
            self._groups[-1].shadowed.setdefault(name, self.macros.get(name))
            self._shadowing[name].append(self._groups[-1])
        self.macros[name] = macro

    def _define_environment(self, name: str, macro: Macro) -> None:
        """One that prints a heading such as "Lemma" is a wrapper, and its arguments are its title."""
        written = "".join(f"{text} " if text[0] == "\\" else text for text in macro.body)
        inner = re.findall(r"\\begin\s*\{([^{}]*)\}", written)
        heading = re.sub(r"\\(begin|\w*counter)\s*\{[^{}]*\}|\\(?!\w+name)\w+|[{}]", " ", written)
        kind = kind_named(heading) or KINDS.get(name.lower())
        if kind and not any(self.wrappers.kind(each) or each in self.macros for each in inner):
            self.wrappers.declared[name] = Wrapper(kind)
            title = [text for index in range(len(macro.parameters)) for text in (f"#{index + 1}", " ")]
            self._define(name, Macro(macro.parameters, ("[", *title, "]") if title else (), alias="\\begin"))
        elif name.rstrip("*") not in (*notation.DISPLAYS, "document", "itemize", "enumerate", PROOF):
            self._define(name, macro)

    def _environment(self, at: Token) -> None:
        written = self.stream.argument(MAX_NAME_TOKENS) or []
        name = "".join(self.text_of(plain(written)).split())
        macro = None if name.startswith("\\") else self.macros.get(name)
        if at.text == "\\begin":
            self._groups.append(_Group(name, self._is_maths))
            self._is_maths |= name.rstrip("*") in notation.DISPLAYS
        elif any(group.name == name for group in self._groups[-MAX_MACRO_DEPTH:]):
            if macro and macro.closing and not macro.refusal and written[0].depth >= 0:
                # Its closing text comes first, within the group. A depth below 0 marks the \end that follows it.
                self.stream.push([Held(at), *braced([each._replace(depth=-1) for each in written], at)])
                self._expand(Macro(body=macro.closing), Held(at, written[0].depth))
                return
            while self._groups[-1].name != name:
                self._close()
            self._close()
        if macro is None or macro.alias or macro.refusal:
            self.out += [at, *map(at.spelt, ("{", *name, "}"))]
        if macro and not macro.refusal and at.text == "\\begin":
            self._expand(replace(macro, alias=""), Held(at, written[0].depth))

    def text_of(self, tokens: Tokens) -> str:
        """A name or heading, with the macros in it that take no arguments written out."""
        texts = [token.text for token in tokens]
        for _ in range(MAX_NAME_DEPTH):
            known = map(self._meaning, texts[:MAX_FORMULA_TOKENS])
            parts = [each.body if each and not (each.parameters or each.alias) else None for each in known]
            written = ((text,) if part is None else part for text, part in zip(texts, parts, strict=False))
            texts = list(islice(chain.from_iterable(written), MAX_FORMULA_TOKENS))
        return "".join(texts).strip()

    def _ensure_maths(self, at: Token) -> None:
        inside = self.stream.argument() or []
        edges = [] if self._is_maths else [Held(at.spelt("\\(")), Held(at.spelt("\\)"))]
        self.stream.push([*edges[:1], *inside, *edges[1:]])
