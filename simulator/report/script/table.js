// Tables that sort, and show a long list a part at a time.
import { button, fill, html } from "./dom.js";
import { whole } from "./format.js";

const collator = new Intl.Collator("en", { numeric: true });

/** A column of numbers. `below` gives a line of small print. */
export const numeric = (title, key, format, below) => ({
  title,
  key,
  cell: (row) => [format(key(row)), below?.(row) && html("small", {}, below(row))],
});

export const textual = (title, key, cell = key) => ({ title, key, cell, words: true });

/** A column of numbers in which gains and losses differ in colour. */
export const toned = (column) => ({ ...column, tone: (row) => ["loss", null, "gain"][Math.sign(column.key(row)) + 1] });

export const scrolling = (label, content) =>
  html("div", { class: "scroll", role: "group", "aria-label": label, tabindex: 0 }, content);

/** A column has a `title`, a `cell` for each row, and a `key` to sort by if it can be sorted. The first names the row. */
export function table(label, columns, rows, { most = 25, faint } = {}) {
  const body = html("tbody");
  const more = html("p", { class: "more" });
  const heads = columns.map((column) => {
    const title = column.key && rows.length > 1 ? button(column.title, () => sortBy(column)) : column.title;
    return html("th", { scope: "col", class: column.words ? "words" : null }, title);
  });
  let order;

  // Words go upward at first and numbers downward.
  function sortBy(column) {
    const head = heads[columns.indexOf(column)];
    const upward = head.ariaSort ? head.ariaSort === "descending" : column.words;
    for (const each of heads) each.ariaSort = null;
    head.ariaSort = upward ? "ascending" : "descending";
    order = (a, b) => compare(column.key(a), column.key(b), upward ? 1 : -1);
    draw();
  }

  function cells(row) {
    return columns.map(({ cell, words, tone }, place) => {
      const attributes = { scope: place ? null : "row", class: words ? "words" : tone?.(row) };
      return html(place ? "td" : "th", attributes, cell(row));
    });
  }

  function draw() {
    const first = order ? leading(rows, order, most) : rows.slice(0, most);
    fill(
      body,
      first.map((row) => html("tr", { class: faint?.(row) ? "faint" : null }, cells(row))),
    );
    count.textContent = `${whole(first.length)} of ${whole(rows.length)} rows. `;
    more.hidden = first.length === rows.length;
  }

  const count = html("span");
  const showMore = () => {
    most += 100;
    draw();
  };
  fill(more, count, button("Show more", showMore));
  draw();
  return html("div", {}, scrolling(label, html("table", {}, html("thead", {}, html("tr", {}, heads)), body)), more);
}

/** What is not known comes last either way. */
function compare(a, b, sign) {
  if (typeof a === "string" && typeof b === "string") return sign * collator.compare(a, b);
  const missing = (value) => value == null || Number.isNaN(value);
  return missing(a) - missing(b) || sign * (a - b);
}

/** The first `most` rows in this order, without sorting the rest. */
function leading(rows, order, most) {
  let kept = [];
  let last;
  for (const row of rows) {
    if (last === undefined || order(row, last) < 0) kept.push(row);
    if (kept.length < 8 * most) continue;
    kept = kept.sort(order).slice(0, most);
    last = kept.at(-1);
  }
  return kept.sort(order).slice(0, most);
}
