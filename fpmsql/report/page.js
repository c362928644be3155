// Draws the charts and runs the table. Users' text enters the page only as text nodes.
"use strict";

const PAGE_ROWS = 25;
const SHARES = new Set(["support", "confidence"]);
const config = {
  responsive: true,
  displaylogo: false,
  modeBarButtons: [["toImage"]],
  typesetMath: false, // "$1 to $5" is an item
};
const state = { view: 0, column: null, descending: true, limit: PAGE_ROWS };

const find = (selector) => document.querySelector(selector);
const findAll = (selector, root = document) => [...root.querySelectorAll(selector)];
const formatter = (options) => new Intl.NumberFormat("en", options).format;
const whole = formatter({});
const share = formatter({ style: "percent", minimumSignificantDigits: 3, maximumSignificantDigits: 3 });
const large = formatter({ minimumFractionDigits: 2, maximumFractionDigits: 2 });
const small = formatter({ minimumSignificantDigits: 3, maximumSignificantDigits: 3 });
const alphabetical = new Intl.Collator("en", { numeric: true }).compare;

function element(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

function numberFormat(name, index) {
  if (SHARES.has(name)) return (value) => share(value < 1 ? Math.min(value, 0.999) : value);
  if (report.rows.flat().every((row) => Number.isInteger(row[index] ?? 0))) return whole;
  return (value) => {
    if (value === 0 || Math.abs(value) >= 1) return large(value);
    return Math.abs(value) < 1e-4 ? value.toExponential(1) : small(value);
  };
}

const columns = report.columns.map(({ name, type, is_detail }, index) => ({
  name,
  type,
  style: is_detail ? `${type} detail` : type,
  format: type === "number" ? numberFormat(name, index) : String,
}));

const asText = (value) => [value].flat(2).join(" ");

function cell(value, { type, style, format }) {
  if (value === null) return element("td", style, "—");
  if (type !== "steps") return element("td", style, format(value));
  const parts = value.flatMap((step, place) => [
    place ? " → " : "",
    ...step.map((item) => element("span", "item", item)),
  ]);
  return element("td", style, ...parts);
}

// Missing values come last in either direction.
function compareRows(first, second) {
  const [a, b] = [first[state.column], second[state.column]];
  if (a === null || b === null) return (a === null) - (b === null);
  const order = typeof a === "number" ? (a > b) - (a < b) : alphabetical(asText(a), asText(b));
  return state.descending ? -order : order;
}

function matchingRows() {
  const words = find("#search").value.toLowerCase().split(/\s+/);
  const rows = find("#all-segments").checked ? report.rows.flat() : report.rows[state.view];
  return rows.filter((row) => {
    const text = asText(row.filter((value) => typeof value !== "number")).toLowerCase();
    return words.every((word) => text.includes(word));
  });
}

function showRows(limit = PAGE_ROWS) {
  const rows = matchingRows().sort(compareRows);
  const shown = rows.slice(0, (state.limit = limit));
  find("tbody").replaceChildren(
    ...shown.map((row) => element("tr", "", ...row.map((value, i) => cell(value, columns[i])))),
  );
  find("#shown").textContent = rows.length
    ? `${whole(shown.length)} of ${whole(rows.length)}`
    : `No ${report.noun} on this page match`;
  find("#more").hidden = shown.length === rows.length;
}

function sortBy(index) {
  state.descending = index === state.column ? !state.descending : columns[index].type === "number";
  state.column = index;
  const direction = state.descending ? "descending" : "ascending";
  findAll("th").forEach((heading, i) => (heading.ariaSort = i === index ? direction : null));
  showRows();
}

// Plotly measures its container, so a view is drawn only once it is visible.
function showView(index) {
  state.view = index;
  const views = findAll(".view");
  views.forEach((view, i) => (view.hidden = i !== index));
  findAll("nav button").forEach((button, i) => (button.ariaPressed = i === index));
  findAll(".chart", views[index]).forEach((chart, i) =>
    Plotly.newPlot(chart, { ...report.figures[index][i], config }),
  );
}

columns.forEach(({ name, style }, index) => {
  const button = element("button", "", name.replaceAll("_", " "));
  button.onclick = () => sortBy(index);
  find("thead tr").append(element("th", style, button));
});
findAll("nav button").forEach((button, index) => {
  button.onclick = () => {
    showView(index);
    showRows();
  };
});
find("#search").oninput = find("#all-segments").onchange = () => showRows();
find("#more").onclick = () => showRows(state.limit * 4);

showView(0);
sortBy(columns.findIndex(({ name }) => name === "count"));
