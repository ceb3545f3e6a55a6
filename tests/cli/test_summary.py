"""The terminal summary of results that are made up here."""

import io
from dataclasses import replace

from rich.console import Console

from verify.report.page import Page
from verify.report.summary import write_summary
from verify.results import Counterexample, Outcome, Report, Result, Trials, Verdict

PROVED = Outcome("a ≤ b", 3, Verdict.PROVED, trials=Trials(2000, 1500, 0.75))
REFUTED = Outcome("a < b", 4, Verdict.REFUTED, counterexample=Counterexample(1, (("a", "1/2"),), "a < b", "1/2", "0"))


def summary(*results, brief=False):
    output = io.StringIO()
    write_summary(Page(Console(file=output, width=80, color_system=None)), Report(results, seconds=2), brief=brief)
    return output.getvalue()


def result(id, claim=PROVED, **fields):
    return Result(id, "", "notes.py", 3, claim, **fields)


def test_the_library_is_summarised_in_few_lines():
    toolbox = [result(f"tool{n}", supporting=True) for n in range(30)]
    results = result("main", steps=(PROVED, PROVED), seconds=0.5), result("e1", REFUTED, erratum=True), *toolbox
    assert summary(*results, brief=True).splitlines() == [
        "result                verdict            steps       trials  ratio   time",
        "main                  proved             2/2 proved   1,500   0.75  0.5 s",
        "e1                    refuted (erratum)  -                -      -  0.0 s",
        "30 supporting lemmas  proved             -           45,000      -  0.0 s",
        "",
        "32 results in 2.0 s: 31 proved, 1 erratum refuted as expected",
    ]
    assert "tool29" in summary(*results)
    assert "a = 1/2" in summary(*results)


def test_a_supporting_lemma_that_fails_is_not_folded_away():
    text = summary(result("tool", supporting=True, steps=(REFUTED,)), brief=True)
    assert "notes.py:4: step 1 is refuted" in text
    assert "supporting lemma" not in text


def test_proved_does_not_hide_a_condition_or_the_lack_of_a_test():
    untested = replace(PROVED, trials=Trials(2000, 0))
    text = summary(result("r", replace(PROVED, conditions=("L ≠ 0",)), steps=(PROVED, untested)))
    assert "r: checked where L ≠ 0\n" in text
    assert "r: proved but not tested, as no trial met the hypotheses: step 2\n" in text


def test_an_erratum_that_is_not_refuted_is_a_failure():
    text = summary(result("e", erratum=True), brief=True)
    assert "marked as an erratum, but nothing in it was refuted" in text
    assert text.endswith("1 erratum not refuted\n")


def test_undecided_gives_the_reason_the_trials_and_the_tightest_instance():
    text = summary(result("r", Outcome("a ≤ b", 3, reason="no idea", trials=Trials(9, 4, 0.5, (("a", "7"),)))))
    for expected in "Reason: no idea", "4 of 9 trials met the hypotheses; tightest ratio 0.5", "a = 7":
        assert expected in text


def test_input_is_neither_markup_nor_cut_short():
    id = "[red]:smile:\x1b]0;" + "x" * 100
    text = summary(result(id, REFUTED))
    assert text.count(id.replace("\x1b", "\\x1b")) == 2
    assert "\x1b" not in text


def test_results_that_share_an_id_are_told_apart_by_their_files():
    text = summary(*(replace(result("lemma-1"), file=file) for file in ("a.tex", "b.tex")))
    assert "a.tex:lemma-1" in text
    assert "b.tex:lemma-1" in text


def test_a_proved_result_of_a_document_is_shown_as_understood():
    read = replace(result("lemma-1", replace(PROVED, column=6)), hypotheses=("a > 0",))
    assert "Assume a > 0" in summary(read)
    assert "Assume" not in summary(replace(read, claim=PROVED))
