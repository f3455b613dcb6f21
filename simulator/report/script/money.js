// The bankroll and its falls, and the best and worst weeks.
import { unpacked } from "./archive.js";
import { showBets } from "./bets.js";
import { chart, DATES } from "./chart.js";
import { choice, named, shown, view } from "./choice.js";
import { button, html, note } from "./dom.js";
import { briefPercent, date, gain, money, percent, signed, units, whole } from "./format.js";
import { numeric, table, toned } from "./table.js";

/** A line of values by matchday for each strategy that is there, styled by its place. */
function matchdayLines(strategies, values) {
  return strategies.flatMap((strategy, style) => {
    const days = strategy && unpacked(strategy.matchdays);
    return days ? [{ name: strategy.name, style, x: days.date, y: values(days) }] : [];
  });
}

export function bankrollPanel(strategies) {
  const series = matchdayLines(strategies, (days) => units(days.bankroll));
  const base = strategies[0].starting_bankroll;
  const log = series.some(({ y }) => y.some((value) => value > 30 * base));
  return { label: log ? "Bankroll (log scale)" : "Bankroll", format: money, series, base, log, height: 280 };
}

/** Without this, a line would not add up to the profit beside it. */
export function movedElsewhere(strategies) {
  const names = strategies.filter((each) => each?.partial && each.bets).map((each) => each.name);
  return (
    names.length > 0 &&
    note(`These bankrolls also moved on matches that are left out of this comparison: ${names.join("; ")}.`)
  );
}

/** Weeks run from Tuesday to Monday, so that a weekend's matches stay together. Day 5 was a Tuesday. */
function weekOf(day) {
  const from = 7 * Math.floor((day - 5) / 7) + 5;
  return { from, to: from + 6 };
}

export const OPEN_WEEK = { label: "That week's bets", run: (stop) => showBets(shown(), weekOf(stop.x)) };

view("bankroll", () => {
  const series = matchdayLines(shown(), (days) => days.drawdown.map((fall) => -fall));
  const falls = { label: "Drawdown", format: percent, tick: briefPercent, series, base: 0, height: 130 };
  return [
    chart("Bankroll and drawdown", DATES, [bankrollPanel(shown()), falls], OPEN_WEEK),
    movedElsewhere(shown()),
    shown()
      .filter((each) => each.stride > 1)
      .map(({ name, stride, totals_only }) =>
        note(
          `To keep this file small, ${name} has a point every ${stride} matchdays and no list of weeks. ${totals_only ? "Run it by itself for them all" : "bankroll.csv has them all"}.`,
        ),
      ),
  ];
});

function weeksOf(strategy) {
  const days = unpacked(strategy.matchdays);
  const weeks = new Map();
  for (const [at, day] of days.date.entries()) {
    const { from, to } = weekOf(day);
    const week = weeks.get(from) ?? { from, to, bets: 0, staked: 0, profit: 0 };
    for (const key of ["bets", "staked", "profit"]) week[key] += days[key][at];
    if (week.bets) weeks.set(from, week);
  }
  return weeks;
}

view("weeks", () => {
  const { followed, beside } = choice;
  if (followed.stride > 1 || !followed.bets) return [];
  const weeks = [...weeksOf(followed).values()].sort((a, b) => b.profit - a.profit);
  const theirs = beside?.stride === 1 && weeksOf(beside);
  const open = ({ from, to }) => button(date(from), () => showBets(shown(), { from, to }), { class: "link" });
  const columns = [
    { title: "Week from", words: true, cell: open },
    numeric("Bets", (week) => week.bets, whole),
    toned(numeric("Profit", (week) => week.profit / 100, gain)),
    theirs
      ? toned(numeric(named(beside, 1), (week) => theirs.get(week.from)?.profit / 100, gain))
      : numeric("Yield", (week) => week.profit / week.staked, signed),
  ].map((column) => ({ ...column, key: null }));
  const list = (title, rows) => html("div", {}, html("h3", {}, title), table(title, columns, rows, { most: 5 }));
  return [list(`Best weeks of ${followed.name}`, weeks), list(`Worst weeks of ${followed.name}`, weeks.toReversed())];
});
