"""What a statement takes from elsewhere: assumptions, the hypotheses of earlier results, and numbered equations.

A phrase such as "Under Assumptions 1–3," is cut out of the statement, and what it refers to is assumed. That is done
only where the phrase governs the whole claim. Any other mention stays, and is not understood.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from verify.reader import prose
from verify.reader.directives import Directive
from verify.reader.headings import KINDS, RESULT_KINDS
from verify.reader.notation import LETTERS, REFERENCES, RELATIONS
from verify.reader.passages import Layout, Passage
from verify.reader.tokens import Fault, Token, Tokens, argument, doubt, option, spelling, text_at, tokenize

MAX_MENTIONS = 30  # in one statement
MAX_LEAD = 400  # characters of a sentence before a mention

# In the text that the patterns see, § is a formula, ¶ a display, • an item, ‡ a footnote, and ® a reference.
_NAME = r"\(?(?:®|(?:[a-z][.-]?)?\d+(?:\.\d+)*[a-z]?\b|(?<=[ (])[b-h]\b|(?<=[ns] )a\b)\)?"
_NOUN = r"(?:assumptions?|conditions?|hypothes[ie]s)"
_TO = r"(?: ?[-–—]+ ?| to | through )"
_LIST = (
    rf"(?:(?:both |the )?{_NOUN} ?{_NAME}|\(?(?:®|\b[ah]\.?\d+\b)\)?)"
    rf"(?:(?:,? and |, ?|{_TO})(?:{_NOUN} ?)?{_NAME})*"
)
_KIND = "|".join(name for name, kind in KINDS.items() if kind in RESULT_KINDS)
_SETTING = (
    rf"the (?:same )?(?:{_NOUN}|setting|set ?up)(?: and notation)? (?:of|as in|as|in|from) "
    rf"(?:the (?:previous|preceding|last) (?P<previous>{_KIND})|(?P<kind>{_KIND})? ?(?P<result>{_NAME}))"
)
_VAGUE = (
    rf"(?:the|our) (?:notation and )?(?:(?:above|previous|preceding|standing|same|usual) )?(?:{_NOUN}|setting)"
    r"(?: and notation)?(?: (?:stated |made )?above| of (?:this|the (?:previous|preceding|last)) (?:section|chapter))?"
    r"(?=,| holds?[.,])"
)
_CITED = rf"(?P<cited>{_SETTING}|{_LIST}|(?P<vague>{_VAGUE}))"
_HOLD = r"(?: (?:all |both )?(?:holds?(?: true)?|(?:is |are |be )?(?:satisfied|in force|true|met|fulfilled)))"
_OPENER = r"(?:let|suppose|assume|define|set|fix|consider|take|put|write)\b"
_MENTION = re.compile(_CITED)
_SATISFY = r"(?:satisf(?:y|ies|ying)|obeys?|fulfil+s?)"
# What may stand before a mention in its sentence, and after it. The group `cut` goes with the mention.
_PHRASES = (
    (
        r"^(?P<cut>(?:suppose|assume|let|grant|impose|adopt)(?: that)? )",
        rf"(?P<cut>{_HOLD}? ?(?:\.|[,;]? (?:and )?(?={_OPENER}|then)))",
    ),
    (r"^(?:suppose|assume|let|if)(?: that)? (?P<cut>)", rf"(?P<cut>{_HOLD}?,? and (?:that )?)"),
    (
        r"^(?P<cut>(?:if|when|whenever|provided|assuming)(?: that)? )",
        rf"(?P<cut>{_HOLD}? ?,? ?)(?!and|or)(?=\w|§|¶)",
    ),
    (r"(?P<cut>,? and (?:(?:suppose|assume|let) )?(?:that )?)", rf"(?P<cut>{_HOLD})(?= ?[.,])"),
    (r"(?P<cut>,? and (?:suppose|assume)(?: that)? )", r"(?P<cut>)(?= ?\.)"),
    (r"^let (?P<subject>§) be [^,]*?(?P<cut> (?:for which|such that) )", rf"(?P<cut>{_HOLD})(?= ?\.)"),
    (r"^(?P<cut>under )", r"(?P<cut> and )(?=(?:for|with|if|assuming) )"),
    (
        r"(?P<cut>(?:^(?:in|given|with)|(?:, )?\bunder) )",
        rf"(?P<cut>{_HOLD}?,?)(?! (?:and|or|with|for §(?! ?,)|on)\b)",
    ),
    (
        rf"^(?P<cut>(?:let|suppose|assume)(?: that)? (?P<subject>§) {_SATISFY} )",
        rf"(?P<cut>\.|,? and (?={_OPENER}))",
    ),
    (
        rf"^{_OPENER}.*(?P<subject>§)(?!-)[^§]*?(?:§-[^§]*?)*?(?P<cut>,? (?:and |that |which )?{_SATISFY} )",
        r"(?P<cut>)(?=[.,]| and )",
    ),
)
_SUBJECTING = re.compile(rf"§[a-z ]* (?:{_SATISFY}|solves?|follows?|(?:generated|given|defined) by) [a-z ]*$")
_CONCLUDING = re.compile(r"\b(?:then|have|has|moreover|furthermore|hence)\b|;|•")
_QUALIFYING = re.compile(r"\b(?:if|provided|where|when\w*|with|such|assum\w+|suppos\w+|under|let|as long)\b|‡|®")
_SENTENCE = re.compile(r"\s*((?:[^.]|\.(?=\w))+\.?)")


@dataclass
class Context:
    """A result's statement, and all that is assumed besides."""

    statement: Tokens
    proof: Tokens = ()
    assumed: list[Tokens] = field(default_factory=list)
    comments: list[Directive] = field(default_factory=list)  # those that assume
    assumptions: list["_Assumption"] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)  # of what is assumed, which the proof may cite
    quoted: set[int] = field(default_factory=set)  # the lines of the displays that it refers to
    doubts: list[Fault] = field(default_factory=list)
    title: str = ""


