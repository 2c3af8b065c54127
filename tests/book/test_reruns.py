"""Every chapter with other parameters, on small data at two replicates. `make test-chapters` runs these."""

import re

import pytest

from trueprob.book.contents import chapters, page_of
from trueprob.book.execution import execute, open_kernel
from trueprob.book.pages import write_page
from trueprob.data import PETS_DATASETS

pytestmark = pytest.mark.chapters

CHAPTERS = {name: chapter for name, chapter in chapters().items() if chapter.defaults}


@pytest.fixture(scope="module")
def kernel():
    with open_kernel() as kernel:
        yield kernel


def other_parameters(chapter):
    if chapter.name == "intervals":  # It takes only the sealed tables.
        return {"datasets": ["computing", "lending"], "seed": 7}
    defaults, small = chapter.defaults, ["hepatitis", "liver"]
    of_zhang = (
        "pets/" in chapter.location or chapter.name == "zhang" or defaults.get("dataset") in PETS_DATASETS
    )
    datasets = small if of_zhang else ["circle" if chapter.name == "consistency" else "german"]
    wanted = {"dataset": datasets[0], "datasets": datasets, "curve_datasets": small}
    wanted |= {"replicates": 2, "draws": 1, "seed": 7}
    wanted |= {
        "learners": ["logistic"],
        "remedies": ["weights"],
        "todays": ["sklearn_tree"],
    }  # No optional library.
    return {name: value for name, value in wanted.items() if name in defaults}


@pytest.mark.parametrize("name", CHAPTERS)
def test_a_chapter_runs_with_other_parameters(name, kernel, tmp_path):
    page = page_of(name, other_parameters(CHAPTERS[name]))
    assert not page.is_default_run
    executed = execute(page, kernel)
    write_page(page, executed, tmp_path)
    written = (tmp_path / f"{page.location}.ipynb").read_text(encoding="utf-8")
    has_commentary = '"commentary"' in page.chapter.source.read_text(encoding="utf-8")
    assert written.count("provenance left-out") == has_commentary
    # Sphinx would refuse a reference to a table or figure that this run does not show.
    assert [
        name for name in re.findall(r"\{numref\}`([\w-]+)`", written) if f":name: {name}" not in written
    ] == []


def test_a_readers_chapter_takes_a_dictionary_and_its_links_keep_their_section(
    command, tmp_path, monkeypatch
):
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "99")
    (tmp_path / "my notes.py").write_text(
        "# %% [markdown]\n# See {ref}`how-to-cite` and {ref}`theirs <tab-zhang-3>`.\n\n"
        '# %% tags=["parameters"]\noptions = None\n\n'
        "# %%\nimport joblib\nprint(options['ignore'][0], joblib.cpu_count())\n"
    )
    options = ("-p", "options", '{"ignore": ["<id>"]}', "--jobs", 1, "--out", tmp_path / "out")
    status, printed, errors = command("chapter", tmp_path / "my notes.py", *options)
    assert (status, printed.strip()) == (0, str(tmp_path / "out" / "own" / "my-notes.html")), errors
    html = (tmp_path / "out" / "own" / "my-notes.html").read_text(encoding="utf-8")
    assert "&lt;id&gt; 1" in html
    assert "<id>" not in html
    assert "../replication/package.html#how-to-cite" in html
    assert 'id="tab-zhang-3"' in (tmp_path / "out" / "pets" / "explanations.html").read_text(encoding="utf-8")
