"""The pool, with real processes and small tasks."""

import importlib
import os
import sys
from collections import deque
from types import SimpleNamespace

import pytest

from verify.engine.pool import Pool, Task

TASKS = """
import os, signal, sys

HOARD = []

def work(context, action):
    yield os.getpid()
    if action == "spin":
        sum(range(10**15))  # in native code, where no signal handler or thread can run
    if action == "exit":
        os._exit(7)
    if action == "signal":
        os.kill(os.getpid(), signal.SIGKILL)
    if action == "abort":
        os.abort()
    if action in ("hoard", "keep"):
        HOARD.append(b"x" * 150_000_000)
    if action == "hoard":
        signal.pause()
    if action == "identity":
        yield id(context[0])
    if action == "chatter":
        print("from Python")
        os.write(1, b"from native code")
        yield sys.stdin.read()
    yield context, os.environ["OPENBLAS_NUM_THREADS"]
"""


@pytest.fixture
def work(tmp_path, monkeypatch):
    (tmp_path / "pool_tasks.py").write_text(TASKS)
    monkeypatch.syspath_prepend(tmp_path)
    yield importlib.import_module("pool_tasks").work
    del sys.modules["pool_tasks"]


def run(work, tasks, size=1, **limits):
    with Pool(work, size, **limits) as pool:
        return sorted(pool.run(tasks), key=lambda ended: ended.index)


def assert_gone(pid):
    with pytest.raises(ProcessLookupError):
        os.kill(pid, 0)


@pytest.mark.parametrize("size", [1, 3])
def test_each_task_gets_its_own_context_and_one_thread(work, size):
    contexts = ["a", "a", "b", None, "a"]
    ended = run(work, [Task(context, "", 60) for context in contexts], size)
    assert [each.values[1] for each in ended] == [(context, "1") for context in contexts]
    assert len({each.values[0] for each in ended}) <= size


def test_a_stuck_task_is_killed_and_keeps_what_it_sent(work):
    stuck, after = run(work, [Task("shared", "spin", 0.5), Task("shared", "", 60)])
    assert stuck.timed_out
    assert_gone(*stuck.values)
    assert not after.timed_out
    assert after.values[1] == ("shared", "1")


@pytest.mark.parametrize(("action", "cause"), [("exit", "status 7"), ("signal", "signal 9"), ("abort", "signal 6")])
def test_a_crash_costs_one_task(work, action, cause):
    crashed, after = run(work, [Task(None, action, 60), Task(None, "", 60)])
    assert cause in crashed.failure
    assert (after.failure, len(after.values)) == ("", 2)


def test_a_task_past_the_memory_limit_is_stopped_alone(work):
    stopped, after = run(work, [Task(None, "hoard", 60), Task(None, "", 60)], memory_limit=100_000_000)
    assert (stopped.out_of_memory, stopped.failure) == (True, "stopped at the memory limit of 100 MB")
    assert_gone(*stopped.values)
    assert (after.failure, len(after.values)) == ("", 2)


def test_a_worker_that_has_grown_is_replaced_between_tasks(work):
    ended = run(work, [Task(None, action, 60) for action in ("", "keep", "")], memory_limit=300_000_000)
    first, grown, fresh = (each.values[0] for each in ended)
    assert first == grown != fresh
    assert not any(each.failure for each in ended)


def test_a_task_gives_way_while_one_whose_work_it_would_repeat_is_open():
    pool = Pool("unused:work", 2)
    pool._workers.append(SimpleNamespace(index=0))
    waiting = deque((index, Task(None, "", 60, frozenset(after))) for index, after in [(1, [0]), (2, [1]), (3, [])])
    assert [pool._take(waiting)[0] for _ in range(3)] == [3, 1, 2]


def test_what_tasks_share_is_sent_once(work):
    shared = frozenset(range(100))
    ended = run(work, [Task((shared, n), "identity", 60) for n in range(3)])
    assert len({each.values[1] for each in ended}) == 1
    assert [each.values[2][0] for each in ended] == [(shared, n) for n in range(3)]


def test_printing_and_reading_do_not_touch_the_channel(work, capfd):
    [ended] = run(work, [Task(None, "chatter", 60)])
    assert ended.values[1:] == ("", (None, "1"))
    assert capfd.readouterr() == ("", "from Python\nfrom native code")


def test_workers_that_cannot_start_fail_each_task_and_end(work, tmp_path):
    (tmp_path / "pool_tasks.py").write_text("raise SystemExit(5)")
    ended = run(work, [Task(None, "", 60)] * 2)
    assert [each.failure for each in ended] == ["the worker process ended with status 5 while starting"] * 2


def test_a_task_that_cannot_be_sent_fails_alone(work):
    deep = []
    for _ in range(100_000):
        deep = [deep]
    failed, after = run(work, [Task(deep, "", 60), Task("flat", "", 60)])
    assert "nested too deeply" in failed.failure
    assert after.values[1] == ("flat", "1")


def test_leaving_the_pool_ends_its_workers(work):
    with Pool(work, 1) as pool:
        first = next(pool.run([Task(None, "", 60), Task(None, "spin", 60)]))
    assert_gone(first.values[0])
