"""The built book, read in Chromium. `make test-site` runs these after `make book`."""

import re
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

import nbformat
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from pypdf import PdfReader

from trueprob import benchmark
from trueprob.book.contents import locations, pages
from trueprob.book.printing import find_browser, joined_pages, page_numbers, print_book
from trueprob.data import CATALOGUE
from trueprob.paths import output_path, project_path
from trueprob.report.exhibits import exhibits

pytestmark = pytest.mark.site

BOOK = output_path("book")
PAGES = [f"{location}.html" for location in locations()]
CHAPTERS = {f"{page.location}.html": page for page in pages()}
PHONE = {"width": 390, "height": 800}
# Unfilled templates, unread MyST, unread TeX, and numbers that are none.
LEFTOVERS = re.compile(r"\{[a-z_:.]+\}|```|\*\*|\\[a-z]{3,}|np\.float|\bnan\b|\bTODO\b")
PROSE = """() => {
    const article = document.querySelector('article').cloneNode(true);
    article.querySelectorAll('pre, code, .sig, mjx-container, script, style').forEach(part => part.remove());
    return article.textContent;
}"""

EQUATIONS_ARE_WHOLE = """() => [...document.querySelectorAll('div.math mjx-math')].every(
    formula => formula.getBoundingClientRect().width <= formula.closest('div.math').clientWidth
)"""
SCROLLED_AWAY = """() => [...document.querySelectorAll('.pst-scrollable-table-container:has(th)')].filter(frame => {
    frame.scrollTo(frame.scrollWidth, frame.scrollHeight);
    const [box, head, label] = [frame, frame.querySelector('th'), frame.querySelector('td')].map(
        part => part?.getBoundingClientRect()
    );
    const isLabelLost = frame.scrollLeft > 0 && (label.left < box.left - 1 || label.width > 200);
    return isLabelLost || (frame.scrollTop > 0 && head.top < box.top - 1);
}).map(frame => frame.querySelector('table').id)"""
RAW_MYST = re.compile(r"\{[a-z:]+\}`|(?:```|:::|~~~)\{|^\([\w-]+\)=$|\$\$ \(", re.MULTILINE)
FORMATTED_NUMBER = r"[-+]?[\d.,]+ ?(%|\([\d.,%]+\)|± ?[\d.]+)|\d+(,\d{3})+"


