"""Real signals, and places that really cannot be written."""

import os
import shutil
import signal
import stat
import subprocess

import numpy as np
import pandas as pd
import pytest

from processes import FULL_DISK, descendants, ending, is_gone, started, wait_until
from toys import Toy
from trueprob.errors import BuildFailed, build_error
from trueprob.runs import runner
from trueprob.runs.files import replacing, scratch_folder
from trueprob.runs.runner import obtain
from trueprob.runs.store import Store, open_workspace
from trueprob.runs.workers import compute_blocks

# Every command computes through `obtain`. This one does nothing else, and so starts in a moment.
TOY = """
import click
from toys import Toy
from trueprob.runs.runner import obtain
from trueprob.runs.store import open_workspace

@commands.command()
@click.argument("store")
def toy(store):
    obtain({Toy(pause=0.05): 4000}, open_workspace(store), jobs=2)
"""
CHEAP = ("simulate", "thesis", "--dataset", "german", "--model", "constant", "--replicates", 2, "--jobs", 1)


def blocks(store):
    return {path: path.stat().st_mtime_ns for path in store.glob("blocks/*/*/*.npz")}


def is_interrupted(lines):
    return len(lines) == 1 and lines[0].startswith("Interrupted.")


@pytest.mark.parametrize(
    ("send", "number"),
    [(os.killpg, signal.SIGINT), (os.kill, signal.SIGTERM), (os.kill, signal.SIGKILL)],
    ids=["Ctrl-C", "SIGTERM", "SIGKILL"],
)
def test_a_stopped_run_leaves_no_worker_and_resumes_to_the_same_file(tmp_path, send, number):
    stopped, whole = tmp_path / "stopped", tmp_path / "whole"
    with started("toy", stopped, before=TOY) as process:
        wait_until(lambda: blocks(stopped), process)
        workers = descendants(process)
        send(process.pid, number)
        status, lines = ending(process)
        assert len(workers) >= 2
        wait_until(lambda: all(map(is_gone, workers)))
    assert status == -number if number == signal.SIGKILL else status == 128 + number and is_interrupted(lines)
    finished = blocks(stopped)
    for store in (stopped, whole):
        obtain({Toy(): 12}, open_workspace(store), jobs=1)
    assert finished.items() <= blocks(stopped).items()
    assert Store(stopped).paths()[0].read_bytes() == Store(whole).paths()[0].read_bytes()


def test_ctrl_c_while_workers_start_is_one_sentence(tmp_path):
    with started("toy", tmp_path, before=TOY) as process:
        wait_until(lambda: sum(child.memory_info().rss > 2e7 for child in descendants(process)) > 2, process)
        os.killpg(process.pid, signal.SIGINT)
        status, lines = ending(process)
    assert status == 130 and is_interrupted(lines), lines


def test_a_killed_worker_is_one_sentence(tmp_path):
    with started("toy", tmp_path, before=TOY) as process:
        wait_until(lambda: blocks(tmp_path), process)
        next(child for child in descendants(process) if "LokyProcess" in str(child.cmdline())).kill()
        status, (line,) = ending(process)
    assert status == 1 and "a worker was killed" in line


ON_IMPORT = """
class Finaliser:
    def __del__(self):
        signal.raise_signal(signal.SIGINT)

def plainly():
    signal.raise_signal(signal.SIGINT)

def as_another_error():
    try:
        plainly()
    except KeyboardInterrupt:
        raise ImportError("as NumPy's C code does") from None

def where_python_ignores_it():
    import time
    Finaliser()
    for _ in range(6000):
        time.sleep(0.01)

sys.addaudithook(lambda event, about: event == "import" and about[0] == "jupytext" and {}())
"""


@pytest.mark.parametrize("how", ["plainly", "as_another_error", "where_python_ignores_it"])
def test_ctrl_c_during_start_up_is_one_sentence(how):
    with started("chapter", "--list", before=ON_IMPORT.format(how)) as process:
        status, lines = ending(process)
    assert status == 130 and is_interrupted(lines), lines


def test_a_full_disk_is_one_sentence_and_earlier_results_are_whole(tmp_path):
    obtain({Toy(): 4}, open_workspace(tmp_path), jobs=1)
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*") if path.is_file()}
    with started("toy", tmp_path, before=TOY + FULL_DISK) as process:
        status, (line,) = ending(process)
    assert status == 2
    assert line.startswith(f"Cannot use {tmp_path}/blocks/") and "make room" in line
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.*") if path.is_file()} == before


def test_a_read_only_store_is_one_sentence(tmp_path):
    # Root may write anywhere, unless it gives up that right.
    prefix = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-all"] if os.geteuid() == 0 else []
    if prefix and (not shutil.which("setpriv") or subprocess.run([*prefix, "true"], check=False).returncode):
        pytest.skip("root cannot give up its rights here")
    (tmp_path / "store").mkdir(mode=0o555)
    with started("toy", tmp_path / "store", before=TOY, prefix=prefix) as process:
        status, (line,) = ending(process)
    assert status == 2 and "(Permission denied)" in line


