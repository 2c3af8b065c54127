from collections import Counter

from trueprob.book.contents import page_of
from trueprob.paths import project_path
from trueprob.report.exhibits import THESIS, ZHANG, exhibits, exhibits_csv


def test_all_73_exhibits_have_a_place_of_their_own():
    kinds = Counter((one.study, "Table" in one.exhibit) for one in exhibits())
    assert kinds == {(THESIS, True): 33, (THESIS, False): 29, (ZHANG, True): 3, (ZHANG, False): 8}
    assert len({one.anchor for one in exhibits()}) == len({one[:2] for one in exhibits()}) == 73


def test_each_command_builds_the_page_of_its_exhibit():
    for command, page in {one.command: one.page for one in exhibits()}.items():
        name, *options = command.removeprefix("trueprob chapter ").split()
        assert f"{page_of(name, dict([options[1:]] if options else [])).location}.html" == page


def test_the_committed_index_is_current():
    assert project_path("outputs", "tables", "exhibits.csv").read_text(encoding="utf-8") == exhibits_csv()
