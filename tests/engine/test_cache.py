"""What a later run searches for again, and that nothing in the cache can change a verdict to a wrong one."""

import json
import os
import random
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from verify import Lemma, reals, refuter
from verify.cli import app
from verify.engine import Options, cache, journal
from verify.engine.cache import Cache, opened_cache
from verify.engine.certificates import Certificates
from verify.engine.judge import judge
from verify.engine.outline import assemble
from verify.engine.pool import Ended
from verify.prover import Failure, Prover
from verify.terms import Source

a, b, c = reals("a b c")


def lemma(id, claim, *hypotheses, by=None, steps=(), standard=False):
    built = Lemma(id, standard=standard)
    built.assume(*hypotheses)
    built.claim(claim, by=by)
    for step in steps:
        built.have(step)
    return built.statement()


TRUE = lemma("true", 2 * a * b <= a**2 + b**2, steps=[(a - b) ** 2 >= 0])
FALSE = lemma("false", a * b <= a**2 - b**2, steps=[(a - b) ** 2 >= 1])
HARD = lemma("hard", a**2 * b**4 + a**4 * b**2 + 1 >= 3 * a**2 * b**2)


@pytest.fixture
def store(tmp_path):
    return Cache(tmp_path)


@pytest.fixture
def check(store, monkeypatch):
    """A run in a new worker."""

    def run(*known, **options):
        monkeypatch.setattr("verify.engine.judge._PROVER", Prover(()))
        context = known, Options(trials=300, cache=store, evidence=True, **options)
        return [assemble(each, Ended(0, tuple(judge(context, n)), 0.0), 60) for n, each in enumerate(known)]

    return run


@pytest.fixture
def hard_goals_fail_at_once(monkeypatch):
    prove = Prover.prove
    monkeypatch.setattr(
        Prover,
        "prove",
        lambda self, it, *step, **how: Failure("no") if it.id == "hard" else prove(self, it, *step, **how),
    )
    monkeypatch.setattr(refuter, "hunt", lambda goal, settings, _: refuter.run_trials(goal, settings))


def searched(results):
    return [result.id for result in results if not result.cached]


def verdicts(results):
    return [[outcome.verdict for outcome in result.outcomes] for result in results]


@pytest.mark.usefixtures("hard_goals_fail_at_once")
def test_a_second_run_gives_the_same_results_with_no_search(check, monkeypatch):
    first = check(TRUE, FALSE, HARD)
    assert verdicts(first) == [["proved"] * 2, ["refuted"] * 2, ["undecided"]]
    assert searched(first) == ["true", "false", "hard"]
    for search in "verify.refuter.run_trials", "verify.refuter.hunt":
        monkeypatch.setattr(search, lambda *_, **__: pytest.fail("it searched"))
    assert check(TRUE, FALSE, HARD) == [replace(result, cached=True) for result in first]


def test_only_an_edit_of_the_mathematics_or_the_limits_counts(check):
    check(TRUE, FALSE)
    assert searched(check(FALSE, replace(TRUE, title="New", source=Source("moved.tex", 9)))) == []
    assert searched(check(replace(TRUE, steps=()), FALSE)) == ["true"]
    assert searched(check(TRUE, FALSE, seed=1)) == ["true", "false"]


def test_a_proof_is_sought_again_only_if_the_statement_that_it_cites_changes(check):
    square = (a**3 + 3 * b * c - 5 * c + 7) ** 2  # which the prover would not think of
    cited = lemma("cited", square.expand() >= 0, steps=[square >= 0])
    citing = lemma("citing", square.expand() >= -1, by="cited")
    assert check(cited, citing)[1].claim.certificate.citations == ("cited",)
    assert searched(check(replace(cited, steps=cited.steps * 2), citing, TRUE)) == ["cited", "true"]
    after = check(lemma("cited", square.expand() > -1, steps=[square >= 0]), citing, TRUE)
    assert searched(after) == ["cited", "citing"]
    assert after[1].verdict == "proved"


@pytest.mark.usefixtures("hard_goals_fail_at_once")
def test_an_undecided_goal_is_tried_again_when_a_lemma_that_it_may_use_changes(check):
    check(TRUE, HARD)
    assert searched(check(replace(TRUE, steps=()), HARD)) == ["true"]
    assert searched(check(replace(TRUE, standard=True), HARD)) == ["hard"]