@cache
def parsed(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


@cache
def anchors(path):
    return {element["id"] for element in parsed(path).find_all(id=True)}


def downloads(page, suffix):
    return [
        (BOOK / page).parent / link["href"] for link in parsed(BOOK / page).select(f"a[href$='{suffix}']")
    ]


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def tab(browser):
    """A phone's screen. A request to any host is refused, and fails the test, as an error in the console does."""
    context, outside = browser.new_context(viewport=PHONE), []
    context.route(re.compile("^https?:"), lambda route: (outside.append(route.request.url), route.abort()))
    errors = []
    context.on("weberror", lambda error: errors.append(error.error.message))
    context.on("console", lambda message: message.type == "error" and errors.append(message.text))
    yield context.new_page()
    context.close()
    assert (outside, errors) == ([], [])


@pytest.mark.parametrize("page", PAGES)
def test_every_link_within_the_book_leads_somewhere(page):
    broken = []
    for element in parsed(BOOK / page).select("a[href]"):
        address = urlsplit(element["href"])
        if not address.scheme:
            target = ((BOOK / page).parent / unquote(address.path)).resolve() if address.path else BOOK / page
            if not target.is_file() or (address.fragment and address.fragment not in anchors(target)):
                broken.append(element["href"])
    assert broken == []


@pytest.mark.parametrize("page", PAGES)
def test_a_page_renders_whole_on_a_phone(tab, page):
    tab.goto((BOOK / page).as_uri())
    if formulas := tab.locator("article .math").count():
        tab.wait_for_function(
            f"document.querySelectorAll('article .math mjx-container').length >= {formulas}"
        )
        tab.wait_for_function(EQUATIONS_ARE_WHOLE, timeout=5000)
    assert tab.evaluate(SCROLLED_AWAY) == []
    assert tab.locator("mjx-merror, mjx-mtext[style*='red']").count() == 0
    faulty = "images => images.filter(image => !image.naturalWidth || !image.alt).map(image => image.src)"
    assert tab.locator("article img").evaluate_all(faulty) == []
    assert LEFTOVERS.findall(tab.evaluate(PROSE)) == []
    assert tab.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    source = (BOOK / page).read_text(encoding="utf-8")
    assert [place for place in (project_path(), Path.home()) if f"{place}/" in source] == []


@pytest.mark.parametrize("page", CHAPTERS)
def test_a_chapter_offers_its_command_its_source_and_a_notebook_in_plain_markdown(page):
    assert CHAPTERS[page].command in parsed(BOOK / page).select_one(".take-home").get_text()
    assert downloads(page, ".py")[0].read_bytes() == CHAPTERS[page].chapter.source.read_bytes()
    assert parsed(BOOK / page).select(".left-out") == []
    cells = nbformat.read(downloads(page, ".ipynb")[0], 4).cells
    prose = [cell.source for cell in cells if cell.cell_type == "markdown"]
    prose += [
        output.get("data", {}).get("text/markdown", "")
        for cell in cells
        for output in cell.get("outputs", ())
    ]
    assert RAW_MYST.findall("\n".join(prose)) == []
    assert "default run" in cells[1].source
    assert [cell.source for cell in cells if re.search(r"^\s*assert ", cell.source, re.MULTILINE)] == []


@pytest.mark.parametrize(
    ("page", "words"),
    [
        *(
            ("thesis/discussion.html", words)
            for words in ("Notebook (.ipynb)", "Without solutions", "Source", "CSV")
        ),
        ("replication/package.html", "CITATION.cff"),
    ],
)
def test_a_download_is_saved_from_disk(tab, page, words):
    tab.goto((BOOK / page).as_uri())
    link = tab.locator("article a.download", has_text=words).first
    offered = (BOOK / page).parent / link.get_attribute("href")
    with tab.expect_download() as download:
        link.click()
    assert download.value.suggested_filename == offered.name
    assert download.value.path().read_bytes() == offered.read_bytes()


def test_every_label_of_a_row_stays_in_view(tab):
    tab.goto((BOOK / "thesis/results/german.html").as_uri())
    frame = tab.locator(".pst-scrollable-table-container:has(#tab-german-errors)")
    labels = frame.locator("td").all()[:3]
    before = [label.bounding_box()["x"] for label in labels]
    assert frame.evaluate("frame => (frame.scrollLeft = 999, frame.scrollLeft)") > 50
    assert [label.bounding_box()["x"] for label in labels] == pytest.approx(before, abs=1)


def test_no_label_covers_its_neighbour_when_a_table_narrows_and_the_window_does_not(tab):
    tab.set_viewport_size({"width": 1300, "height": 900})
    tab.goto((BOOK / "leaderboard/board.html").as_uri())
    table = tab.locator("#tab-stack-loses")
    table.evaluate("table => table.parentElement.style.width = '600px'")
    tab.evaluate("() => new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    label, neighbour = (cell.bounding_box() for cell in table.locator("td").all()[1:3])
    assert label["x"] + label["width"] == pytest.approx(neighbour["x"], abs=1)


@pytest.mark.parametrize("table", ["tab-board", "tab-board-sizes"])
def test_the_leaderboard_shows_its_last_row_without_scrolling_a_frame(tab, table):
    tab.goto((BOOK / "leaderboard/board.html").as_uri())
    frame = tab.locator(f".pst-scrollable-table-container:has(#{table})")
    assert frame.evaluate("frame => frame.scrollHeight - frame.clientHeight") <= 1


@pytest.mark.parametrize("page", CHAPTERS)
def test_no_table_shows_markup_as_text(page):
    cells = [cell.get_text() for cell in parsed(BOOK / page).select("table.table :is(th, td)")]
    assert [text for text in cells if re.search(r"`|\*\w.*\*|\]\(|\$.+\$|<\w+>|&\w+;", text)] == []


def test_no_notebook_needs_a_variable_of_the_cells_that_it_lacks():
    notebooks = [notebook for page in CHAPTERS for notebook in downloads(page, ".ipynb")]
    subprocess.run(
        [sys.executable, "-m", "ruff", "check", "--isolated", "--select", "F821", *notebooks], check=True
    )


def test_a_notebook_runs_under_plain_papermill_in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path))
    shutil.copy(downloads("thesis/results/iowa.html", ".ipynb")[0], tmp_path)
    subprocess.run([sys.executable, "-m", "papermill", "iowa.ipynb", "out.ipynb"], cwd=tmp_path, check=True)
    outputs = [
        output
        for cell in nbformat.read(tmp_path / "out.ipynb", 4).cells
        for output in cell.get("outputs", ())
    ]
    shown = "\n".join(output.get("data", {}).get("text/markdown", "") for output in outputs)
    assert CATALOGUE["iowa"].title in shown
    assert RAW_MYST.findall(shown) == []


