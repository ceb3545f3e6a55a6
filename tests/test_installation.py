"""Installed from a wheel or a git URL, the command uses its own library, whatever the working folder holds."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from verify.engine import library

PROJECT = Path(__file__).parents[1]
PIP = [sys.executable, "-m", "pip", "--disable-pip-version-check", "--no-cache-dir"]
OFFLINE = ["--no-deps", "--no-index", "--no-build-isolation"]
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith(("GIT_", "PYTHONPATH"))}

OWN_LEMMA = """
from verify import Lemma, real
a = real("a")
mine = Lemma("mine")
mine.claim(a**2 >= 0)
LIBRARY = (mine,)
"""


def run(*command, cwd):
    done = subprocess.run(list(map(str, command)), cwd=cwd, env=ENVIRONMENT, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def source(tmp_path):
    folder = tmp_path / "source"
    for name in "verify", "proofs", "exercises":
        shutil.copytree(PROJECT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in "pyproject.toml", "README.md", "LICENSE", ".gitignore":
        shutil.copy(PROJECT / name, folder)
    return folder


def from_git(source):
    run("git", "init", cwd=source)
    run("git", "add", ".", cwd=source)
    identity = "-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"
    run("git", *identity, "commit", "--no-verify", "--message=Add the project", cwd=source)
    return f"git+{source.as_uri()}"


def from_wheel(source):
    run(*PIP, "wheel", *OFFLINE, "--wheel-dir", source.parent, ".", cwd=source)
    [wheel] = source.parent.glob("verify_proofs-*.whl")
    return wheel


@pytest.mark.parametrize("requirement_of", [from_wheel, from_git])
def test_the_installed_command_ignores_a_users_proofs_folder(requirement_of, source, tmp_path):
    home = tmp_path / "environment"
    venv.create(home, symlinks=True)
    python, command = home / "bin/python", home / "bin/verify"
    # This lends it our dependencies. It does not lend our editable install, as .pth files are not followed in turn.
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": home}))
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    run(python, *PIP[1:], "install", *OFFLINE, "--ignore-installed", requirement_of(source), cwd=tmp_path)
    shutil.rmtree(source)

    folder = tmp_path / "elsewhere"
    (folder / "proofs").mkdir(parents=True)
    (folder / "proofs/__init__.py").write_text(OWN_LEMMA)

    # `python -c` and `python -m` put the working folder first on the search path.
    ids = run(python, "-c", "import verify.engine as e; print(*(lemma.id for lemma in e.library()))", cwd=folder)
    assert ids.split() == [lemma.id for lemma in library()]
    for start in [command], [python, "-m", "verify"]:
        report = json.loads(run(*start, "check", "prop21", "proofs", "--format", "json", cwd=folder))
        bundled, own = report["results"]
        assert (bundled["id"], bundled["verdict"]) == ("prop21", "proved")
        assert Path(bundled["file"]).is_relative_to(packages)
        assert (own["id"], own["verdict"], own["file"]) == ("mine", "proved", "proofs/__init__.py")
    assert "prop21" in run(command, "check", "prop21", "--trials", "50", "--format", "html", cwd=folder)
    assert (packages / "verify/py.typed").is_file()
