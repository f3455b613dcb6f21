// A sweep's figures over any two of its keys.
import { forecasters, index, parsed, strategies } from "./archive.js";
import { extent } from "./axes.js";
import { showBets } from "./bets.js";
import { choose, fixedView } from "./choice.js";
import { button, html, menu, note, refill } from "./dom.js";
import { counted, gap, known, score, signed, whole } from "./format.js";
import { scrolling } from "./table.js";

const variants = parsed(index.variants);
const ofStrategies = variants.some((variant) => variant.strategy !== null);
const recordOf = (variant) => (ofStrategies ? strategies.get(variant.strategy) : forecasters.get(variant.forecaster));
const sizeOf = (record) => record.bets ?? record.matches;
const last = (key) => key.split(".").at(-1);
const distinct = (rows, key) => [...new Set(rows.map((row) => row[key]))].filter((value) => value !== null);

const ALL = "all together";
const MEASURES = [
  { title: "Expected yield", key: "expected_yield", format: signed },
  { title: "Level yield", key: "level_yield", format: signed },
  { title: "CLV", key: "clv", format: signed },
  { title: "Yield", key: "yield", format: signed },
  { title: "ROI", key: "roi", format: signed },
  { title: "RPS gap to the market", key: "rps_gap", format: gap, error: true },
  { title: "RPS", key: "rps", format: score, error: true },
].filter(({ key }) => variants.some((variant) => known(recordOf(variant)[key])));

/** Variants that share a cell count by their bets, so that one lucky bet cannot colour it. */
function pooled(records, key) {
  const valued = records.filter((each) => known(each[key]));
  const size = valued.reduce((sum, each) => sum + sizeOf(each), 0);
  const value = valued.reduce((sum, each) => sum + each[key] * sizeOf(each), 0) / size;
  const sound = records.some((each) => sizeOf(each) >= index.least_bets) && !records.some((each) => each.suspicious);
  return { records: records.toSorted((a, b) => a.rank - b.rank), value, size, sound };
}

/** Yields are shaded about zero, and forecasts' errors about the middle of their range. */
function shading(cells, { error }) {
  const [low, high] = extent(cells.filter((cell) => cell.sound).map((cell) => cell.value));
  const middle = error ? (low + high) / 2 : 0;
  const reach = Math.max(high - middle, middle - low);
  return ({ value, sound }) => {
    if (!sound || !known(value)) return { class: "few" };
    const merit = ((error ? -1 : 1) * (value - middle)) / reach;
    return { class: merit > 0 ? "up" : "down", style: `--depth:${Math.round(100 * Math.abs(merit))}%` };
  };
}

function openCell({ records }) {
  if (ofStrategies) {
    const pooling = `That cell pools ${records.length} variants. They are listed one at a time, the best first.`;
    showBets(records, {}, records.length > 1 ? pooling : "");
    // The bets are painted first, and the page behind them afterwards.
    requestAnimationFrame(() => setTimeout(() => choose({ followed: records[0] })));
  } else {
    choose({ forecaster: records[0] });
    location.hash = "forecaster";
  }
}

/** The grid is one stop for the Tab key, and the arrows move within it. */
function moveInGrid(event) {
  const cell = event.target.closest("td");
  const [down, right] =
    { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key] ?? [];
  const next = event.currentTarget.rows[cell.parentNode.rowIndex + down]?.cells[cell.cellIndex + right];
  if (!next?.querySelector("button")) return;
  event.preventDefault();
  next.firstChild.focus();
}

function grid(rows, down, across, measure) {
  const [labels, columns] = [distinct(rows, down), across ? distinct(rows, across) : [undefined]];
  const members = Map.groupBy(rows, (row) => JSON.stringify([row[down], row[across]]));
  const cells = labels.map((label) =>
    columns.map((column) => pooled((members.get(JSON.stringify([label, column])) ?? []).map(recordOf), measure.key)),
  );
  const shade = shading(cells.flat(), measure);
  const draw = (cell) => {
    const count = counted(cell.size, ...(ofStrategies ? ["bet"] : ["match", "matches"]));
    const title = `${count}, ${cell.records.length > 1 ? `in ${cell.records.length} variants` : cell.records[0]?.name}`;
    const content = [measure.format(cell.value), html("small", {}, whole(cell.size))];
    const tabindex = cell === cells[0][0] ? 0 : -1;
    return html(
      "td",
      shade(cell),
      cell.records.length > 0 && button(content, () => openCell(cell), { class: "cell", title, tabindex }),
    );
  };
  const head = html(
    "tr",
    {},
    html("td", { class: "corner" }, across && [`${last(across)} →`, html("br")], `${last(down)} ↓`),
    columns.map((column) => html("th", { scope: "col" }, column ?? measure.title)),
  );
  const body = labels.map((label, at) => html("tr", {}, html("th", { scope: "row" }, label), cells[at].map(draw)));
  const drawn = html(
    "table",
    { class: "heat", onkeydown: moveInGrid },
    html("thead", {}, head),
    html("tbody", {}, body),
  );
  return scrolling(`${measure.title} by ${[down, across].filter(Boolean).join(" and ")}`, drawn);
}

fixedView("heat-map", () => {
  if (!MEASURES.length) return note("No variant has a figure to map.");
  const place = html("div");
  const bases = distinct(
    variants.toSorted((a, b) => recordOf(a).rank - recordOf(b).rank),
    "base",
  );
  let chosen = { base: bases[0], measure: MEASURES[0].title };

  function draw() {
    const own = variants.filter((variant) => variant.base === chosen.base);
    const swept = Object.keys(own[0]).filter(
      (key) => !["strategy", "base", "forecaster"].includes(key) && own[0][key] !== null,
    );
    const keys = swept.toSorted((a, b) => distinct(own, b).length - distinct(own, a).length);
    const down = keys.includes(chosen.down) ? chosen.down : keys[0];
    const others = keys.filter((key) => key !== down);
    const across = others.includes(chosen.across) ? chosen.across : others[0];
    const rest = others.filter((key) => key !== across);
    const rows = own.filter((row) => rest.every((key) => [ALL, row[key]].includes(chosen[key] ?? ALL)));
    const setting = (label, key, choices, current) =>
      menu(label, choices, Math.max(0, choices.indexOf(current)), (at) => {
        chosen = { ...chosen, [key]: choices[at] };
        draw();
      });
    const controls = [
      bases.length > 1 && setting("Variants of", "base", bases, chosen.base),
      setting(
        "Figure",
        "measure",
        MEASURES.map((each) => each.title),
        chosen.measure,
      ),
      setting("Rows", "down", keys, down),
      across && setting("Columns", "across", others, across),
      rest.map((key) => setting(key, key, [ALL, ...distinct(own, key)], chosen[key])),
    ];
    const measure = MEASURES.find((each) => each.title === chosen.measure);
    refill(place, html("div", { class: "controls" }, controls), grid(rows, down, across, measure));
  }

  draw();
  return place;
});