@pytest.mark.parametrize("page", CHAPTERS)
def test_tables_download_as_numbers(page):
    for file in downloads(page, ".csv"):
        cells = pd.read_csv(file, dtype=str)
        assert [column for column in cells if cells[column].str.fullmatch(FORMATTED_NUMBER).any()] == [], (
            file.name
        )


def test_an_abbreviation_is_linked_to_the_glossary_once():
    links = [link.get_text() for link in parsed(BOOK / "thesis/results/german.html").select("a.term")]
    assert {"LG", "LGM", "TM", "Adj RF"} <= set(links)
    assert len(links) == len(set(links))


def test_a_term_of_two_words_is_linked_whole_across_a_line_break():
    for page in CHAPTERS:
        for link in parsed(BOOK / page).select("a.term"):
            before, after = str(link.previous_sibling or ""), str(link.next_sibling or "")
            assert not re.search(r"(Adj|Mean)\s$", before) or link.get_text() != "RF", page
            assert not re.match(r"\sStep\b", after), page


def test_the_leaderboards_menus_choose_what_its_figure_shows(tab):
    tab.goto((BOOK / "leaderboard/board.html").as_uri())
    drawn = """() => Object.fromEntries(document.querySelector('.explorer .js-plotly-plot').data.slice(1).flatMap(
        trace => trace.y.map((model, at) => [model, trace.x[at]])
    ))"""
    board = benchmark()
    assert tab.evaluate(drawn) == pytest.approx(board.ranking().ratio.to_dict(), abs=1e-4)
    tab.get_by_label("Truth").select_option("rare")
    tab.get_by_label("Rows").select_option("2,500")
    chosen = board.ranking("rare", 2500)
    assert tab.evaluate(drawn) == pytest.approx(chosen.ratio.to_dict(), abs=1e-4)
    assert tab.get_by_text(f"{chosen.index[0]} (1–{chosen.worst.iloc[0]})").is_visible()
    tab.get_by_label("Measure").select_option("Calibration slope")
    assert tab.evaluate(drawn)["xgboost"] < 0.7
    assert tab.locator(".explorer .point").count() == len(tab.evaluate(drawn))
    tab.get_by_label("Truth").select_option("observed")
    tab.get_by_label("Measure").select_option("Tail error")
    assert tab.get_by_text("does not apply").is_visible()


def test_a_view_of_the_leaderboard_can_be_linked_to_and_saved(tab):
    tab.goto((BOOK / "leaderboard/board.html").as_uri())
    tab.get_by_label("Truth").select_option("rare")
    drawn = "document.querySelector('.explorer .js-plotly-plot').data.map(trace => trace.x)"
    chosen, address = tab.evaluate(drawn), tab.url
    tab.goto((BOOK / "glossary.html").as_uri())
    for come_back in (tab.go_back, lambda: tab.goto(address)):
        come_back()
        assert (tab.get_by_label("Truth").input_value(), tab.evaluate(drawn)) == ("rare", chosen)
    with tab.expect_download() as download:
        tab.get_by_text("CSV of this view").click()
    saved = pd.read_csv(download.value.path())
    assert set(saved.Truth) == {"rare"}
    assert sorted(saved.value) == sorted(value for trace in chosen[1:] for value in trace)


def test_only_a_page_with_an_interactive_figure_loads_its_library():
    loading = [page for page in PAGES if parsed(BOOK / page).select("script[src*='plotly']")]
    assert loading == ["leaderboard/board.html"]


def search(tab, query):
    tab.goto(f"{(BOOK / 'search.html').as_uri()}?q={query}")
    tab.wait_for_function("document.querySelector('.search-summary')?.textContent")
    return tab.locator("#search-results li a")