@pytest.mark.usefixtures("hard_goals_fail_at_once")
def test_a_search_that_a_busy_machine_cut_short_is_not_remembered(check, monkeypatch):
    monkeypatch.setattr(journal._Stopwatch, "is_spent", lambda _: True)
    monkeypatch.setattr("time.process_time", lambda: 0.0)
    check(HARD)
    assert searched(check(HARD)) == ["hard"]


def test_a_search_that_was_cut_short_is_repeated_with_much_more_time(store, monkeypatch):
    monkeypatch.setattr(journal._Stopwatch, "is_spent", lambda _: True)
    monkeypatch.setattr(journal._Stopwatch, "was_starved", lambda _: False)

    def reason(seconds):
        notes = journal.Journal((HARD,), 0, Options(cache=store))
        found = notes.proved("search", seconds, lambda: Failure(f"in {seconds} s"))
        notes.save()
        return found.reason

    assert [reason(seconds) for seconds in (1, 1.5, 3, 1)] == ["in 1 s", "in 1 s", "in 3 s", "in 3 s"]


DAMAGE = {
    "emptied": lambda content, other: b"",
    "cut short": lambda content, other: content[: len(content) // 2],
    "noise": lambda content, other: random.Random(0).randbytes(200),
    "one digit": lambda content, other: content[:65] + content[65:].replace(b"1", b"2", 1),
    "swapped": lambda content, other: other,
    "deep": lambda content, other: b"\n" + b"[" * 100_000,
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_cache_costs_only_time(check, store, damage):
    first = check(TRUE, FALSE)
    contents = {path: path.read_bytes() for path in store.folder.iterdir()}
    others = [*contents.values()]
    for path, other in zip(contents, others[1:] + others[:1], strict=True):
        path.write_bytes(DAMAGE[damage](contents[path], other))
    assert check(TRUE, FALSE) == first
    assert searched(check(TRUE, FALSE)) == []


def test_forged_evidence_decides_nothing(check, store):
    true, false = (replace(each, id="same") for each in (TRUE, FALSE))
    first = check(true) + check(false)
    keys = [journal.Journal((each,), 0, Options(trials=300))._key for each in (true, false)]
    for key, other in zip(keys, [store.read(*key) for key in reversed(keys)], strict=True):
        store.write(other, *key)
    certificates = Certificates(store)
    for step in 0, None:
        certificates.put(false, step, certificates.get(true, step))
    assert verdicts(check(true) + check(false)) == verdicts(first)


@pytest.mark.parametrize("forged", [7, [], {"proof": 1, "trials on None #1": {"stands_up_to": 1e999, "trials": []}}])
def test_an_entry_of_the_wrong_shape_is_missing(check, monkeypatch, forged):
    first = check(TRUE, FALSE)
    monkeypatch.setattr(Cache, "read", lambda *_: forged)
    assert check(TRUE, FALSE) == first


def test_pruning_keeps_what_was_used_last_and_any_other_file(store, monkeypatch):
    (store.folder / "notes.txt").write_text("x" * 1000)
    for number in range(3):
        store.write("x" * 100, number)
    for path in store.folder.iterdir():
        os.utime(path, (0, 0))
    store.read(1)
    monkeypatch.setattr(cache, "KEPT_BYTES", 200)
    store.prune()
    assert [bool(store.read(number)) for number in range(3)] == [False, True, False]
    assert (store.folder / "notes.txt").exists()


def test_the_folder_is_private_and_one_that_cannot_be_made_is_no_error(tmp_path, monkeypatch):
    monkeypatch.setenv("VERIFY_CACHE", str(tmp_path / "kept"))
    with opened_cache(lasting=True) as opened:
        assert opened.folder.stat().st_mode & 0o077 == 0
    (tmp_path / "file").touch()
    monkeypatch.setenv("VERIFY_CACHE", str(tmp_path / "file"))
    with opened_cache(lasting=True) as opened:
        opened.write(1, "key")
        assert opened.read("key") == 1
    assert not opened.folder.exists()


def test_the_command_keeps_a_cache_unless_told_not_to(tmp_path, monkeypatch):
    monkeypatch.setenv("VERIFY_CACHE", str(tmp_path / "kept"))

    def cached(*options):
        ran = CliRunner().invoke(app, ["check", "prop14", "--trials", "100", "--format", "json", *options])
        return json.loads(ran.stdout)["results"][0]["cached"]

    assert not cached("--no-cache")
    assert not (tmp_path / "kept").exists()
    assert [cached(), cached()] == [False, True]
