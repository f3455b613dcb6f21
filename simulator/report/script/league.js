// Every strategy in one table, and the featured ones' bankrolls.
import { index, strategies } from "./archive.js";
import { chart, DATES } from "./chart.js";
import { badge, choice, fixedView, onChoice, shown, strategyLink, view } from "./choice.js";
import { fill, html } from "./dom.js";
import { gain, share, signed, span, whole } from "./format.js";
import { bankrollPanel, movedElsewhere } from "./money.js";
import { numeric, table, textual } from "./table.js";

const VERDICTS = ["losing", "unclear", "edge"];
const figure = (title, key, format, below) => numeric(title, (row) => row[key], format, below);

const LEAGUE_COLUMNS = [
  textual(
    "Strategy",
    (row) => row.name,
    (row) => strategyLink(row.name),
  ),
  {
    title: "Verdict",
    key: (row) => VERDICTS.indexOf(row.verdict),
    cell: (row) => [badge(row.verdict), html("small", { class: "wraps" }, row.prices)],
  },
  figure("Expected yield", "expected_yield", signed, (row) => span(row.expected_yield_low, row.expected_yield_high)),
  figure("Yield", "yield", signed),
  figure(
    "CLV",
    "clv",
    signed,
    (row) => row.clv_coverage > 0 && row.clv_coverage < 0.99 && `on ${share(row.clv_coverage)}`,
  ),
  figure("Bets", "bets", whole),
  figure("Profit", "profit", gain, (row) => row.bust && `bust ${row.bust}`),
  figure("ROI", "roi", signed),
  figure("Max drawdown", "max_drawdown", share),
];

/** A table of records, with a box to find one by name when they are many. */
export function searchable(label, columns, records) {
  const place = html("div");
  const list = (text) => {
    const words = text.toLowerCase().split(/\s+/);
    const found = records.filter(({ name }) => words.every((word) => name.toLowerCase().includes(word)));
    fill(place, table(label, columns, found, { most: 12 }));
  };
  list("");
  const box = html("input", { type: "search", oninput: () => list(box.value) });
  return [
    records.length > 12 && html("div", { class: "controls finder" }, html("label", {}, "Find by name", box)),
    place,
  ];
}

fixedView("league", () => searchable("League table", LEAGUE_COLUMNS, [...strategies.values()]));

onChoice(() => {
  for (const link of document.querySelectorAll("[data-strategy]")) {
    link.ariaCurrent = link.dataset.strategy === choice.followed.name;
  }
});

view("bankrolls", () => {
  const others = index.featured.map((name) => strategies.get(name)).filter((each) => !shown().includes(each));
  const all = [choice.followed, choice.beside, ...others];
  return [chart("Bankrolls side by side", DATES, [bankrollPanel(all)]), movedElsewhere(all)];
});
