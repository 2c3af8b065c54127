"""The three lists of dependencies say the same."""

import tomllib

import yaml
from packaging.requirements import Requirement

from trueprob.paths import project_path


def text(name):
    return project_path(name).read_text(encoding="utf-8")


DECLARED = set(map(Requirement, tomllib.loads(text("pyproject.toml"))["project"]["dependencies"]))


def test_conda_gets_the_declared_dependencies():
    _python, *listed, _pip, _through_pip = yaml.safe_load(text("environment.yml"))["dependencies"]
    from_conda = {Requirement(line.replace("-base", "")) for line in listed}
    assert from_conda == {one for one in DECLARED if not one.name.startswith("sphinx-")}


def test_the_lock_is_of_the_declared_dependencies():
    (ours,) = (one for one in tomllib.loads(text("uv.lock"))["package"] if one["name"] == "trueprob")
    locked = (one for one in ours["metadata"]["requires-dist"] if "marker" not in one)
    assert {Requirement(one["name"] + one["specifier"]) for one in locked} == DECLARED