@dataclass(frozen=True, eq=False)
class _Assumption:
    names: frozenset[str]  # numbers and tags
    label: str
    tokens: Tokens
    is_item: bool = False
    fault: Fault | None = None


class _Text:
    """Tokens as one lower-case string. Each character knows the tokens that it stands for."""

    def __init__(self, tokens: Tokens, *, hide_maths: bool = True) -> None:
        self.tokens = tokens
        self.spans: list[tuple[int, int]] = []
        self.labels: dict[int, list[str]] = {}
        shown: list[str] = []
        position = 0
        while position < len(tokens):
            text, end = tokens[position].text, position + 1
            if hide_maths and (span := prose.maths_span(tokens, position)):
                character, end = "¶" if span[2] else "§", span[1]
                if span[2] and spelling(span[0]).endswith("."):
                    shown.append(character)
                    self.spans.append((position, end))
                    character, position = ".", end
            elif text in (*REFERENCES, "\\label", "\\footnote"):
                inside, end = argument(tokens, end + (text_at(tokens, end) == "*"))
                character = {"\\label": "", "\\footnote": "‡"}.get(text, "®")
                self.labels[len(shown)] = [name.strip() for name in spelling(inside).split(",")]
            elif tokens[position].is_blank or text in ("~", "\\ ", "\\,"):
                character = "" if shown[-1:] in ([], [" "]) else " "
            else:
                character = "•" if text == "\\item" else "" if text[0] in "\\{}*_" else text.lower()[0]
            if character in (",", ".") and shown[-1:] == [" "]:
                shown.pop()
                position = self.spans.pop()[0]
            if character:
                shown.append(character)
                self.spans.append((position, end))
            position = end
        self.string = "".join(shown)

    def between(self, start: int, end: int) -> range:
        return range(self.spans[start][0], self.spans[end - 1][1]) if start < end else range(0)

    def at(self, index: int) -> Tokens:
        return self.tokens[slice(*self.spans[index])]


