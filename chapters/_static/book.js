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

  document.addEventListener("DOMContentLoaded", () => {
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
  const DRAWN = ["label", "group", "value", "low", "high"];
  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

  function draw(plot, rows, { colours, axis }) {
    const traces = Object.entries(colours).map(([name, color]) => {
      const own = rows.filter((row) => row.group === name);
      const each = (read) => own.map(read);
      return {
        name,
        mode: "markers",
        marker: { color, size: 8 },
        x: each((row) => row.value),
        y: each((row) => row.label),
        customdata: each((row) => [row.low, row.high]),
        error_x: { array: each((row) => row.high - row.value), arrayminus: each((row) => row.value - row.low), color, width: 0, thickness: 1 },
        hovertemplate: "%{y}<br>%{x:.3r} (%{customdata[0]:.3r} to %{customdata[1]:.3r})<extra></extra>",
      };
    });
    const order = [...rows].sort((one, other) => other.value - one.value).map((row) => row.label);
    const decades = Math.log10(Math.max(...rows.map((row) => row.high)) / Math.min(...rows.map((row) => row.low)));
    const layout = {
      height: 110 + 16 * rows.length,
      margin: { t: 10, r: 10, b: 45, l: 10 },
      font: { size: 11 },
      legend: { orientation: "h", xref: "container", x: 0, yref: "container", y: 1, yanchor: "top" },
      xaxis: { type: "log", title: { text: axis }, dtick: decades > 2 ? 1 : decades > 0.7 ? "D2" : null, minorloglabels: "complete", fixedrange: true },
      yaxis: { type: "category", categoryorder: "array", categoryarray: order, range: [-1, rows.length], dtick: 1, automargin: true, fixedrange: true },
    };
    Plotly.react(plot, traces, layout, { displayModeBar: false, responsive: true });
  }

  function explore(place) {
    const figure = JSON.parse(place.dataset.figure);
    const rows = figure.data.map((values) => Object.fromEntries(figure.columns.map((name, at) => [name, values[at]])));
    const menus = figure.columns.filter((name) => !DRAWN.includes(name)).map((name) => {
      const menu = element("select", { name });
      menu.append(...[...new Set(rows.map((row) => row[name]))].map((choice) => new Option(choice)));
      place.appendChild(element("label", { textContent: name })).append(menu);
      return menu;
    });
    const plot = place.appendChild(element("div"));
    const none = place.appendChild(element("p", { textContent: "This measure does not apply to that choice." }));
    function update() {
      const chosen = rows.filter((row) => menus.every((menu) => String(row[menu.name]) === menu.value));
      [plot.hidden, none.hidden] = [!chosen.length, chosen.length > 0];
      if (chosen.length) draw(plot, chosen, figure);
    }
    place.addEventListener("change", update);
    update();
  }

  document.addEventListener("DOMContentLoaded", () => document.querySelectorAll(".explorer").forEach(explore));
})();

// The theme and the toggle buttons report their routine work. Warnings and errors still reach the console.
console.log = ((log) => (...parts) => /^\[(PST|togglebutton)\]/.test(parts[0]) || log(...parts))(console.log);
