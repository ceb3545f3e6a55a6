"""The JUnit report, as a CI server reads it."""

from xml.etree.ElementTree import fromstring

import pytest

from verify.report.as_junit import to_junit
from verify.results import Problem, Report


def parsed(report, lenient=False):
    return fromstring(to_junit(report, only_refuted_fails=lenient).encode())


def test_each_result_is_a_case(results):
    root = parsed(Report(tuple(results.values())))
    assert {case.get("name"): [child.tag for child in case] for case in root.iter("testcase")} == {
        "good": [],
        "slip": ["failure"],
        "known": [],
        "mended": ["failure"],
        "open": ["failure"],
        "crash": ["error"],
        "garbled": ["error"],
    }
    for group in root, root.find("testsuite"):
        assert [group.get(name) for name in ("tests", "failures", "errors", "skipped")] == ["7", "3", "2", "0"]
    failure = root.find(".//failure")
    assert failure.get("message") == "step 2 is refuted"
    assert "f = t ↦ |t|" in failure.text


@pytest.mark.parametrize("lenient", [False, True])
def test_it_fails_exactly_when_the_run_does(results, lenient):
    good = (results["good"],)
    reports = [Report((result,)) for result in results.values()]
    for report in *reports, Report(good, (Problem("no such file"),)), Report(good, interrupted=True):
        root = parsed(report, lenient)
        passes = root.get("failures") == root.get("errors") == "0"
        assert passes == (report.status(only_refuted_fails=lenient) == 0), report


def test_an_empty_run_is_an_error():
    assert parsed(Report(())).find(".//error").get("message") == "nothing to check"


def test_input_stays_text(hostile, markup):
    root = parsed(hostile)
    assert {each.tag for each in root.iter()} == {
        "testsuites",
        "testsuite",
        "testcase",
        "failure",
        "error",
        "system-out",
    }
    assert root.find(".//testcase").get("name") == markup + r"\n# e\x00\x1b[31m\ud800\uffff\u202e"
    assert "<script>alert(1)</script>" in root.find(".//failure").text