class References:
    def __init__(self, layout: Layout) -> None:
        self._assumptions = [each for passage in layout.assumptions for each in _assumptions(passage)]
        self._displays: dict[str, Tokens] = {}
        for tokens in (layout.outside, *(each.statement for each in layout.assumptions)):
            for display in prose.displays_in(tokens):
                if len(labels := prose.labels(display)) == 1 and "\\\\" not in (token.text for token in display):
                    self._displays[labels[0]] = display
        self._earlier: list[tuple[Passage, Context]] = []

    def context(self, passage: Passage, comments: Sequence[Directive]) -> Context:
        """Asked for each result in turn."""
        context = Context(passage.statement, passage.proof, [each.sentence for each in comments], list(comments))
        context.title, searched = passage.title, 0
        for _ in range(MAX_MENTIONS):
            if not (match := _MENTION.search((text := _Text(context.statement)).string, searched)):
                break
            searched = 0 if self._resolve(text, match, context) else match.end()
        context.statement = self._with_displays(context)
        if context.assumptions:
            context.proof = self.without_mentions(context.proof, context)
            context.title = spelling(self.without_mentions(tokenize(passage.title, comments=False), context))
        self._earlier.append((passage, context))
        return context

    def _resolve(self, text: _Text, match: re.Match[str], context: Context) -> bool:
        """Cuts the phrase out, if it governs the whole claim. What is not found leaves the context partial."""
        at = text.at(match.start())[0]
        is_setting = bool(match["previous"] or match["result"])
        other = self._result(text, match) if is_setting else None
        cited = [] if is_setting or match["vague"] else self._cited(text, match)
        is_found = bool(other or cited)
        if not (is_found or is_setting or match["vague"] or re.match(rf"(?:both |the )?{_NOUN}", match[0])):
            return False
        cut = _cut(text, match, cited)
        if cut is None or not is_found:
            message = "cannot tell what this governs" if is_found else "what this refers to was not found"
            cause = "a reference to hypotheses is not resolved"
            context.doubts.append(doubt(f"{message}: {match[0]}".replace("®", "…"), at, cause=cause))
        if cut is None:
            return False
        if other:
            _inherit(context, other, at)
        _assume(context, cited)
        depth = 0
        braces: list[Token] = []  # those of \textbf{(A1)} whose partners stay
        for position in cut:
            token = text.tokens[position]
            depth += (token.text == "{") - (token.text == "}")
            if depth < 0:
                braces, depth = [*braces, token], 0
        braces += [at.spelt("{")] * depth
        context.statement = [*text.tokens[: cut.start], *braces, at.spelt(" "), *text.tokens[cut.stop :]]
        return True

    def _cited(self, text: _Text, match: re.Match[str]) -> list[_Assumption]:
        """None of them, unless every one is found."""
        found: list[_Assumption] = []
        listed = re.sub(rf"\b(?:both|the|and|{_NOUN})\b", lambda word: " " * len(word[0]), match[0])
        for each in re.finditer(rf"(?P<to>{_TO})?\s*\(?(?P<name>®|[\w.]+(?:(?<=[a-z])-\d+)?)\)?", listed):
            is_label = each["name"] == "®"
            for name in text.labels[match.start() + each.start("name")] if is_label else [_bare(each["name"])]:
                named = [one for one in self._assumptions if (name == one.label if is_label else name in one.names)]
                if len(named) != 1:
                    return []
                if each["to"] and found:
                    level = [one for one in self._assumptions if one.is_item == named[0].is_item]
                    if found[-1] not in level or level.index(found[-1]) > level.index(named[0]):
                        return []
                    named = level[level.index(found[-1]) + 1 : level.index(named[0]) + 1]
                found += named
        return found

    def _result(self, text: _Text, match: re.Match[str]) -> Context | None:
        if match["previous"]:
            found = [each for passage, each in self._earlier if passage.kind == KINDS[match["previous"]]][-1:]
        elif "®" in match["result"]:
            labels = text.labels[text.string.index("®", match.start("result"))]
            found = [each for passage, each in self._earlier if [passage.label] == labels]
        else:
            wanted = KINDS.get(match["kind"] or ""), match["result"].strip("()")
            found = [each for one, each in self._earlier if (one.kind, (one.number or one.printed).lower()) == wanted]
        return found[0] if len(found) == 1 else None

    def _with_displays(self, context: Context) -> Tokens:
        text, tokens = _Text(context.statement), list(context.statement)
        for match in reversed(list(re.finditer(r"(?:\b(?:equation|eq\.) )?(?:\(®\)|®)", text.string))):
            labels = text.labels[text.string.index("®", match.start())]
            if (
                len(labels) == 1
                and (display := self._displays.get(labels[0]))
                and (span := prose.maths_span(display, 0))
                and not _is_of_another(text, match.start(), display)
            ):
                cut = text.between(*match.span())
                formula = [token for token in span[0] if token.text != "&"]
                label = next(at for at, token in enumerate(formula) if token.text == "\\label")
                formula[label : argument(formula, label + 1)[1]] = []
                while formula and (formula[-1].is_blank or formula[-1].text in ".,;"):
                    formula.pop()
                at = tokens[cut.start]
                moved = [token._replace(line=at.line, column=at.column) for token in formula]
                tokens[cut.start : cut.stop] = [at.spelt("\\("), *moved, at.spelt("\\)")]
                context.labels += labels
                context.quoted.update(token.line for token in display)
        return tokens

    def without_mentions(self, written: Tokens, context: Context) -> Tokens:
        """In a proof or title, an assumption that is in force is just one of the hypotheses."""
        text, tokens = _Text(written, hide_maths=False), list(written)
        for match in reversed(list(re.finditer(rf"{_NOUN} ?{_NAME}(?:(?:,? and |{_TO}){_NAME})*", text.string))):
            cited, cut = self._cited(text, match), text.between(*match.span())
            braces = [token.text for token in tokens[cut.start : cut.stop] if token.text in ("{", "}")]
            if cited and set(cited) <= set(context.assumptions) and 2 * braces.count("{") == len(braces):
                tokens[cut.start : cut.stop] = map(tokens[cut.start].spelt, "hypothesis")
        return tokens


