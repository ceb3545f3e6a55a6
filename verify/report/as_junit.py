"""The JUnit report: a suite for each file and a case for each result. It fails exactly when the run does."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from verify.report.detail import write_faults
from verify.report.evidence import erratum, faults
from verify.report.page import inert, plain_text
from verify.report.summary import errors, notes_on
from verify.results import Report, Result, Status

OWN_SUITE = "verify"  # for what belongs to no file
COUNTS = {"failures": "failure", "errors": "error", "skipped": "skipped"}


def to_junit(report: Report, *, only_refuted_fails: bool) -> str:
    cases = [_case(result, only_refuted_fails) for result in report]
    for number, message in enumerate(errors(report), 1):
        case = Element("testcase", classname=OWN_SUITE, name=f"error {number}", time="0")
        SubElement(case, "error", message=inert(message)).text = inert(message)
        cases.append(case)
    root = Element("testsuites", name=OWN_SUITE, time=f"{report.seconds:.3f}")
    for name in dict.fromkeys(case.attrib["classname"] for case in cases):
        suite = SubElement(root, "testsuite", name=name)
        suite.extend([case for case in cases if case.attrib["classname"] == name])
        suite.set("time", f"{sum(float(case.attrib['time']) for case in suite):.3f}")
    for group in root, *root:
        for attribute, tag in ({"tests": "testcase"} | COUNTS).items():
            group.set(attribute, str(len(group.findall(f".//{tag}"))))
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _case(result: Result, only_refuted_fails: bool) -> Element:
    file = inert(result.file or OWN_SUITE)
    case = Element("testcase", classname=file, name=inert(result.id), time=f"{result.seconds:.3f}")
    if result.file and result.line:
        case.attrib.update(file=file, line=str(result.line))
    if not result.ok:
        causes = [f"{name} is {outcome.verdict}" for name, outcome in faults(result)]
        if fate := erratum(result):
            causes.append(fate.words)
        fault = SubElement(case, _tag(result, only_refuted_fails), message="; ".join(causes))
        fault.text = plain_text(lambda page: write_faults(page, result))
    if notes := notes_on(result, result.id):
        SubElement(case, "system-out").text = "\n".join(map(inert, notes))
    return case


def _tag(result: Result, only_refuted_fails: bool) -> str:
    if result.status is Status.FAILED:
        return "failure"
    if result.internal_error:
        return "error"
    if only_refuted_fails:
        return "skipped"
    return "error" if result.status is Status.BAD_INPUT else "failure"
