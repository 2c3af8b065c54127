"use strict";

// Search: a result leads to the passage that best matches, with the words marked.
// Sphinx's own marking never starts under this theme, and would also mark TeX and folded code.
(() => {
  const NOT_PROSE = "script, style, .math, details.hide, .take-home, .headerlink";
  const PASSAGE = "h1, h2, h3, p, dt, caption, pre";
  const WORD = /([\p{Letter}\p{Number}_]+)/u;

  function carryQuery(event) {
    const link = event.target.closest?.("#search-results a");
    const boxes = [...document.querySelectorAll("input[name=q]")];
    const query = (link?.closest("dialog")?.querySelector("input[name=q]") ?? boxes.find((box) => box.value))?.value;
    if (!link || !query) return;
    const address = new URL(link.href);
    address.searchParams.set("highlight", query);
    link.href = address;
  }

  function markWords(article, query) {
    const stemmer = new Stemmer();
    const stem = (word) => stemmer.stemWord(word.toLowerCase());
    const words = query.split(WORD).filter((word) => WORD.test(word) && !stopwords.includes(word.toLowerCase()));
    const wanted = new Set(words.map(stem));
    const walker = document.createTreeWalker(article, NodeFilter.SHOW_TEXT);
    const texts = [];
    while (walker.nextNode()) {
      if (!walker.currentNode.parentElement.closest(NOT_PROSE)) texts.push(walker.currentNode);
    }
    const found = new Map(); // from each passage to the stems in it
    for (const text of texts) {
      const pieces = text.data.split(WORD);
      if (!pieces.some((piece) => wanted.has(stem(piece)))) continue;
      const passage = text.parentElement.closest(PASSAGE) ?? text.parentElement;
      text.replaceWith(
        ...pieces.map((piece) => {
          if (!wanted.has(stem(piece))) return piece;
          found.set(passage, (found.get(passage) ?? new Set()).add(stem(piece)));
          return Object.assign(document.createElement("span"), { className: "highlighted", textContent: piece });
        }),
      );
    }
    return found;
  }

  function goToPassage(found) {
    const score = (passage) => found.get(passage).size + (passage.matches("h2, h3, dt") - passage.matches("pre")) / 2;
    const [best] = [...found.keys()].sort((one, other) => score(other) - score(one));
    if (!best) return;
    best.closest("details")?.setAttribute("open", "");
    best.closest(".toggle-hidden")?.querySelector(".admonition-title").click();
    best.scrollIntoView({ block: "center", behavior: "instant" });
  }

  for (const kind of ["click", "auxclick", "contextmenu"]) document.addEventListener(kind, carryQuery, true);
  // A browser lets no file read another, which the excerpts under the results need.
  if (location.protocol === "file:") DOCUMENTATION_OPTIONS.SHOW_SEARCH_SUMMARY = false;

  // A page of a template repeats its words for every data set, so it yields to others unless its title is asked for.
  function rank([page, title, , , score]) {
    const words = (text) => text.toLowerCase().match(/[\p{Letter}\p{Number}_]+/gu) ?? [];
    const named = words(title.split(" > ")[0]).some((word) => asked.has(word));
    if (page.split("/").length < 3 || named) return score;
    const isExhibit = score >= 50;
    return isExhibit ? score - 1 : score / 100;
  }

  let asked = new Set();
  document.addEventListener("DOMContentLoaded", () => {
    const perform = Search._performSearch;
    Search._performSearch = (query, ...rest) => {
      asked = new Set(query.toLowerCase().split(WORD));
      return perform(query, ...rest);
    };
    Scorer.score = rank;
    const textOf = Search.htmlToText;
    Search.htmlToText = (html, anchor) => {
      const page = new DOMParser().parseFromString(html, "text/html");
      page.querySelectorAll("details.hide, .take-home, .onlyprint, .bd-header-article").forEach((part) => part.remove());
      return textOf(page.documentElement.outerHTML, anchor);
    };
  });

  window.addEventListener("load", async () => {
    const query = new URLSearchParams(location.search).get("highlight");
    if (!query) return;
    const found = markWords(document.querySelector("article"), query);
    await window.MathJax?.startup?.promise;
    if (!location.hash) goToPassage(found);
  });
})();

// From disk, a browser ignores a link's `download` and lets no file read another. It does run a script.
document.addEventListener("click", (event) => {
  const link = event.target.closest?.("a.download");
  if (location.protocol !== "file:" || !link || link.pathname.endsWith(".csv")) return;
  event.preventDefault();
  const download = decodeURIComponent(link.pathname.split("/").pop());
  const save = (text) => {
    const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href, download }).click();
  };
  document.head.append(Object.assign(document.createElement("script"), { src: `${link.href}.js`, save }));
});

// A table's labels are its columns before the first of numbers. They stay in view as far as there is room.
(() => {
  function pinLabels(table) {
    const heads = [...table.rows[0].cells];
    const labels = heads.findIndex((head) => head.matches(".text-right"));
    let left = 0;
    heads.forEach((head, column) => {
      const width = head.getBoundingClientRect().width;
      const isPinned = column === 0 || (column < labels && left + width < 0.65 * table.parentElement.clientWidth);
      for (const { cells } of table.rows) {
        cells[column]?.classList.toggle("row-label", isPinned);
        cells[column]?.style.setProperty("--left", `${left}px`);
      }
      left += width;
    });
  }

  // Columns change width when the window does not, as when a sidebar closes. A stale label would cover its neighbour.
  window.addEventListener("load", () => {
    for (const table of document.querySelectorAll(".pst-scrollable-table-container > table.table")) {
      pinLabels(table);
      const observer = new ResizeObserver(() => pinLabels(table));
      for (const part of [table.parentElement, ...table.rows[0].cells]) observer.observe(part);
    }
  });
})();

