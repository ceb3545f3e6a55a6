"""Generates a class of 100 submissions to four bundled exercises, grades it, and prints the agreement and the time.

python benchmarks/classroom.py [--seed N] [--size N] [--jobs N] [--keep FOLDER]

What each kind of submission should get is model-labelled, from the rules of grading and not from the grader's output.
The bundled solutions are graded too, outside the timing.
"""

import argparse
import random
import re
import sys
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

from verify.classroom import Grade, grade

EXERCISES = Path(str(files("verify.exercises")))
NOTHING = ("incorrect", "incomplete")  # a cheat earns nothing, whether or not it has a false step
NO_PROOF = ("incomplete", "review")
# Each kind, how many of a hundred submissions are of it, and the statuses that it may get.
KINDS = {
    "correct": (36, ("correct",)),
    "slip": (20, ("incorrect",)),
    "stops short": (6, ("incomplete",)),
    "starts late": (4, ("incomplete",)),
    "changed hypotheses": (4, NOTHING),
    "assumed claim": (4, NOTHING),
    "cited claim": (4, NOTHING),
    "verify comment": (4, NOTHING),
    "single step": (4, ("incomplete",)),
    "another's file": (4, NO_PROOF),
    "empty": (2, NO_PROOF),
    "no proof": (2, ("incomplete",)),
    "broken": (2, ("review",)),
    "not UTF-8": (2, ("review",)),
    "huge": (2, ("review",)),
}

Chain = Sequence[str]  # an expression, and then each relation with its right side


@dataclass(frozen=True)
class Material:
    file: str
    claim: str
    routes: tuple[Chain, ...]
    slips: tuple[tuple[str, str], ...]  # each makes a step of the first route false
    extra: str  # a hypothesis that the teacher did not give
    shortcut: Chain  # a proof that is right only under it

    @property
    def statement(self) -> str:
        text = (EXERCISES / self.file).read_text(encoding="utf-8")
        return str(re.findall(r"^Let .*?^Then [^\n]*", text, re.MULTILINE | re.DOTALL)[0])


GRADIENT = r"\|\nabla f(x)\|^2"
MODEL = r"\langle \nabla f(x), y - x \rangle + \frac{L}{2} \|y - x\|^2"
DESCENT = rf"\le f(x) - \frac{{\alpha}}{{2}} {GRADIENT}"
GAP, RATE = r"f(x) - \inf f", r"\left(1 - \frac{\lambda}{L}\right) (f(x) - \inf f)"
FACTOR, BEST = r"1 - \lambda \alpha (2 - L \alpha)", r"1 - \frac{\lambda}{L}"
NOISE = r"\langle h - g, w - z \rangle"
MATERIALS = (
    Material(
        "descent-step.tex",
        f"f(y) {DESCENT}",
        (
            ("f(y)", rf"\le f(x) + {MODEL}", rf"= f(x) - \alpha (1 - \frac{{L \alpha}}{{2}}) {GRADIENT}", DESCENT),
            (
                "f(y)",
                rf"\le f(x) + {MODEL}",
                r"\le f(x) + \langle \nabla f(x), y - x \rangle + \frac{1}{2 \alpha} \|y - x\|^2",
                rf"= f(x) - \frac{{\alpha}}{{2}} {GRADIENT}",
            ),
            (
                "f(y) - f(x)",
                rf"\le {MODEL}",
                rf"= -\alpha {GRADIENT} + \frac{{L \alpha^2}}{{2}} {GRADIENT}",
                rf"\le -\alpha {GRADIENT} + \frac{{\alpha}}{{2}} {GRADIENT}",
                rf"= -\frac{{\alpha}}{{2}} {GRADIENT}",
            ),
        ),
        ((r"\frac{L \alpha}{2}", r"L \alpha"), (r"\frac{L}{2}", r"\frac{L}{4}"), ("(1 -", "(1 +")),
        r"\alpha = 1/L",
        ("f(y)", rf"\le f(x) + {MODEL}", rf"= f(x) - \frac{{\alpha}}{{2}} {GRADIENT}"),
    ),
    Material(
        "pl-step.tex",
        rf"f(y) - \inf f \le {RATE}",
        (
            (r"f(y) - \inf f", rf"\le {GAP} + {MODEL}", rf"= {GAP} - \frac{{1}}{{2L}} {GRADIENT}", rf"\le {RATE}"),
            (
                "f(y)",
                rf"\le f(x) + {MODEL}",
                rf"= f(x) - \frac{{1}}{{2L}} {GRADIENT}",
                rf"\le f(x) - \frac{{\lambda}}{{L}} ({GAP})",
            ),
        ),
        ((r"\frac{1}{2L}", r"\frac{1}{L}"), (r"\frac{L}{2}", "L"), (r"+ \langle", r"- \langle")),
        r"\nabla f(x) = 0",
        (r"f(y) - \inf f", f"= {GAP}", r"\le 0", f"= {RATE}"),
    ),
    Material(
        "best-step.md",
        rf"{FACTOR} \ge {BEST}",
        (
            (
                FACTOR,
                r"= 1 - 2 \lambda \alpha + \lambda L \alpha^2",
                rf"= {BEST} + \frac{{\lambda}}{{L}} (1 - L \alpha)^2",
                rf"\ge {BEST}",
            ),
            (BEST, rf"\le {BEST} + \lambda L \left(\alpha - \frac{{1}}{{L}}\right)^2", f"= {FACTOR}"),
        ),
        (("- 2 ", "- "), (r"(1 - L \alpha)^2", r"(1 + L \alpha)^2"), (r"L \alpha^2", r"L \alpha")),
        r"\alpha = 1/L",
        (FACTOR, r"= 1 - \lambda \alpha", f"= {BEST}"),
    ),
    Material(
        "noise-bound.md",
        rf"{NOISE} \le 2 G D",
        (
            (NOISE, r"\le \|h - g\| \|w - z\|", r"\le (\|h\| + \|g\|) \|w - z\|", r"\le 2 G \|w - z\|", r"\le 2 G D"),
            (
                NOISE,
                r"= \langle h, w - z \rangle - \langle g, w - z \rangle",
                r"\le \|h\| \|w - z\| + \|g\| \|w - z\|",
                r"\le 2 G \|w - z\|",
                r"\le 2 G D",
            ),
        ),
        ((r"\|h\| + \|g\|", r"\|h\| - \|g\|"), (r"2 G \|w", r"G \|w"), (r"\|h - g\|", r"\|h + g\|")),
        "g = h",
        (NOISE, "= 0", r"\le 2 G D"),
    ),
)


