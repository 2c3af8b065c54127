"""The built book, read in Chromium. `make test-site` runs these after `make book`."""

import re
import shutil
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup
from pypdf import PdfReader

from trueprob.book.contents import entries, table_of_contents
from trueprob.book.printing import find_browser, joined_pages, page_numbers, print_book
from trueprob.data import CATALOGUE
from trueprob.paths import output_path, project_path
from trueprob.report.exhibits import exhibits

pytestmark = pytest.mark.site

BOOK = output_path("book")
PAGES = ["index.html", *(f"{entry['file']}.html" for entry, _ in entries(table_of_contents()))]
PHONE = {"width": 390, "height": 800}
# Unfilled templates, unread MyST, unread TeX, and numbers that are none.
LEFTOVERS = re.compile(r"\{[a-z_:.]+\}|```|\*\*|\\[a-z]{3,}|np\.float|\bnan\b|\bTODO\b")
PROSE = """() => {
    const article = document.querySelector('article').cloneNode(true);
    article.querySelectorAll('pre, code, mjx-container, script, style').forEach(part => part.remove());
    return article.textContent;
}"""


@cache
def parsed(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


@cache
def anchors(path):
    return {element["id"] for element in parsed(path).find_all(id=True)}


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def tab(browser):
    """A phone's screen. A request to any host is refused, and fails the test."""
    context, outside = browser.new_context(viewport=PHONE), []
    context.route(re.compile("^https?:"), lambda route: (outside.append(route.request.url), route.abort()))
    yield context.new_page()
    context.close()
    assert outside == []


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
    assert tab.locator("mjx-merror, mjx-mtext[style*='red']").count() == 0
    faulty = "images => images.filter(image => !image.naturalWidth || !image.alt).map(image => image.src)"
    assert tab.locator("article img").evaluate_all(faulty) == []
    assert LEFTOVERS.findall(tab.evaluate(PROSE)) == []
    assert tab.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert tab.locator(".withheld").count() == 0, "A passage no longer fits the committed results."
    source = (BOOK / page).read_text(encoding="utf-8")
    assert [place for place in (project_path(), Path.home()) if f"{place}/" in source] == []


def test_search_works_offline(tab):
    tab.goto(f"{(BOOK / 'search.html').as_uri()}?q=separability")
    tab.wait_for_selector("#search-results a[href*='pets/separability.html']")


def test_the_pdf_has_every_page_and_exhibit_with_its_mathematics_typeset():
    pdf = print_book(BOOK, find_browser())
    numbers, pages = page_numbers(pdf), PdfReader(pdf).pages
    assert {page.removesuffix(".html") for page in PAGES} <= numbers.keys()
    assert {f"{one.page.removesuffix('.html')}:{one.anchor}" for one in exhibits()} <= numbers.keys()
    design = " ".join(pages[numbers["thesis/design"] - 1].extract_text().split())
    assert "Aim and mechanism" in design
    assert re.findall(r"\\[a-z(]|Show the code", design) == []
    assert re.search(rf"The design\s*{numbers['thesis/design']}\b", " ".join(pages[1].extract_text().split()))


def test_every_link_within_the_pdf_leads_somewhere():
    document = BeautifulSoup(joined_pages(BOOK, {}), "html.parser")
    targets = {f"#{element['id']}" for element in document.find_all(id=True)}
    assert {link["href"] for link in document.select("a[href^='#']")} - targets == set()


@pytest.mark.parametrize("exhibit", exhibits(), ids=lambda one: f"{one.study} {one.exhibit}")
def test_an_exhibit_is_a_table_or_figure_of_the_right_data_set(exhibit):
    element = parsed(BOOK / exhibit.page).find(id=exhibit.anchor)
    assert element.name == ("table" if "Table" in exhibit.exhibit else "figure")
    if exhibit.dataset:
        assert CATALOGUE[exhibit.dataset].title in element.find(["caption", "figcaption"]).get_text()