def _cut(text: _Text, match: re.Match[str], cited: Sequence[_Assumption]) -> range | None:
    """The tokens of the phrase round a mention, if it governs every conclusion."""
    *earlier, current = _SENTENCE.finditer(text.string[: match.start()] + "?")
    if not all(_is_hypothesis(each[1]) for each in earlier):
        return None
    before, after = current[1][:-1], text.string[match.end() :]
    is_last_word = not after.strip(" .") and len(re.findall("[§¶]", before)) == 1
    claims = _CONCLUDING.search(before.removeprefix("then")) or (
        re.search("[§¶]", before) and not _is_hypothesis(before)
    )
    if (claims and not is_last_word) or len(before) > MAX_LEAD:
        return None
    for opening, closing in _PHRASES:
        if (left := re.search(opening + "$", before)) and (right := re.match(closing, after)):
            if claims and "under" not in left["cut"]:
                continue
            if "subject" in left.groupdict():
                formula = text.at(current.start(1) + left.start("subject"))
                is_named = all(_subjects(formula) <= _maths_texts(each.tokens) for each in cited)
                says_more = left.start("cut") < left.start("subject") and any(
                    each.text in RELATIONS for each in formula
                )
                if not cited or not is_named or says_more:
                    continue
            return text.between(current.start(1) + left.start("cut"), match.end() + right.end("cut"))
    return None


def _subjects(formula: Tokens) -> set[str]:
    """The first letter of each thing that it lists, as the f and g of "f, g : H → ℝ"."""
    found: set[str] = set()
    depth, is_due = 0, True
    for token in formula:
        if not depth and found and (token.text in RELATIONS or token.text in (":", "\\colon")):
            break
        depth += (token.text in ("{", "(")) - (token.text in ("}", ")"))
        is_due |= token.text == "," and not depth
        if is_due and (token.text.isalpha() or token.text in LETTERS):
            found.add(token.text)
            is_due = False
    return found


