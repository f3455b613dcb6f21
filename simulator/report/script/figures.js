// The followed strategy's figures, each with what it means.
import { index, parsed, strategies } from "./archive.js";
import { showBets } from "./bets.js";
import { badge, breakable, named, notKept, shown, view } from "./choice.js";
import { button, html, note } from "./dom.js";
import { counted, gain, known, money, percent, price, share, signed, span, whole } from "./format.js";
import { numeric, table, textual } from "./table.js";

/** A row for each figure [title, meaning, key, format, small print] that is known, and a column for each strategy. */
export function figureTable(label, figures) {
  const rows = figures.filter(([, , key]) => shown().some((strategy) => strategy[key] != null));
  const columns = shown().map((strategy, style) => ({
    title: named(strategy, style),
    cell: ([, , key, format, below]) => [format(strategy[key]), html("small", {}, below?.(strategy))],
  }));
  const names = { title: label, words: true, cell: ([title, meaning]) => [title, html("small", {}, meaning)] };
  return rows.length > 0 && html("div", { class: "figures" }, table(label, [names, ...columns], rows));
}

const interval = (key) => (strategy) => span(strategy[`${key}_low`], strategy[`${key}_high`]);
const words = (text) => html("span", { class: "wraps" }, text ?? "–");

const RECORD = [
  [
    "Expected yield",
    "What to expect of more such bets, from both the results and the closing prices",
    "expected_yield",
    signed,
    interval("expected_yield"),
  ],
  [
    "Bets",
    "Void ones are not counted",
    "bets",
    whole,
    (each) => each.open_bets > 0 && `${whole(each.open_bets)} more open`,
  ],
  ["Staked", "For a lay, its liability", "staked", money],
  ["Profit", "After commission", "profit", gain],
  ["Yield", "Profit / staked", "yield", signed],
  ["Strike rate", "The share of bets that won", "strike_rate", percent],
  ["Average odds", "", "average_odds", (odds) => price(Math.round(100 * odds) / 100)],
  [
    "Longest losing run",
    "Bets lost in a row",
    "longest_losing_run",
    whole,
    (each) => known(each.losing_run_by_chance) && `chance gives about ${whole(each.losing_run_by_chance)}`,
  ],
];

const BANKROLL = [
  ["Starting bankroll", "", "starting_bankroll", money, (each) => each.reset === "season" && "each season"],
  ["Final bankroll", "", "final_bankroll", money, (each) => each.reset === "season" && "last season only"],
  ["Bust", "Left with less than the least stake, or a thousandth of the start", "bust", words],
  ["ROI", "Profit / starting bankroll", "roi", signed],
  ["Max drawdown", "The largest fall from a peak, as a share of the peak", "max_drawdown", share],
  [
    "Prices",
    "Whose, and when they were taken",
    "prices",
    words,
    (each) => known(each.priced) && each.priced < 1 && `for ${share(each.priced)} of matches`,
  ],
  ["Pick", "How it chooses its bets", "pick", (rule) => words(rule && breakable(rule))],
  ["Where", "What every bet must meet as well", "where", words],
  ["Stake", "How it sizes them", "stake", (rule) => words(rule && breakable(rule))],
  ["Forecast", "", "forecast", (name) => words(name && breakable(name))],
  ["Commission", "On net winnings in each market of a match", "commission", percent],
  ["Haircut", "The share taken off every price's winnings", "haircut", percent],
];

view("followed", () => [
  shown().map((strategy, style) =>
    html(
      "div",
      { class: "story" },
      html("h3", {}, html("span", {}, named(strategy, style)), badge(strategy.verdict)),
      strategies.size > 1 && html("p", {}, `It ${strategy.story}`),
      strategy.outlook?.map((sentence) => html("p", {}, sentence)),
      strategy.bets > 0 && button(`See its ${counted(strategy.bets, "bet")}`, () => showBets([strategy])),
    ),
  ),
  html("div", { class: "grid" }, figureTable("Record", RECORD), figureTable("Bankroll and rules", BANKROLL)),
]);

const LIMITS = {
  max_bet: "over the largest share of the bankroll for one bet",
  max_stake: "over the largest stake",
  max_exposure: "over the share that one matchday may risk",
  funds: "more than was left",
  min_stake: "under the least stake",
};
const limits = parsed(index.limits);

view("limits", () => {
  const { true: unkept = [], false: kept = [] } = Object.groupBy(shown(), (each) => each.totals_only);
  const names = kept.map((each) => each.name);
  const rows = limits.filter((row) => names.includes(row.strategy));
  const columns = [
    textual("Strategy", (row) => row.strategy),
    textual("What happened", (row) => `${row.fate}: ${LIMITS[row.limit] ?? "a limit"} (${row.limit})`),
    numeric("Bets", (row) => row.bets, whole),
    numeric("Wanted", (row) => row.wanted, money),
    numeric("Staked", (row) => row.staked, money),
  ];
  const none = kept.length > 0 && note(`No bet of ${names.join(" or ")} was cut or refused.`);
  return [rows.length ? table("Limits", columns, rows) : none, unkept.map(notKept)];
});
