"""The JUnit report: a suite for each file and a case for each result. It fails exactly when the run does."""

from collections import defaultdict
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from verify.report import coverage
from verify.report.arrangement import gravity
from verify.report.detail import write_faults
from verify.report.evidence import headline
from verify.report.page import inert, plain_text
from verify.report.summary import errors, excused, notes_on, write_coverage
from verify.results import Report, Result, Status

OWN_SUITE = "verify"  # for what belongs to no file
COUNTS = {"failures": "failure", "errors": "error", "skipped": "skipped"}


def to_junit(report: Report, *, only_refuted_fails: bool) -> str:
    cases = [
        _case(result, _tag(result, report, only_refuted_fails))
        for result in sorted((*report.results, *report.chains), key=gravity)
    ]
    harmless = set(excused(report, only_refuted_fails=only_refuted_fails))
    for number, message in enumerate(errors(report), 1):
        case = Element("testcase", classname=OWN_SUITE, name=f"error {number}", time="0")
        SubElement(case, "skipped" if message in harmless else "error", message=inert(message)).text = inert(message)
        cases.append(case)
    root = Element("testsuites", name=OWN_SUITE, time=f"{report.seconds:.3f}")
    by_file = defaultdict(list)
    for case in cases:
        by_file[case.attrib["classname"]].append(case)
    for name, own in by_file.items():
        suite = SubElement(root, "testsuite", name=name)
        suite.extend(own)
        suite.set("time", f"{sum(float(case.attrib['time']) for case in suite):.3f}")
    if coverage.has_gaps(report):
        suite = SubElement(root, "testsuite", name="coverage", time="0")
        SubElement(suite, "system-out").text = plain_text(lambda page: write_coverage(page, report, every=True))
    for group in root, *root:
        for attribute, tag in ({"tests": "testcase"} | COUNTS).items():
            group.set(attribute, str(len(group.findall(f".//{tag}"))))
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _case(result: Result, tag: str) -> Element:
    file = inert(result.file or OWN_SUITE)
    case = Element("testcase", classname=file, name=inert(result.id), time=f"{result.seconds:.3f}")
    if result.file and result.line:
        case.attrib.update(file=file, line=str(result.line))
    if not result.ok:
        fault = SubElement(case, tag, message=headline(result))
        fault.text = plain_text(lambda page: write_faults(page, result))
    if notes := notes_on(result, result.id):
        SubElement(case, "system-out").text = "\n".join(map(inert, notes))
    return case


def _tag(result: Result, report: Report, only_refuted_fails: bool) -> str:
    if result.is_chain and report.results:
        return "skipped"
    if result.status is Status.FAILED and not result.is_chain:
        return "failure"
    if result.internal_error:
        return "error"
    if only_refuted_fails:
        return "skipped"
    return "error" if result.status is Status.BAD_INPUT and not result.is_chain else "failure"
