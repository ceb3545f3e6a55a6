"""The notebooks in notebooks/, each run in a kernel of its own. Their cells assert what their text says."""

from pathlib import Path

import nbformat
import pytest
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient

LESSONS = sorted((Path(__file__).parents[2] / "notebooks").glob("*.ipynb"))


def test_there_are_five_and_none_is_stored_with_outputs():
    assert len(LESSONS) == 5
    for path in LESSONS:
        notebook = nbformat.read(path, as_version=4)
        nbformat.validate(notebook)
        assert not any(cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells), path.name


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_it_runs_with_a_plot_and_rich_output(path, tmp_path, monkeypatch):
    for name in ("IPYTHONDIR", "JUPYTER_RUNTIME_DIR"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.delenv("MPLBACKEND", raising=False)
    notebook = nbformat.read(path, as_version=4)
    # With no folder of installed kernels, the only one is ipykernel's own, in this interpreter.
    manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    NotebookClient(notebook, manager, timeout=300, resources={"metadata": {"path": tmp_path}}).execute(cleanup_kc=True)

    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    # A formatter that fails shows its traceback, and the cell still succeeds.
    assert [output for output in outputs if output.output_type == "error"] == []
    shown = [output.data for output in outputs if "data" in output]
    assert any("image/png" in each for each in shown)
    assert all("image/png" in each or "verify-output" in each["text/html"] for each in shown)
    assert not any("ipykernel_" in each.get("text/html", "") + each["text/plain"] for each in shown)
