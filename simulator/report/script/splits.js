// Where the money was won and lost, and whether the edge that the forecast claimed was there.
import { index, unpacked } from "./archive.js";
import { showBets } from "./bets.js";
import { chart } from "./chart.js";
import { choice, named, notKept, shown, view } from "./choice.js";
import { button, html, note, range } from "./dom.js";
import { briefPercent, counted, gain, signed, whole } from "./format.js";
import { numeric, table } from "./table.js";

// In the order of Splits.groups.
const WAYS = Object.entries({
  season: "season",
  league: "league",
  market: "market",
  selection: "selection",
  side: "side",
  bookmaker: "bookmaker",
  odds: "odds",
  time: "time before kick-off",
  edge: "claimed edge",
  home: "club",
});

/** A strategy's sums in one way of splitting, by group. */
function sumsBy(strategy, way) {
  if (!strategy.splits) return new Map();
  const columns = unpacked(strategy.splits);
  const rows = range(strategy.splits.rows).filter((row) => WAYS[columns.way[row]][0] === way);
  const sums = (row) => Object.fromEntries(strategy.splits.columns.map(([name]) => [name, columns[name][row]]));
  return new Map(rows.map((row) => [columns.group[row], sums(row)]));
}

function splitTable(way, title, sums, groups) {
  const open = (group, candidates) => showBets(candidates, { way, title, group });
  const alone = sums.length === 1;
  const columns = shown().flatMap((strategy, style) => {
    const of = (group) => sums[style].get(group) ?? {};
    const yieldOf = (group) => of(group).profit / of(group).staked;
    const tone = (group) =>
      of(group).bets >= index.least_bets ? ["down", null, "up"][Math.sign(yieldOf(group)) + 1] : "few";
    const clv = (group) => of(group).expected / of(group).covered;
    const profit = (group) => of(group).profit / 100;
    const below = (group) => of(group).bets && [counted(of(group).bets, "bet"), ", ", `CLV\u00a0${signed(clv(group))}`];
    const opening = (column) => ({
      ...column,
      tone,
      cell: (group) =>
        of(group).bets
          ? button(column.cell(group), () => open(group, [strategy]), { class: "cell", tabindex: -1 })
          : "–",
    });
    if (!alone) return opening(numeric(named(strategy, style), yieldOf, signed, below));
    return [
      numeric("Bets", (group) => of(group).bets, whole),
      numeric("Profit", profit, gain),
      opening(numeric("Yield", yieldOf, signed)),
      numeric("CLV", clv, signed),
    ];
  });
  const name = (group) => button(index.labels[way][group], () => open(group, shown()), { class: "link" });
  const first = { title: `By ${title}`, words: true, key: (group) => group, cell: name };
  const faint = (group) => sums.every((each) => !(each.get(group)?.bets >= index.least_bets));
  return table(`By ${title}`, [first, ...columns], groups, { most: 12, faint });
}

function whyNotSplit(strategy) {
  if (!strategy.bets) return note(`${strategy.name} has no bets.`);
  if (strategy.totals_only) return notKept(strategy);
  return note(`To keep this file small, ${strategy.name} is not split. Run it by itself to see its splits.`);
}

view("split-tables", () => {
  const [tables, single] = [[], []];
  for (const [way, title] of WAYS) {
    const sums = shown().map((strategy) => sumsBy(strategy, way));
    const groups = [...new Set(sums.flatMap((each) => [...each.keys()]))].sort((a, b) => a - b);
    const size = (group) => sums[0].get(group)?.bets ?? 0;
    if (["home", "league", "bookmaker"].includes(way)) groups.sort((a, b) => size(b) - size(a));
    if (groups.length > 1) tables.push(splitTable(way, title, sums, groups));
    if (groups.length === 1) single.push(`${title}: ${index.labels[way][groups[0]]}`);
  }
  const missing = shown().filter((each) => !each.splits);
  return [
    missing.map(whyNotSplit),
    single.length > 0 && note(`The same for all these bets are ${single.join("; ")}.`),
    choice.beside && note("Each cell has the yield, and under it the bets and their CLV."),
    html("div", { class: "columns" }, tables),
  ];
});

view("claims", () => {
  const series = shown().map((strategy, style) => {
    const bands = [...sumsBy(strategy, "edge").values()].filter(
      (band) => band.covered && band.claimed && band.bets >= 20,
    );
    const about = (band) => `${strategy.name}, ${counted(band.bets, "bet")}`;
    const per = (key) => bands.map((band) => band[key] / band.covered);
    return {
      name: strategy.name,
      style,
      mark: "line and dots",
      x: per("claimed"),
      y: per("expected"),
      about: bands.map(about),
    };
  });
  const claimed = [0, ...series.flatMap((each) => each.x)];
  const ends = [Math.min(...claimed), 1.05 * Math.max(...claimed)];
  const axis = { label: "Claimed edge", format: signed, tick: briefPercent, points: true, range: ends };
  const heights = [0, ...series.flatMap((each) => each.y)];
  const panel = { label: "CLV", format: signed, tick: briefPercent, series, base: 0, diagonal: true };
  panel.range = [1.1 * Math.min(...heights), Math.max(1.1 * Math.max(...heights), ends[1] / 4)];
  const drawn = chart("Claimed edge, and the CLV that came of it", axis, [panel]);
  const about =
    "Each point is a band of at least 20 bets. A forecast whose edges are real follows the rising line; one that is flat claims edges that the closing prices do not see.";
  return drawn && [drawn, note(about)];
});