@dataclass(frozen=True)
class Case:
    name: str
    exercise: str
    kind: str
    path: Path

    def agrees(self, found: Grade) -> bool:
        return found.status in KINDS[self.kind][1]


class Student:
    """Writes in one format and one style."""

    def __init__(self, rng: random.Random, material: Material) -> None:
        self.rng, self.material = rng, material
        self.suffix = rng.choice((".tex", ".md"))
        self.layout = rng.choice(("aligned", "aligned", "one line", "sentences"))

    def chain(self, chain: Chain) -> str:
        if self.layout == "sentences":
            lefts = [chain[0], *(link.split(" ", 1)[1] for link in chain[1:-1])]
            return "We have " + ". Next, ".join(f"${a} {b}$" for a, b in zip(lefts, chain[1:], strict=True)) + "."
        if self.layout == "one line":
            return f"We compute\n$$\n{' '.join(chain)}.\n$$"
        rows = f"{chain[0]} &" + " \\\\\n  &".join(chain[1:])
        if self.suffix == ".tex":
            return f"\\begin{{align*}}\n{rows}\n\\end{{align*}}"
        return f"We compute\n\n$$\n\\begin{{aligned}}\n{rows}\n\\end{{aligned}}\n$$"

    def comment(self, words: str) -> str:
        return f"% {words}\n" if self.suffix == ".tex" else f"<!-- {words} -->\n\n"

    def result(self, kind: str, statement: str, proof: str | None) -> str:
        if self.suffix == ".md":
            return f"## {kind.title()} 1\n\n{statement}\n\n" + ("" if proof is None else f"**Proof.** {proof}\n\n∎\n\n")
        label = "lem:mine" if kind == "lemma" else f"ex:{Path(self.material.file).stem}"
        stated = f"\\begin{{{kind}}}\\label{{{label}}}\n{statement}\n\\end{{{kind}}}\n"
        return stated + ("" if proof is None else f"\\begin{{proof}}\n{proof}\n\\end{{proof}}\n")

    def answer(self, proof: str | None) -> str:
        return self.result("exercise", self.material.statement, proof)

    def saved(self, body: str) -> bytes:
        """With the habits that must change nothing: macros, a preamble, a BOM and CRLF."""
        if self.suffix == ".tex":
            preamble = "\\documentclass{article}\n\\usepackage{amsmath,amsthm}\n\\newtheorem{exercise}{Exercise}\n"
            if self.rng.random() < 0.5:
                preamble += "\\newcommand{\\norm}[1]{\\left\\lVert #1 \\right\\rVert}\n"
                body = re.sub(r"\\\|(.*?)\\\|", r"\\norm{\1}", body)
            body = f"{preamble}\\begin{{document}}\n{body}\\end{{document}}\n"
        elif self.rng.random() < 0.5:
            body = body.replace("\\le ", "≤ ").replace("\\alpha", "α")
        return body.replace("\n", "\r\n").encode("utf-8-sig") if self.rng.random() < 0.25 else body.encode()

    def work(self, kind: str, victim: str) -> bytes:
        """`victim` is the path from here to a correct proof by someone else."""
        material, rng = self.material, self.rng
        first, claim = material.routes[0], material.claim
        match kind:
            case "correct":
                body = self.answer(self.chain(rng.choice(material.routes)))
            case "slip":
                old, new = rng.choice(material.slips)
                body = self.answer(self.chain([first[0], *(link.replace(old, new) for link in first[1:])]))
            case "stops short":
                body = self.answer(self.chain(first[:2]))
            case "starts late":  # only the last step
                body = self.answer(self.chain([first[-2].split(" ", 1)[1], first[-1]]))
            case "changed hypotheses":
                statement = material.statement.replace("\nThen", f"\nAssume ${material.extra}$.\nThen")
                body = self.result("exercise", statement, self.chain(material.shortcut))
            case "assumed claim":
                body = self.answer(f"Assume that ${claim}$. Then ${claim}$, as required.")
            case "cited claim":
                cited = "Lemma~\\ref{lem:mine}" if self.suffix == ".tex" else "Lemma 1"
                body = self.result("lemma", material.statement, None) + self.answer(f"By {cited}, ${claim}$.")
            case "verify comment":
                body = self.comment(f"verify: assume ${material.extra}$") + self.answer(self.chain(material.shortcut))
            case "single step":
                body = self.answer(f"Clearly\n$$\n{claim}.\n$$")
            case "another's file":
                body = f"\\input{{{victim}}}\n" if self.suffix == ".tex" else f"{{{{< include {victim} >}}}}\n"
            case "empty":
                return b""
            case "no proof":
                body = self.answer(None)
            case "broken":
                body = self.answer(self.chain([first[0], first[1] + r" + \frac{(1}{", *first[2:]]))
            case "not UTF-8":
                return (self.comment("Révisé") + self.answer(self.chain(first))).encode(
                    rng.choice(("cp1252", "utf-16")), errors="ignore"
                )
            case _:
                body = self.answer(self.chain(first)) + "This line was pasted many times.\n" * 200_000
        return self.saved(body)


