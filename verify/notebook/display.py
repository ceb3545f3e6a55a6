"""What is displayed, as a fragment of HTML. It has no script, loads nothing, and its styles reach only itself."""

import re
from functools import cache
from importlib import import_module
from importlib.resources import files

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from verify.notebook import plain
from verify.printing.shapes import formula
from verify.probing.as_text import exact
from verify.probing.findings import Probe, ProbeReport
from verify.report import evidence, summary
from verify.report.as_html import MARKS, STATUS_MARKS
from verify.report.mathml import mathml
from verify.report.page import counted, inert
from verify.report.typeset import links, typeset
from verify.results import Counterexample, Outcome, Problem, Report, Result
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
    environment = Environment(
        loader=ChoiceLoader([PackageLoader("verify.notebook"), PackageLoader("verify.report")]),
        autoescape=True,
        finalize=lambda value: value if isinstance(value, Markup) else inert(str(value)),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(typeset=typeset, mathml=mathml, links=links, exact=exact)
    environment.tests["problem"] = lambda part: isinstance(part, Problem)
    environment.globals.update(
        counted=counted,
        evidence=evidence,
        plain=plain,
        summary=summary,
        plots=lambda: import_module("verify.report.plots"),  # only a counterexample waits for Matplotlib
        MARKS=MARKS,
        STATUS_MARKS=STATUS_MARKS,
    )
    return environment
