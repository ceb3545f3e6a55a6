"""What counts as success."""

import pytest

from verify.results import Outcome, Problem, Report, Result, Verdict

P, R, V, U = Verdict.PROVED, Verdict.REFUTED, Verdict.VACUOUS, Verdict.UNDECIDED


def result(claim, *steps, erratum=False, internal_error=False, id="r"):
    outcomes = tuple(Outcome("", 1, verdict) for verdict in steps)
    return Result(id, "", None, 1, Outcome("", 1, claim, internal_error=internal_error), outcomes, erratum=erratum)


@pytest.mark.parametrize(
    ("results", "broken", "status", "when_only_refuted_fails"),
    [
        ([result(P, P)], False, 0, 0),
        ([result(P, P, R)], False, 1, 1),
        ([result(V)], False, 1, 1),
        ([result(P, U)], False, 3, 0),
        ([result(U), result(R)], False, 1, 1),
        ([result(R)], True, 1, 1),
        ([result(U)], True, 2, 2),
        ([result(P)], True, 2, 2),
        ([], False, 2, 0),
        ([result(R, erratum=True)], False, 0, 0),
        ([result(P, U, R, erratum=True)], False, 0, 0),
        ([result(P, P, erratum=True)], False, 1, 1),
        ([result(U, erratum=True)], False, 1, 1),
        ([result(V, erratum=True)], False, 1, 1),
        ([result(U, internal_error=True)], False, 3, 3),
        ([result(U, R, erratum=True, internal_error=True)], False, 3, 3),
    ],
)
def test_exit_status(results, broken, status, when_only_refuted_fails):
    report = Report(tuple(results), (Problem("broken"),) if broken else ())
    assert report.status() == status
    assert report.status(only_refuted_fails=True) == when_only_refuted_fails
    assert bool(report) == report.ok == (status == 0)


def test_a_result_is_true_only_when_it_is_ok():
    assert result(P)
    assert not result(P, R)


def test_an_interrupted_run_is_no_success():
    assert not Report((result(P),), interrupted=True).ok


def test_a_report_is_indexed_by_position_or_by_a_unique_id():
    report = Report((result(P, id="a"), result(R, id="b"), result(U, id="b")))
    assert report["a"] is report[0]
    for id in "b", "c":
        with pytest.raises(KeyError):
            report[id]


def test_a_report_prints_one_line_for_each_result_and_problem():
    report = Report((result(P, P, R, id="a"), result(U, id="b")), (Problem("broken", "c.py", 2),))
    assert str(report) == "a: proved; step 2 refuted\nb: undecided\nerror: c.py:2: broken"
