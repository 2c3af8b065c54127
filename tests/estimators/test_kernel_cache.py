"""The cache of compiled code, tried on a one-line kernel in new processes."""

import os
import pty
import subprocess
import sys
from pathlib import Path

import nbclient
import nbformat
import pytest

from trueprob.book.execution import open_kernel
from trueprob.estimators import kernels
from trueprob.estimators.kernels.cache import cache_folder

NOTICE = "Compiling trueprob's kernels."
# Importing the estimators themselves would take most of each test's time.
MODULE = f"""
import sys, types, numpy
sys.modules["trueprob.estimators"] = types.ModuleType("estimators")
sys.modules["trueprob.estimators"].__path__ = [{str(Path(kernels.__file__).parents[1])!r}]
from trueprob.estimators.kernels.jit import kernel

@kernel
def double(x):
    return 2 * x

def square(x):
    return x**2

def ones(count):
    return numpy.zeros(count) + 1

def report():
    assert double(21) == 42
    print("compiled" if double.stats.cache_misses else "loaded")
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "sample.py").write_text(MODULE, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith(("NUMBA_", "JPY_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))


def start(before="", **variables):
    command = [sys.executable, "-c", f"import sample\n{before}\nsample.report()"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen(command, env=os.environ | variables, text=True, **pipes)


def outcome(process):
    output, error = process.communicate()
    assert process.returncode == 0, error
    return output.strip(), error.count(NOTICE)


def test_of_processes_that_start_together_one_compiles_and_says_so(tmp_path):
    processes = [start("print(flush=True); input()") for _ in range(2)]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        print(file=process.stdin, flush=True)
    assert sorted(map(outcome, processes)) == [("compiled", 1), ("loaded", 0)]
    assert len(list(tmp_path.glob("cache/*/*/*.nbc"))) == 1


def test_each_kind_of_processor_has_a_folder_of_its_own(tmp_path):
    both = [start(), start(NUMBA_CPU_NAME="generic")]
    assert [outcome(process) for process in both] == [("compiled", 1)] * 2
    assert len(list(tmp_path.glob("cache/*"))) == 2


def test_an_edit_to_any_kernel_changes_the_folder(tmp_path):
    before = cache_folder.__wrapped__(tmp_path)
    (tmp_path / "sample.py").write_text("# edited", encoding="utf-8")
    assert cache_folder.__wrapped__(tmp_path) != before


def test_without_a_cache_it_works_and_writes_nothing_beside_the_source(tmp_path):
    process = start(NUMBA_CACHE_DIR=str(tmp_path / "sample.py" / "cache"))
    output, error = process.communicate()
    assert (output, error.count("\n")) == ("compiled\n", 1)
    assert "set NUMBA_CACHE_DIR" in error
    assert not list(tmp_path.rglob("*.nb?"))


def test_a_full_disk_or_a_damaged_file_costs_only_a_compilation(tmp_path):
    pytest.importorskip("resource")
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))"
    assert outcome(start(limit)) == ("compiled", 1)
    assert not list(tmp_path.rglob("*.nbc"))
    (index,) = tmp_path.rglob("*.nbi")
    index.write_bytes(index.read_bytes()[:40])
    assert outcome(start()) == ("compiled", 0)  # The notice a moment ago speaks for this one too.
    assert list(tmp_path.rglob("*.nbc"))


def test_the_last_bits_do_not_depend_on_what_was_compiled_before(tmp_path):
    square = "sample.kernel(sample.square)(1.5)\n"
    orthonormalise = """
import numpy
from trueprob.estimators.kernels.linear import orthonormalise
print(orthonormalise(numpy.random.default_rng(0).normal(size=(9, 61)))[0].tolist())"""
    alone, later = (
        start(orthonormalise),
        start(square + orthonormalise, NUMBA_CACHE_DIR=str(tmp_path / "other")),
    )
    assert outcome(alone) == outcome(later)


def test_a_users_own_compiled_code_works_beside_ours():
    process = start("""
import gc, numba
assert sample.kernel(sample.ones)(3).sum() == 3 and gc.isenabled()
assert numba.njit(sample.ones, nogil=True, error_model="numpy")(4).sum() == 4
assert numba.cfunc("int64(int64)")(sample.square).ctypes(3) == 9""")
    assert outcome(process) == ("compiled", 1)


def test_in_jupyter_the_notice_goes_to_the_terminal_and_not_the_notebook(monkeypatch):
    monkeypatch.delenv("PYTEST_CURRENT_TEST")  # With it, ipykernel would not capture low-level output.
    screen, terminal = pty.openpty()
    cell = nbformat.v4.new_code_cell("import sample, time; sample.report(); time.sleep(0.2)")
    with open_kernel() as kernel:
        nbclient.NotebookClient(nbformat.v4.new_notebook(cells=[cell]), km=kernel).execute(stderr=terminal)
        kernel.disconnect()
    os.close(terminal)
    shown = os.read(screen, 10_000).decode()
    os.close(screen)
    assert shown.count(NOTICE) == 1
    assert "".join(output.text for output in cell.outputs) == "compiled\n"
