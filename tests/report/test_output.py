"""`--format` and `--output`, with the check itself replaced by a made-up report."""

import errno
import os
from pathlib import Path

import pytest
from typer.testing import CliRunner

from verify import cli
from verify.cli import common
from verify.results import Report

STARTS = {"html": "<!doctype", "json": "{", "markdown": "## Proof check", "junit": "<?xml", "text": "result "}
SUFFIXES = {"html": ".html", "json": ".json", "markdown": ".MD", "junit": ".xml", "text": ".log"}


@pytest.fixture
def runs(monkeypatch, tmp_path, results):
    calls = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(common, "run", lambda targets, *_: calls.append(targets) or Report((results["good"],)))
    return calls


def check(*arguments):
    return CliRunner().invoke(cli.app, ["check", *arguments])


@pytest.mark.parametrize("form", STARTS)
def test_a_file_gets_what_standard_output_would(runs, form):
    printed = check("--format", form).stdout
    assert printed.startswith(STARTS[form])
    for arguments in ("--format", form, "--output", "other.xml"), ("-o", f"report{SUFFIXES[form]}"):
        done = check(*arguments)
        assert (done.exit_code, done.stdout) == (0, check().stdout)
        assert Path(arguments[-1]).read_text(encoding="utf-8") == printed
    assert len(list(Path().iterdir())) == 2


@pytest.mark.parametrize(
    ("output", "cause"),
    [(".", "it is a folder"), ("no/r.md", "does not exist"), ("./notes.md", "files to check"), ("x" * 300, "too long")],
)
def test_a_bad_destination_is_refused_before_the_run(runs, output, cause):
    Path("notes.md").write_text("mine")
    done = check("notes.md:lem:step", "--output", output)
    assert (done.exit_code, runs, Path("notes.md").read_text()) == (2, [], "mine")
    assert cause in done.stderr


def test_a_file_found_in_a_folder_is_not_overwritten(runs):
    Path("notes.py").write_text("mine")
    done = check(".", "--output", "notes.py")
    assert (done.exit_code, Path("notes.py").read_text()) == (2, "mine")
    assert "1 proved" in done.stdout


def test_a_failed_write_leaves_the_old_report(runs, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    Path("r.md").write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    done = check("--output", "r.md")
    assert (done.exit_code, Path("r.md").read_text(), list(Path().iterdir())) == (2, "old", [Path("r.md")])
    assert "cannot write r.md: No space left" in done.stderr


def test_links_permissions_and_pipes_are_kept(runs):
    Path("real").touch(0o600)
    Path("link").symlink_to("real")
    os.mkfifo("pipe")
    with os.fdopen(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        assert [check("-o", name).exit_code for name in ("link", "pipe")] == [0, 0]
        assert pipe.read() == Path("real").read_bytes() != b""
    assert Path("link").is_symlink()
    assert Path("real").stat().st_mode & 0o777 == 0o600