def _is_of_another(text: _Text, position: int, display: Tokens) -> bool:
    """As in "Let y satisfy (1)", where (1) is written for x."""
    lead = _SUBJECTING.search(text.string, max(0, position - MAX_LEAD), position)
    return lead is not None and not _subjects(text.at(lead.start())) <= {token.text for token in display}


def _maths_texts(tokens: Tokens) -> set[str]:
    return {token.text for item in prose.items(tokens) if isinstance(item, prose.Maths) for token in item.tokens}


def _is_hypothesis(sentence: str) -> bool:
    return sentence in ("", ".") or bool(
        re.match(_OPENER, sentence) and not re.search(r"\b(then|we have)\b|;", sentence)
    )


def _assume(context: Context, cited: Sequence[_Assumption]) -> None:
    for each in cited:
        if each not in context.assumptions:
            context.assumptions.append(each)
            context.assumed.append(each.tokens)
            context.labels += [each.label, *prose.labels(each.tokens)]
            context.doubts += filter(None, [each.fault])


def _inherit(context: Context, other: Context, at: Token) -> None:
    """The sentences before the other result's conclusion, and all that it assumes besides."""
    text = _Text(other.statement)
    conclusion = next((each for each in _SENTENCE.finditer(text.string) if not _is_hypothesis(each[1])), None)
    start = conclusion.start(1) if conclusion else 0
    rest = text.string[start:]
    if not rest.startswith("then") or _QUALIFYING.search(rest) or re.search(r"\bfor\b", rest) or other.doubts:
        message = "the result that this refers to may have more hypotheses, which are not apart from its conclusion"
        context.doubts.append(doubt(message, at))
    _assume(context, other.assumptions)
    own = [other.statement[: text.spans[start][0]]] if start else []
    context.assumed += [each for each in (*other.assumed, *own) if each not in context.assumed]
    context.comments += [each for each in other.comments if each not in context.comments]
    context.labels += other.labels
    context.quoted |= other.quoted


def _bare(name: str) -> str:
    return re.sub(r"(?<=[a-z])[.-]", "", re.sub(r"\\[A-Za-z]+|[\s(){}$*]", "", name).lower().strip(".:"))


def _assumptions(passage: Passage) -> Iterator[_Assumption]:
    """The whole of it, and each item that has a label or a tag, with the text that leads to the list."""
    tokens = passage.statement
    tag = re.match(r"\(?([A-Z]\.?\d+)\b", passage.title)
    number = _bare(passage.number or passage.printed)
    names = {number, _bare(tag[1]) if tag else "", number[1:] if re.fullmatch(r"a\d+", number) else ""} - {""}
    yield _Assumption(frozenset(names), passage.label, tokens, fault=passage.fault)
    texts = [token.text for token in tokens]
    marks = [at for at, text in enumerate(texts) if text == "\\item"]
    if not marks or "\\begin" not in texts[: marks[0]] or "\\end" not in texts[marks[-1] :]:
        return
    opening = max(at for at in range(marks[0]) if texts[at] == "\\begin")
    closing = max(at for at, text in enumerate(texts) if text == "\\end")
    is_flat = sum(texts[at : at + 3] in (["\\begin", "{", "i"], ["\\begin", "{", "d"]) for at in range(len(texts))) <= 1
    is_flat &= spelling(tokens).count("\\begin{enumerate}") <= 1 and not spelling(tokens[closing:]).split("}", 1)[-1]
    style = re.search(r"([A-Z])\.?(?:\\arabic|1)", spelling(tokens[opening : marks[0]]))
    lead = tokens[:opening] if _maths_texts(tokens[:opening]) else []
    for count, (start, end) in enumerate(zip(marks, [*marks[1:], closing], strict=True) if is_flat else (), 1):
        written, first = option(tokens, start + 1)
        name = _bare(spelling(written) or (f"{style[1]}{count}" if style else ""))
        body = tokens[first:end]
        names = {name} if re.fullmatch(r"[a-z]\d+", name) else set()
        yield _Assumption(frozenset(names), "".join(prose.labels(body)[:1]), [*lead, *body], True, passage.fault)