@pytest.mark.parametrize("word", ["calibration", "nodesize"])
def test_search_leads_to_a_definition_and_to_marked_passages(tab, word):
    assert search(tab, word).first.get_attribute("href") == f"glossary.html#term-{word}"
    tab.locator("#search-results li a:not([href*='#'])").last.click()
    tab.wait_for_function("""() => [...document.querySelectorAll('article .highlighted')].some(
        mark => mark.getBoundingClientRect().top > 0 && mark.getBoundingClientRect().bottom < innerHeight
    )""")
    assert tab.locator("details.hide .highlighted, .math .highlighted").count() == 0


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("3.10", "thesis/discussion.html#tab-discussion-bias-ranks"),
        ("Table 3.10", "thesis/discussion.html#tab-discussion-bias-ranks"),
        ("Table 3.1", "thesis/results/census.html#tab-census-settings"),
        ("appendix table 4", "thesis/results/german.html#tab-german-errors"),
        ("Figure 8", "pets/choosing.html#fig-zhang-8"),
        ("bibtex", "replication/package.html"),
        ("overall RMSE", "glossary.html#term-overall-RMSE"),
        ("tie", "glossary.html#term-tie"),
        ("Iowa recidivism", "thesis/results/iowa.html"),
    ],
)
def test_search_puts_the_right_place_first(tab, query, first):
    assert search(tab, query).first.get_attribute("href") == first


def test_search_finds_a_table_by_our_own_number(tab):
    number = parsed(BOOK / "thesis/design.html").select_one("#tab-design-draw .caption-number").get_text()
    assert search(tab, number.strip()).first.get_attribute("href") == "thesis/design.html#tab-design-draw"


@pytest.mark.parametrize("query", ["overall RMSE", "learning curves", "bias"])
def test_search_puts_the_pages_of_single_data_sets_last(tab, query):
    found = [link.get_attribute("href") for link in search(tab, query).all()]
    of_a_dataset = [address.count("/") == 2 for address in found]
    assert any(of_a_dataset) and of_a_dataset == sorted(of_a_dataset)


def test_search_ignores_folded_code(tab):
    assert (
        "replicates_in_full"
        in parsed(BOOK / "replication/package.html").select_one("details.hide").get_text()
    )
    assert search(tab, "replicates_in_full").count() == 0


def test_a_chapter_that_is_moved_keeps_its_links_and_its_own_run(tab, command, tmp_path):
    command("chapter", "data", "-p", "datasets", "german", "--out", tmp_path / "first")
    moved = tmp_path / "a" / "b"
    shutil.move(tmp_path / "first", moved)
    tab.goto(page := (moved / "thesis/data.html").as_uri())
    tab.locator("a.right-next").click()
    tab.locator("a.left-prev").click()
    assert tab.url == page
    tab.locator("article").get_by_text("Cite", exact=True).click()
    tab.get_by_text("Read it in the full book").click()
    tab.wait_for_url(f"{(BOOK / 'replication/package.html').as_uri()}#how-to-cite")


def test_the_pdf_has_every_page_and_exhibit_with_its_mathematics_typeset():
    pdf = print_book(BOOK, find_browser())
    numbers, sheets = (
        page_numbers(pdf),
        [" ".join(one.extract_text().split()) for one in PdfReader(pdf).pages],
    )
    assert {page.removesuffix(".html") for page in PAGES} <= numbers.keys()
    assert {f"{one.page.removesuffix('.html')}:{one.anchor}" for one in exhibits()} <= numbers.keys()
    assert re.findall(r"\\(?:frac|hat|sum|mathrm)|Show the set-up|Rerun:", " ".join(sheets)) == []
    assert all(any(part in sheet for sheet in sheets) for part in ("predict_proba(", "Solution", "@misc{"))
    assert "Glossary" in sheets[numbers["glossary"] - 1]
    assert re.search(rf"Glossary\s*{numbers['glossary']}\b", " ".join(sheets[1:3]))


def test_every_link_within_the_pdf_leads_somewhere():
    document = BeautifulSoup(joined_pages(BOOK, {}), "html.parser")
    targets = {f"#{element['id']}" for element in document.find_all(id=True)}
    assert {link["href"] for link in document.select("a[href^='#']")} - targets == set()


@pytest.mark.parametrize("exhibit", exhibits(), ids=lambda one: f"{one.study} {one.exhibit}")
def test_an_exhibit_is_a_table_or_figure_of_the_right_data_set(exhibit):
    element = parsed(BOOK / exhibit.page).find(id=exhibit.anchor)
    assert element.name == ("table" if "Table" in exhibit.exhibit else "figure")
    caption = element.find(["caption", "figcaption"]).get_text()
    assert re.match(rf"\s*(Table|Figure) \d+-\d+ .*{exhibit.exhibit}, rebuilt", caption, re.DOTALL)
    if exhibit.dataset:
        assert CATALOGUE[exhibit.dataset].title in caption
