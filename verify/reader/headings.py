"""The names of results and of other blocks, as data, and the environments that a LaTeX document declares."""

import re
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass, field

RESULT_KINDS = ("lemma", "proposition", "theorem", "corollary", "claim", "fact", "exercise")
ASSUMPTION, PROOF = "assumption", "proof"
OTHER_BLOCKS = ("remark", "example", "definition", "note", "notation", "algorithm", "solution")

_OTHER_NAMES = {
    "lemma": "lemme lema lemat hilfssatz лемма",
    "proposition": "proposicion proposizione proposicao propositie предложение",
    "theorem": "satz theoreme teorema stelling twierdzenie теорема",
    "corollary": "korollar folgerung corollaire corolario corollario gevolg следствие",
    "claim": "behauptung",
    "exercise": "aufgabe ubung exercice ejercicio esercizio",
    ASSUMPTION: "assumptions hypothesis hypothese annahme voraussetzung condition",
    PROOF: "beweis preuve demonstration demostracion dimostrazione доказательство",
}
KINDS = {kind: kind for kind in (*RESULT_KINDS, ASSUMPTION, PROOF)} | {
    name: kind for kind, names in _OTHER_NAMES.items() for name in names.split()
}
SHORT_KINDS = {"lem": "lemma", "prop": "proposition", "prp": "proposition", "thm": "theorem", "thrm": "theorem"}
SHORT_KINDS |= {"cor": "corollary", "exr": "exercise", "pf": PROOF}
SHORT_KINDS |= dict.fromkeys(["asm", "ass", "assum", "assump"], ASSUMPTION)
SECTIONS = {"\\part": 0, "\\chapter": 1, "\\section": 2, "\\subsection": 3, "\\subsubsection": 4, "\\paragraph": 5}

RELATION_IN_TITLE = re.compile(r"[<>=≤≥≠∈]|\\(?:[lg]eq?(?:slant)?|neq?|in)(?![A-Za-z])")


def kind_named(heading: str) -> str:
    """The kind that a heading such as "Main Theorem", "Théorème" or "\\lemmaname" names, or ""."""
    bare = unicodedata.normalize("NFKD", re.sub(r"\\(\w+)name|\\[`'^\"]", r"\1", heading).lower())
    words = re.findall(r"\w+", "".join(each for each in bare if not unicodedata.combining(each) and each not in "{}"))
    return next((KINDS[word] for word in words if word in KINDS), "")


@dataclass(frozen=True)
class Wrapper:
    heading: str
    counter: str = ""  # none if it is not numbered
    within: str = ""  # the counter that resets it
    arguments: int = 0  # a title, and then a label, in braces
    prefix: str = ""  # of that label


@dataclass
class Wrappers:
    declared: dict[str, Wrapper] = field(default_factory=dict)
    _counts: Counter[str] = field(default_factory=Counter)
    _running: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))  # by what resets them
    is_renumbered: bool = False  # the document sets or formats counters itself

    def kind(self, name: str) -> str:
        usual = KINDS.get(name.lower().rstrip("*")) or SHORT_KINDS.get(name.lower().rstrip("*"), "")
        if (wrapper := self.declared.get(name)) is None:
            return usual
        is_known = "\\" not in wrapper.heading and name.lower() not in RESULT_KINDS
        return kind_named(wrapper.heading) or ("" if is_known else usual)

    def step(self, name: str) -> str:
        """Counts an environment or a section, and gives the number that is printed, or "" if that is not known."""
        wrapper = self.declared.get(name)
        counter = wrapper.counter if wrapper else name
        self._counts[counter] += 1
        for resetting in (counter, *(["section"] if counter == "chapter" else [])):
            for other in self._running.pop(resetting, ()):
                self._counts[other] = 0
        within = self.declared[counter].within if counter in self.declared else ""
        if within:
            self._running[within].add(counter)
        if self.is_renumbered or not counter or name.endswith("*"):
            return ""
        if within == "chapter" or (within == "section" and not self._counts["chapter"]):
            return f"{self._counts[within]}.{self._counts[counter]}"
        return "" if within else str(self._counts[counter])
