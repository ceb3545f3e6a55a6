"""The example autograder, from its zip to its results, with a temporary folder for /autograder."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

PROJECT = Path(__file__).parents[2]
OFFLINE = {"PIP_NO_INDEX": "1", "PIP_NO_DEPS": "1", "PIP_COMPILE": "0", "PIP_DISABLE_PIP_VERSION_CHECK": "1"}


def test_the_example_grades_a_submission(tmp_path):
    root, checkout, folder = tmp_path / "root", tmp_path / "checkout", tmp_path / "autograder"
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | OFFLINE | {"AUTOGRADER": str(root), "PATH": path, "PYTHONPATH": ""}

    def run(*command, cwd=tmp_path, status=0):
        done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
        assert done.returncode == status, done.stdout + done.stderr

    for name in "verify", "proofs", "exercises":
        shutil.copytree(PROJECT / name, checkout / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in "pyproject.toml", "README.md", "LICENSE":
        shutil.copy(PROJECT / name, checkout)
    shutil.copytree(PROJECT / "examples/gradescope", folder)
    run(sys.executable, "-m", "pip", "wheel", "--no-build-isolation", "--wheel-dir", folder, checkout)
    run(
        sys.executable,
        "-m",
        "zipfile",
        "-c",
        "../autograder.zip",
        *(each.name for each in folder.iterdir()),
        cwd=folder,
    )
    with zipfile.ZipFile(tmp_path / "autograder.zip") as archive:
        archive.extractall(root / "source")
        (root / "source/run_autograder").chmod(archive.getinfo("run_autograder").external_attr >> 16)

    run("bash", root / "source/setup.sh")
    # Without a network, it borrows our dependencies.
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": root / "venv"}))
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    assert (packages / "verify/classroom/delivery/templates/feedback.html").is_file()

    (root / "submission").mkdir()
    shutil.copy(PROJECT / "examples/descent.tex", root / "submission/My proof.tex")
    run(root / "source/run_autograder")
    results = json.loads((root / "results/results.json").read_text())
    [test] = results["tests"]
    assert (results["score"], test["max_score"], test["status"], test["tags"]) == (0, 5, "failed", ["incorrect"])
    assert "My proof.tex:9" in test["output"] and "Counterexample" in test["output"]
    assert str(tmp_path) not in test["output"]

    (root / "venv/bin/verify").unlink()
    run(root / "source/run_autograder", status=127)
    assert json.loads((root / "results/results.json").read_text())["output"].startswith("NOT GRADED")
