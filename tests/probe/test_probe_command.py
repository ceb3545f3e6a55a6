"""The command and the Python function, with their workers."""

import json

import pytest
from typer.testing import CliRunner

import verify
from verify.cli import app
from verify.engine.outline import Abandoned
from verify.engine.pool import Ended
from verify.probing import Change, ProbeReport, running
from verify.probing.as_json import to_json
from verify.probing.as_text import write_probe
from verify.report.page import plain_text
from verify.results import Outcome, Result, Status, Verdict

DOCUMENT = r"""
\begin{lemma}\label{good}
Let $a, b \in \mathbb{R}$. Assume $a \ge 1$. Assume $b \ge 0$. Then $a \le a^2$.
\end{lemma}
\begin{proof}
We have $a^2 - a = a(a + 1)$.
\end{proof}
\begin{lemma}\label{partial}
Let $a \in \mathbb{R}$. Assume that $a$ is sufficiently nice. Assume $a \ge 0$. Then $a \le a^2$.
\end{lemma}
"""


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = tmp_path_factory.mktemp("probe") / "paper.tex"
    path.write_text(DOCUMENT)
    return path


@pytest.fixture(scope="module")
def report(path):
    return verify.probe(path, mutants=4, trials=500, timeout=20, ask=["hypotheses", "repairs", "mutants"])


def test_a_document_gets_its_answers(report):
    good = report["good"]
    assert [(each.hypothesis, each.need) for each in good.hypotheses] == [("a ≥ 1", "needed"), ("b ≥ 0", "not needed")]
    [repairs] = good.repairs
    assert repairs.target == "step 1" and "a² − a = a·(a − 1)" in [each.after for each in repairs.found]
    assert sum(good.mutant_counts.values()) == 4
    assert {each.target for each in good.mutants} == {"the claim"}  # a false step has no mutants
    assert report.status is Status.SUCCESS


def test_nothing_is_refuted_or_repaired_under_a_partial_context(report):
    partial = report["partial"]
    outcomes = [each.outcome for each in (*partial.hypotheses, *partial.mutants)]
    assert any(each.instance for each in outcomes) and not partial.repairs
    assert all(each.verdict is not Verdict.REFUTED and not each.counterexample for each in outcomes)


def test_the_reports_give_the_answers(report):
    shown = plain_text(lambda page: write_probe(page, report["good"]))
    for line in "needed: a ≥ 1", "not needed: b ≥ 0", "proved (sign): a² − a = a·(a − 1)", "4 mutants: ":
        assert line in shown
    document = json.loads(to_json(report, {}, 0))
    assert document["schema"] == 1
    found = document["results"][0]["hypotheses"][0]["outcome"]["counterexample"]
    assert found["values"] and "check(" in found["script"]
    assert sum(document["results"][0]["mutant_counts"].values()) == 4


def test_the_function_takes_a_preamble_as_the_command_does(tmp_path):
    (tmp_path / "macros.sty").write_text(r"\newcommand{\sq}{a^2}")
    (tmp_path / "a.tex").write_text(r"\begin{lemma}Let $a \ge 1$. Then $\sq \ge a$.\end{lemma}")
    [found] = verify.probe(tmp_path / "a.tex", ask=(), preamble=tmp_path / "macros.sty", jobs=1)
    assert found.result.verdict is Verdict.PROVED


def test_the_command_brackets_a_constant_and_asks_nothing_else(path):
    arguments = ["probe", f"{path}:good", "--constant", "1", "--width", "0.01", "--format", "json", "--trials", "500"]
    run = CliRunner().invoke(app, [*arguments, "-j", "1"])
    [result] = json.loads(run.stdout)["results"]
    assert (result["bracket"]["proved"]["value"], result["bracket"]["refuted"]["value"]) == ("1", "99/100")
    assert (run.exit_code, result["hypotheses"], result["mutants"]) == (0, [], [])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["prop22", "--ask", "speed"], "--ask must be among"),
        (["prop22", "--width", "0"], "--width must be"),
        (["prop22", "--width", "nan"], "--width must be"),
        (["prop22", "--mutants", "-1"], "--mutants must be"),
        (["prop22", "--constant", "Q"], "it has K_F"),
        (["prop222"], "did you mean 'prop22'"),
    ],
)
def test_bad_input_is_named(arguments, message):
    run = CliRunner().invoke(app, ["probe", *arguments])
    assert run.exit_code == 2
    assert message in " ".join(run.stderr.split())


def test_an_internal_error_is_loud_and_a_time_out_keeps_the_last_answer():
    mutant = Change("the claim", "sign", "a ≤ b", "−a ≤ b", False, Outcome("−a ≤ b", 1))
    answers = [Ended(0, (mutant, Abandoned("both proved and refuted")), 0), Ended(1, (mutant,), 0, timed_out=True)]
    found = running._gathered(Result("l", "", None, None, Outcome("a ≤ b", 1)), [], answers)
    assert found.errors == ("internal error on the mutant −a ≤ b: both proved and refuted",)
    assert [each.outcome.internal_error for each in found.mutants] == [True, False]
    assert ProbeReport((found,)).status is Status.UNDECIDED


def test_a_search_that_runs_out_of_memory_keeps_its_answer_and_is_no_internal_error():
    mutant = Change("the claim", "sign", "a ≤ b", "−a ≤ b", False, Outcome("−a ≤ b", 1))
    ended = Ended(0, (mutant,), 0, failure="stopped at the memory limit", out_of_memory=True)
    found = running._gathered(Result("l", "", None, None, Outcome("a ≤ b", 1)), [], [ended])
    assert (found.mutants, found.errors) == ((mutant,), ())
    assert found.notes == ("A search was stopped at the memory limit.",)


def test_ctrl_c_keeps_what_was_finished(path):
    def interrupt(done, total):
        raise KeyboardInterrupt

    with pytest.raises(running.Interrupted) as caught:
        running.run([f"{path}:good"], running.Agenda(), running.Options(trials=500, jobs=1), interrupt)
    assert caught.value.report.interrupted and caught.value.report["good"].result.verdict is Verdict.PROVED
