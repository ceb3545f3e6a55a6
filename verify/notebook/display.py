"""What is displayed, as a fragment of HTML. It has no script, loads nothing, and its styles reach only itself."""

import re
from functools import cache
from importlib.resources import files

from jinja2 import Environment

from verify.notebook import plain
from verify.printing.shapes import formula
from verify.probing.as_text import exact
from verify.probing.findings import Probe, ProbeReport
from verify.report.templating import templates
from verify.results import Counterexample, Outcome, Report, Result
from verify.symbolic.lemma import Chain, Lemma
from verify.symbolic.value import Value

SCOPE = ".verify-output.verify-output"  # twice, to outweigh the notebook's own rules for tables and lists
CLASSES = "verify-output tex2jax_ignore mathjax_ignore"  # MathJax would typeset a $…$ that is quoted from the input
_PAGE_RULE = re.compile(r"(?::root|\bbody|\bhtml) \{[^{}]*\}")  # of a whole page, which a fragment is not
_MACROS = {
    Report: "report",
    Result: "result",
    Outcome: "outcome",
    Counterexample: "counterexample",
    Probe: "probe",
    ProbeReport: "probes",
}


def to_html(value: object) -> str:
    """Of any type in `SHOWN`."""
    if isinstance(value, Value):
        macro, value = "formula", formula(value.term)
    elif isinstance(value, Lemma | Chain):
        macro, value = "lemma", plain.as_written(value)
    else:
        macro = next((name for kind, name in _MACROS.items() if isinstance(value, kind)), "analysis")
    body = getattr(_environment().get_template("notebook.html").module, macro)(value)
    return f'<div class="{CLASSES}"><style>{_styles()}</style>{body}</div>'


@cache
def _styles() -> str:
    """The report's rules, nested in the scope, between a reset and what a notebook needs otherwise."""
    reset, report, own = (
        (files(package) / "templates" / name).read_text(encoding="utf-8")
        for package, name in [
            ("verify.notebook", "reset.css"),
            ("verify.report", "report.css"),
            ("verify.notebook", "notebook.css"),
        ]
    )
    return f"{SCOPE} {{\n{reset}{_PAGE_RULE.sub('', report)}{own}}}"


@cache
def _environment() -> Environment:
    environment = templates("verify.notebook")
    environment.filters.update(exact=exact)
    environment.globals.update(plain=plain)
    return environment
