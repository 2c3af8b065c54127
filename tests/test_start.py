"""A start loads only what it uses. Each test needs an interpreter that has imported nothing."""

import json
import pickle
import subprocess
import sys

import trueprob
from trueprob.paths import project_path
from trueprob.studies.registry import STUDIES


def printed_by(program):
    finished = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=False)
    assert finished.returncode == 0, finished.stderr
    return finished.stdout


def test_each_step_loads_only_what_it_uses_and_released_names_need_no_import():
    released = json.loads(project_path("tests", "released", "names.json").read_text(encoding="utf-8"))
    names = [name for name in released["names"] if name.split(".")[1] not in ("book", "report")]
    program = f"""
import sys
def show():
    print([name for name in ("numpy", "sklearn", "numba", "matplotlib") if name in sys.modules])
import trueprob
show()
trueprob.load_dataset("german")
show()
{"; ".join(names)}
"""
    assert printed_by(program).splitlines() == ["[]", "['numpy']"]


def test_help_and_errors_in_arguments_load_no_numerical_library():
    program = """
import contextlib, io, sys
from trueprob.cli import commands, main
wrong = ["audit f.csv", "predict", "simulate nonsense", "simulate thesis --jobs 0", "benchmark absent.py:x"]
wrong += ["audit absent.csv --target y", "predict . absent.csv"]
for line in ["--help", *(f"{name} --help" for name in commands.commands), *wrong]:
    sys.argv[1:] = line.split()
    with contextlib.suppress(SystemExit), contextlib.redirect_stdout(io.StringIO()):
        main()
    assert "numpy" not in sys.modules, line
"""
    printed_by(program)


def test_the_public_names_are_listed_and_pickle():
    assert {"experiment", "audit", "estimators"} <= set(dir(trueprob))
    assert "experiment" in trueprob.__all__
    assert "data" not in trueprob.__all__  # `import *` must not replace a reader's own `data`.
    for name in trueprob.__all__:
        assert pickle.loads(pickle.dumps(getattr(trueprob, name))) is getattr(trueprob, name)


def test_each_study_is_registered_under_its_own_name():
    assert [study.name for study in STUDIES.values()] == list(STUDIES)
