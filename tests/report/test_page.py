from bs4 import BeautifulSoup
from matplotlib.figure import Figure

from trueprob.report import page

TEMPLATE = """{% extends "page.html" %}{% block title %}{{ name }}{% endblock %}
{% block main %}{% from "parts.html" import figure, table %}
{% call table(1, "tab", name, [name]) %}<tr><td>{{ name }}</td></tr>{% endcall %}
{% call figure(1, "fig", source, name) %}{{ name }}{% endcall %}{% endblock %}"""


def test_a_readers_text_stays_text_on_a_page_and_in_its_figures():
    name = '"><script>$\\frac$ {{ 1 }}'
    source = page.image(lambda: Figure().suptitle(name).figure)
    html = page.templates("trueprob.report").from_string(TEMPLATE).render(name=name, source=source)
    soup = BeautifulSoup(html, "html.parser")
    assert [soup.title.text, soup.th.text, soup.td.text, soup.img["alt"]] == [name] * 4
    assert not soup.script and soup.img["src"].startswith("data:image/png")


def test_a_cell_is_never_a_formula():
    assert list(map(page.inert, ["=1+1", " @a", "a=b"])) == ["'=1+1", "' @a", "a=b"]
