"""Each counterexample's script, under a file name of its own."""

import re
from collections import Counter

from verify.results import Report

LONGEST_ID = 80


def to_scripts(report: Report) -> dict[str, str]:
    """Every name has a hyphen, so that no script can shadow a module that another imports."""
    scripts: dict[str, str] = {}
    repeats = Counter[str]()
    for result in report:
        stem = "-".join(re.findall("[a-z0-9]+", result.id.lower()))[:LONGEST_ID] or "result"
        places = [f"step-{number}" for number in range(1, len(result.steps) + 1)]
        places += [*(f"part-{number}" for number in range(1, len(result.parts) + 1)), "claim"]
        for place, outcome in zip(places, result.outcomes, strict=True):
            if outcome.counterexample and outcome.counterexample.script:
                name = first = f"{stem}-{place}.py"
                while name in scripts:
                    repeats[first] += 1
                    name = f"{stem}-{place}-{repeats[first] + 1}.py"
                scripts[name] = outcome.counterexample.script
    return scripts
