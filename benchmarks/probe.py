"""Measures `verify probe`: Proposition 22, the PL bracket, mutants of the library, and repairs of false claims.

python benchmarks/probe.py [examples] [mutants] [repairs] [--documents FOLDER] [--every N] [--list]
"""

import argparse
from collections import Counter
from pathlib import Path

import verify
from verify.engine import library
from verify.probing import ProbeReport
from verify.results import Verdict

PARTS = ("examples", "mutants", "repairs")


def examples() -> None:
    report = verify.probe("prop22", ask=["hypotheses", "sharpness"])
    for each in report[0].hypotheses:
        print(f"prop22, {each.hypothesis}: {each.need}")
    for sharpness in report[0].sharpness:
        print(f"prop22, ratio: {sharpness.ratio} sampled, above {sharpness.certified} certified")
    _finish(report)

    x = verify.real("x")
    lemma = verify.Lemma("pl")
    f = lemma.define("f", verify.function(x, x**2 + 3 * verify.sin(x) ** 2))
    lemma.claim(verify.PL(f, verify.Rational(1, 32)))
    report = verify.probe(lemma, constant="1/32")
    if bracket := report[0].bracket:
        proved, refuted = (end and float(end.value) for end in (bracket.proved, bracket.refuted))
        print(f"PL constant of x² + 3 sin² x, starting from 1/32: proved at {proved}, refuted at {refuted}")
    _finish(report)


def mutants(every: int, each: int, is_listed: bool) -> None:
    ids = [lemma.id for lemma in library() if not lemma.erratum][::every]
    report = verify.probe(*ids, ask="mutants", mutants=each)
    found = [(probe.result.id, mutant) for probe in report for mutant in probe.mutants]
    counts = Counter(mutant.outcome.verdict for _, mutant in found)
    for id, mutant in found if is_listed else ():
        if mutant.outcome.verdict is Verdict.UNDECIDED:
            print(f"  {id}, {mutant.target}: {mutant.after} instead of {mutant.before}: {mutant.outcome.reason}")
    decided = 1 - counts[Verdict.UNDECIDED] / len(found)
    print(f"{len(found)} mutants of {len(ids)} results: {', '.join(f'{n} {name}' for name, n in counts.most_common())}")
    print(f"decided: {decided:.1%}")
    _finish(report)


def repairs(folder: Path, every: int, is_listed: bool) -> None:
    """Only the results with a refuted claim are probed."""
    files = sorted(path for path in folder.rglob("*") if path.suffix in (".tex", ".md"))[::every]
    false = [f"{each.file}:{each.id}" for each in verify.check([*files]) if each.verdict is Verdict.REFUTED]
    if not false:
        print("no claim is refuted")
        return
    report = verify.probe(*false, ask="repairs")
    found = [(probe.result.file, each) for probe in report for each in probe.repairs]
    for file, each in found if is_listed else ():
        print(f"  {file}, {each.target}: {' | '.join(repair.after for repair in each.found) or 'none'}")
    claims = [each for _, each in found if each.target == "the claim"]
    steps = [each for _, each in found if each.target != "the claim"]
    print(f"refuted claims with a proved repair: {sum(bool(each.found) for each in claims)} of {len(false)}")
    print(f"their refuted steps with a proved repair: {sum(bool(each.found) for each in steps)} of {len(steps)}")
    _finish(report)


def _finish(report: ProbeReport) -> None:
    errors = [f"{probe.result.id}: {error}" for probe in report for error in probe.errors]
    print(*errors, *report.problems, f"{len(errors)} internal errors, {report.seconds:.0f} s\n", sep="\n", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; by default all")
    parser.add_argument("--documents", type=Path, help="a folder of documents with false claims, for the repairs")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take only every Nth result or file")
    parser.add_argument("--mutants", type=int, default=3, metavar="N", help="for each result")
    parser.add_argument("--list", action="store_true", help="print the undecided mutants, and the repairs")
    arguments = parser.parse_args()
    parts = arguments.parts or [part for part in PARTS if part != "repairs" or arguments.documents]
    if not set(parts) <= set(PARTS) or ("repairs" in parts and not arguments.documents):
        parser.error(f"the parts are {', '.join(PARTS)}, and repairs needs --documents")
    if "examples" in parts:
        examples()
    if "mutants" in parts:
        mutants(arguments.every, arguments.mutants, arguments.list)
    if "repairs" in parts:
        repairs(arguments.documents, arguments.every, arguments.list)


if __name__ == "__main__":
    main()