@pytest.mark.parametrize(
    "arguments",
    [
        ("book", "--out"),
        ("chapter", "index", "--out"),
        (*CHEAP, "--store"),
        (*CHEAP, "--store", "new", "--table"),
    ],
    ids=lambda arguments: f"{arguments[0]} {arguments[-1]}",
)
def test_a_place_under_a_file_is_one_sentence(command, tmp_path, monkeypatch, arguments):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "file").write_text("mine", encoding="utf-8")
    status, _, error = command(*arguments, "file/under")
    assert status == 2
    assert "Cannot" in error.splitlines()[-1] and "file/under" in error.splitlines()[-1]
    assert (tmp_path / "file").read_text(encoding="utf-8") == "mine"


@pytest.mark.skipif(not os.access("/dev/full", os.W_OK), reason="needs /dev/full")
def test_output_to_a_full_device_is_one_sentence():
    with open("/dev/full", "wb") as full, started("--help", stdout=full, PYTHONUNBUFFERED="") as process:  # noqa: PTH123
        status, (line,) = ending(process)
    assert status == 2 and "No space left on device" in line


def test_a_pipe_or_a_link_is_written_and_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "link").symlink_to("file")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    for name in ("pipe", "link"):
        with replacing(tmp_path / name) as path:
            path.write_bytes(b"table")
    assert os.read(reader, 10) == (tmp_path / "file").read_bytes() == b"table"
    os.close(reader)
    assert stat.S_ISFIFO((tmp_path / "pipe").stat().st_mode) and (tmp_path / "link").is_symlink()


def test_any_text_survives_a_narrow_encoding():
    before = "import click\n@commands.command()\ndef say(): click.echo('−1 ≥ 年齢')"
    with started("say", before=before, PYTHONIOENCODING="cp1252") as process:
        assert process.stdout.readline() == "\\u22121 \\u2265 \\u5e74\\u9f62\n"
        assert ending(process) == (0, [])


def test_a_subprocess_with_a_full_disk_is_told_from_one_with_a_fault():
    full = build_error("Traceback:\n  ...\nOSError: [Errno 28] No space left on device: '/out/a.html'\n")
    assert (full.errno, full.filename) == (28, "/out/a.html")
    assert isinstance(build_error("FileNotFoundError: [Errno 2] No such file or directory: 'a'"), BuildFailed)


def test_only_abandoned_scratch_folders_are_cleared(tmp_path):
    (tmp_path / "stage-mine").mkdir()
    with scratch_folder(tmp_path, "stage-") as running:
        shutil.copytree(running, tmp_path / "stage-abandoned")
        with scratch_folder(tmp_path, "stage-") as later:
            assert set(tmp_path.iterdir()) == {running, later, tmp_path / "stage-mine"}
    assert list(tmp_path.iterdir()) == [tmp_path / "stage-mine"]


def test_a_killed_build_leaves_no_kernel_and_the_next_clears_its_folders(tmp_path):
    """Under a long TMPDIR and with no cache folder, too."""
    chapter, out, long = tmp_path / "slow.py", tmp_path / "out", tmp_path / ("long" * 30)
    sign = tmp_path / "running"
    chapter.write_text(f"import time\nopen({str(sign)!r}, 'w').close()\ntime.sleep(600)\n", encoding="utf-8")
    for folder in (out, long):
        folder.mkdir()
    (out / "index.html").write_text("earlier", encoding="utf-8")
    for number, folders_left in ((signal.SIGKILL, 1), (signal.SIGTERM, 0)):
        with started("chapter", chapter, "--out", out, TMPDIR=long, NUMBA_CACHE_DIR=chapter) as process:
            wait_until(sign.exists, process)
            children = descendants(process)  # The kernel, and on newer Pythons a helper of multiprocessing.
            assert children
            process.send_signal(number)
            status, lines = ending(process)
            wait_until(lambda children=children: all(map(is_gone, children)))
        sign.unlink()
        assert len(list(out.glob("stage-*"))) == folders_left
    assert status == 143 and is_interrupted(lines), lines
    assert (out / "index.html").read_text(encoding="utf-8") == "earlier"


def test_a_stopped_audit_resumes_on_the_same_rows_only_and_then_clears_up(command, tmp_path, monkeypatch):
    random = np.random.default_rng(0)
    table = pd.DataFrame({"x": random.random(60), "kind": random.choice(["a", "b"], 60), "y": [0, 1] * 30})
    table.to_csv(tmp_path / "same.csv", index=False)
    table.assign(x=table.x.where(table.index > 0, 0.5)).to_csv(tmp_path / "edited.csv", index=False)
    options = ("--target", "y", "--out", tmp_path / "out", "--replicates", 1, "--jobs", 1)
    stop_at_once = """
from trueprob.runs.blocks import Block
save, Block.save = Block.save, lambda *arguments: (save(*arguments), signal.raise_signal(signal.SIGTERM))
"""
    with started("audit", tmp_path / "same.csv", *options, before=stop_at_once) as process:
        status, lines = ending(process)
    assert status == 143 and is_interrupted(lines), lines

    asked = []

    def counting(work, **options):
        asked.append(len(work))
        if len(asked) == 1:
            raise KeyboardInterrupt
        return compute_blocks(work, **options)

    monkeypatch.setattr(runner, "compute_blocks", counting)
    assert [command("audit", tmp_path / name, *options)[0] for name in ("edited.csv", "same.csv")] == [130, 0]
    assert asked == [7, 6]  # Five folds and two truths.
    assert not (tmp_path / "out" / ".unfinished").exists()
