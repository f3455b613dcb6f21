// How sure the figures are, and the profit beside what the closing prices expected.

import { unpacked } from "./archive.js";
import { extent, scale } from "./axes.js";
import { chart, DATES } from "./chart.js";
import { named, shown, view } from "./choice.js";
import { html, note } from "./dom.js";
import { figureTable } from "./figures.js";
import { gain, known, percent, plain, share, signed, span } from "./format.js";
import { OPEN_WEEK } from "./money.js";

const ESTIMATES = [
  ["Yield", "Profit / staked", "yield"],
  ["Level yield", "The same bets at equal stakes", "level_yield"],
  ["CLV", "The yield that the closing prices expected", "clv"],
  ["Expected yield", "From both; the verdict rests on it", "expected_yield"],
];

view("intervals", () => {
  const ends = (strategy, key) => [strategy[`${key}_low`], strategy[key], strategy[`${key}_high`]];
  const all = shown().flatMap((strategy) => ESTIMATES.flatMap(([, , key]) => ends(strategy, key)));
  const across = scale(extent([0, ...all]), [3, 97]);
  const bar = (strategy, style, key) => {
    const [low, value, high] = ends(strategy, key);
    const place = `--zero:${across(0)}%;--low:${across(low ?? value)}%;--value:${across(value)}%;--high:${across(high ?? value)}%`;
    const words = [
      shown().length > 1 && html("span", { class: "unseen" }, strategy.name),
      html("b", {}, signed(value)),
      " ",
      span(low, high),
    ];
    return (
      known(value) &&
      html("dd", {}, html("span", { class: `interval s${style}`, style: place }), html("span", {}, words))
    );
  };
  const rows = ESTIMATES.filter(([, , key]) => shown().some((each) => known(each[key]))).map(([title, meaning, key]) =>
    html(
      "div",
      {},
      html("dt", {}, title, html("small", {}, meaning)),
      shown().map((each, style) => bar(each, style, key)),
    ),
  );
  const key = html(
    "div",
    { class: "legend" },
    shown().map((each, style) => html("span", {}, named(each, style))),
  );
  return rows.length > 0 && [key, html("dl", { class: "intervals" }, rows)];
});

const pValue = (value) => (known(value) && value < 0.001 ? "<0.001" : plain(value));

view("fragility", () =>
  figureTable("How fragile is it?", [
    ["Yield without the five best bets", "", "yield_without_best", signed],
    [
      "Haircut that ends the profit",
      "The share of every win that you could fail to get: 5% turns odds of 3.00 into 2.90",
      "break_even_haircut",
      percent,
    ],
    [
      "Corrected p-value",
      "How often luck alone would give some strategy here so good a record. An edge needs 0.025 or less",
      "p_value",
      pValue,
    ],
  ]),
);

function running(cents) {
  let sum = 0;
  return cents.map((each) => (sum += each) / 100);
}

view("closing", () => {
  const panels = shown().flatMap((strategy, style) => {
    if (!strategy.clv_coverage) return [];
    const days = unpacked(strategy.matchdays);
    const series = [
      { name: "actual", style, x: days.date, y: running(days.covered_profit) },
      { name: "expected by the close", style: "-quiet", x: days.date, y: running(days.expected) },
    ];
    const part =
      strategy.clv_coverage < 0.99 ? `, on the ${share(strategy.clv_coverage)} of stakes with a closing price` : "";
    return [{ label: `Profit of ${strategy.name}${part}`, format: gain, series, base: 0, height: 200 }];
  });
  if (!panels.length)
    return note("There is no CLV for these bets: they were placed at the close, or have no closing prices.");
  return [
    chart("Actual profit, and what the closing prices expected", DATES, panels, OPEN_WEEK),
    note("The closing prices are the market's last and best guess. Profit that they did not expect is usually luck."),
  ];
});