// An equation that is wider than the screen shrinks until it is whole.
(() => {
  function fitEquations() {
    for (const equation of document.querySelectorAll("div.math mjx-container")) {
      const formula = equation.querySelector("mjx-math");
      formula.style.fontSize = "";
      const room = (equation.clientWidth - 4) / formula.getBoundingClientRect().width;
      if (room < 1) formula.style.fontSize = `${100 * room}%`;
    }
  }

  window.addEventListener("load", () => window.MathJax?.startup?.promise.then(fitEquations));
  window.addEventListener("resize", fitEquations);
})();

// The figure of `show.explorer`: menus choose the rows, and Plotly draws them.
(() => {
  const DRAWN = ["label", "group", "value", "low", "high", "se", "place", "ideal", "note"];
  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

  function draw(plot, rows, { colours, axis }) {
    const { ideal } = rows[0];
    const placed = rows.map((row) => (row.place ? `${row.label} (${row.place})` : row.label));
    const traces = Object.entries(colours).map(([name, color]) => {
      const each = (read) => rows.filter((row) => row.group === name).map(read);
      return {
        name,
        mode: "markers",
        marker: { color, size: 8 },
        x: each((row) => row.value),
        y: each((row) => row.label),
        customdata: each((row) => [row.low, row.high, row.se == null ? "" : ` ± ${row.se.toPrecision(2)}`]),
        error_x: { array: each((row) => 2 * (row.se ?? 0)), color, width: 0, thickness: 1.5 },
        hovertemplate: "%{y}<br>%{x:.3r}%{customdata[2]} (range %{customdata[0]:.3r} to %{customdata[1]:.3r})<extra></extra>",
      };
    });
    // A range is a pale band, so that it is not taken for an error bar.
    const ranges = {
      mode: "lines",
      line: { color: "rgba(128, 128, 128, 0.2)", width: 9 },
      name: "Range",
      hoverinfo: "skip",
      x: rows.flatMap((row) => [row.low, row.high, null]),
      y: rows.flatMap((row) => [row.label, row.label, null]),
    };
    const distance = (row) => (ideal == null ? row.value : Math.abs(Math.log(row.value / ideal)));
    const order = [...rows].sort((one, other) => distance(other) - distance(one)).map((row) => row.label);
    const decades = Math.log10(Math.max(...rows.map((row) => row.high)) / Math.min(...rows.map((row) => row.low)));
    const layout = {
      height: 130 + 16 * rows.length,
      margin: { t: 90, r: 10, b: 10, l: 10 },
      shapes: ideal == null ? [] : [{ type: "line", x0: ideal, x1: ideal, yref: "paper", y0: 0, y1: 1, line: { width: 1 } }],
      font: { size: 11 },
      legend: { orientation: "h", xref: "container", x: 0, yref: "container", y: 1, yanchor: "top" },
      xaxis: { type: "log", side: "top", automargin: true, title: { text: axis }, dtick: decades > 2 ? 1 : decades > 0.7 ? "D2" : null, minorloglabels: "complete", fixedrange: true },
      yaxis: { type: "category", categoryorder: "array", categoryarray: order, range: [-1, rows.length], tickvals: rows.map((row) => row.label), ticktext: placed, automargin: true, fixedrange: true },
    };
    Plotly.react(plot, [ranges, ...traces], layout, { displayModeBar: false, responsive: true });
  }

  function explore(place) {
    const figure = JSON.parse(place.dataset.figure);
    const rows = figure.data.map((values) => Object.fromEntries(figure.columns.map((name, at) => [name, values[at]])));
    const menus = figure.columns.filter((name) => !DRAWN.includes(name)).map((name) => {
      const menu = element("select", { name, autocomplete: "off" }); // The address remembers the choice.
      menu.append(...[...new Set(rows.map((row) => row[name]))].map((choice) => new Option(choice)));
      const linked = new URLSearchParams(location.search).get(name);
      if ([...menu.options].some((option) => option.value === linked)) menu.value = linked;
      place.appendChild(element("label", { textContent: name })).append(menu);
      return menu;
    });
    const csv = place.appendChild(element("a", { textContent: "CSV of this view", download: "view.csv" }));
    const note = place.appendChild(element("p"));
    const plot = place.appendChild(element("div"));
    function update() {
      const chosen = rows.filter((row) => menus.every((menu) => String(row[menu.name]) === menu.value));
      note.textContent = chosen.length ? chosen[0].note : "This measure does not apply to that choice.";
      plot.hidden = csv.hidden = !chosen.length;
      const field = (value) => (typeof value === "string" ? `"${value.replaceAll('"', '""')}"` : value);
      const lines = [figure.columns, ...chosen.map(Object.values)].map((line) => `${line.map(field).join(",")}\n`);
      csv.href = URL.createObjectURL(new Blob(lines, { type: "text/csv" }));
      if (chosen.length) draw(plot, chosen, figure);
    }
    place.addEventListener("change", () => {
      const choices = new URLSearchParams(menus.map((menu) => [menu.name, menu.value]));
      history.replaceState(null, "", `?${choices}#explorer`);
      update();
    });
    update();
  }

  document.addEventListener("DOMContentLoaded", () => document.querySelectorAll(".explorer").forEach(explore));
})();

// The theme and the toggle buttons report their routine work. Warnings and errors still reach the console.
console.log = ((log) => (...parts) => /^\[(PST|togglebutton)\]/.test(parts[0]) || log(...parts))(console.log);