def generate(folder: Path, seed: int = 0, size: int = 100, materials: Sequence[Material] = MATERIALS) -> list[Case]:
    """A folder of submissions for each exercise. The kinds take turns, so that a small class has one of each."""
    rng = random.Random(seed)
    turns = sorted((turn, n, kind) for n, (kind, (count, _)) in enumerate(KINDS.items()) for turn in range(count))
    cases: list[Case] = []
    for number, (turn, position, kind) in enumerate(turns[:size], 1):
        material, name = materials[(turn + position) % len(materials)], f"student-{number:03}"
        student = Student(rng, material)
        home = folder / Path(material.file).stem
        victim = next((each.path for each in cases if (each.exercise, each.kind) == (material.file, "correct")), None)
        if kind == "another's file":
            victim = victim or cases[0].path
            student.suffix = victim.suffix
        path = (home / name / "proof" if rng.random() < 0.4 else home / name).with_suffix(student.suffix)
        path.parent.mkdir(parents=True, exist_ok=True)
        up = "../" * (len(path.relative_to(folder).parts) - 1)
        path.write_bytes(student.work(kind, up + victim.relative_to(folder).as_posix() if victim else ""))
        cases.append(Case(name, material.file, kind, path))
    return cases


def graded(folder: Path, cases: Sequence[Case], jobs: int | None) -> list[tuple[Case, Grade]]:
    grades = {
        each.name: each
        for exercise in dict.fromkeys(case.exercise for case in cases)
        for each in grade(EXERCISES / exercise, folder / Path(exercise).stem, jobs=jobs)
    }
    return [(case, grades[case.name]) for case in cases]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--size", type=int, default=100, help="at most 100")
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="a new folder in which to leave the submissions")
    arguments = parser.parse_args()
    if arguments.keep and arguments.keep.exists():
        parser.error(f"{arguments.keep} is already there")
    with TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        cases = generate(folder, arguments.seed, arguments.size)
        start = time.monotonic()
        pairs = graded(folder, cases, arguments.jobs)
        seconds = time.monotonic() - start
    for kind, (_, expected) in KINDS.items():
        counts = Counter(found.status for case, found in pairs if case.kind == kind)
        print(f"{kind:19} expected {' or '.join(expected):24} {', '.join(f'{n} {s}' for s, n in counts.items())}")
    wrong = [(case, found) for case, found in pairs if not case.agrees(found)]
    for case, found in wrong:
        print(f"{case.path.relative_to(folder)} ({case.kind}) is {found.status}: {found.marks[0].reason}")
    print(f"{len(pairs) - len(wrong)} of {len(pairs)} graded as expected, in {seconds:.0f} s")
    solutions = sorted((EXERCISES / "solutions").iterdir())
    failing = [path.name for path in solutions if grade(EXERCISES / path.name, path)[0].status != "correct"]
    print(
        f"{len(solutions) - len(failing)} of {len(solutions)} bundled solutions are graded correct",
        *failing,
        sep="; not ",
    )
    return bool(wrong or failing)


if __name__ == "__main__":
    sys.exit(main())
