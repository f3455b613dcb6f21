// The bets behind a week, a split or a heat map's cell, in a table that sorts and filters.
import { index, unpacked } from "./archive.js";
import { notKept } from "./choice.js";
import { button, fill, html, menu, note, refill } from "./dom.js";
import { counted, date, dayOf, gain, known, money, plain, price, signed, whole } from "./format.js";
import { numeric, table, textual, toned } from "./table.js";

const dialog = document.getElementById("bets");
const { labels } = index;
const SEARCHED = ["home", "away", "league", "selection", "side", "bookmaker"];

/** Of the first of these strategies, with a menu for the others. A filter has days `from` and `to`, or a `way` and `group`. */
export function showBets(candidates, given = {}, remark = "") {
  const filter = { ...given, text: "" };
  let [strategy] = candidates;
  const [heading, found] = [html("h2", { id: "bets-title" }), html("div")];
  const summary = html("p", { id: "bets-summary", role: "status" });

  function list() {
    const group = filter.way ? `, ${filter.title}: ${labels[filter.way][filter.group]}` : "";
    heading.textContent = `Bets of ${strategy.name}${group}`;
    const bets = strategy.listed && unpacked(strategy.listed);
    const rows = bets ? matching(bets, filter) : [];
    summary.textContent = bets ? summed(bets, rows) : "";
    fill(found, leftOut(strategy), rows.length > 0 && betTable(bets, rows));
  }

  const change = (changes) => {
    Object.assign(filter, changes);
    list();
  };
  const input = (label, attributes, changes) =>
    html("label", {}, label, html("input", { ...attributes, oninput: ({ target }) => change(changes(target.value)) }));
  const day = (label, key) =>
    input(label, { type: "date", value: known(filter[key]) ? date(filter[key]) : "" }, (text) => ({
      [key]: dayOf(text),
    }));
  const pick = (place) => {
    strategy = candidates[place];
    list();
  };
  const controls = html(
    "div",
    { class: "controls" },
    candidates.length > 1 &&
      menu(
        "Strategy",
        candidates.map((each) => each.name),
        0,
        pick,
      ),
    input("Find", { type: "search", placeholder: "club, league, selection" }, (text) => ({ text })),
    menu("Result", ["any", ...labels.result], 0, (place) => change({ result: place - 1 })),
    day("From", "from"),
    day("To", "to"),
  );
  list();
  refill(
    dialog,
    html(
      "div",
      { class: "bar" },
      heading,
      button("Close", () => dialog.close()),
    ),
    remark !== "" && note(remark),
    controls,
    summary,
    found,
  );
  dialog.showModal();
}

function leftOut(strategy) {
  if (strategy.totals_only && strategy.bets) return notKept(strategy);
  if (!strategy.listed) {
    return note(
      strategy.bets
        ? "To keep this file small, its bets are left out. bets.csv in the run's folder has them."
        : "It has no bets.",
    );
  }
  return (
    strategy.unlisted > 0 &&
    html(
      "p",
      { class: "warning" },
      `To keep this file small, its first ${counted(strategy.unlisted, "bet")} are left out of this list and its sums. bets.csv in the run's folder has them.`,
    )
  );
}

function matching(bets, { from, to, way, group, result, text }) {
  const tests = [];
  const dates = bets.date;
  const among = (ways, wanted) => {
    const columns = ways.map((each) => [bets[each], labels[each].map(wanted)]);
    tests.push((row) => columns.some(([codes, fits]) => fits[codes[row]]));
  };
  if (way) among(way === "home" ? ["home", "away"] : [way], (_, code) => code === group);
  if (result >= 0) among(["result"], (_, code) => code === result);
  for (const word of text.toLowerCase().match(/\S+/g) ?? [])
    among(SEARCHED, (label) => label.toLowerCase().includes(word));
  const rows = [];
  for (let row = 0; row < dates.length; row++) {
    if (!(dates[row] < from || dates[row] > to) && tests.every((test) => test(row))) rows.push(row);
  }
  return rows;
}

function summed({ risk, profit, result }, rows) {
  const voided = labels.result.findIndex((each) => each.startsWith("void"));
  let [count, staked, won] = [0, 0, 0];
  for (const row of rows) {
    if (result[row] === voided) continue;
    count += 1;
    staked += risk[row];
    won += profit[row];
  }
  const voids = rows.length > count ? `, and ${whole(rows.length - count)} ${labels.result[voided]}` : "";
  if (!count) return `No bets${voids}.`;
  return `${counted(count, "bet")}${voids}: staked ${money(staked / 100)}, profit ${gain(won / 100)}, yield ${signed(won / staked)}.`;
}

function betTable(bets, rows) {
  const label = (way, row) => labels[way][bets[way][row]];
  const small = (text) => html("small", {}, text);
  const line = (row) => (known(bets.line[row]) ? `, line ${plain(bets.line[row])}` : "");
  const goals = (row) => (known(bets.home_goals[row]) ? `${bets.home_goals[row]}–${bets.away_goals[row]}` : "");
  const lay = (row) => label("side", row) === "lay";
  const columns = [
    textual(
      "Date",
      (row) => bets.date[row],
      (row) => html("time", {}, date(bets.date[row])),
    ),
    textual(
      "Match",
      (row) => bets.home[row],
      (row) => [`${label("home", row)} v ${label("away", row)}`, small(label("league", row))],
    ),
    textual(
      "Bet",
      (row) => bets.selection[row],
      (row) => [lay(row) && "lay ", label("selection", row), line(row), small(label("bookmaker", row))],
    ),
    numeric("Odds", (row) => bets.price[row], price),
    numeric(
      "Staked",
      (row) => bets.risk[row] / 100,
      money,
      (row) => lay(row) && `to win ${money(bets.stake[row] / 100)}`,
    ),
    textual(
      "Result",
      (row) => bets.result[row],
      (row) => [label("result", row), small(goals(row))],
    ),
    toned(numeric("Profit", (row) => bets.profit[row] / 100, gain)),
    numeric("CLV", (row) => bets.clv[row], signed),
  ];
  const lines = labels.market.includes("handicap") && note("A handicap's line is added to the home team's goals.");
  return [table("Bets", columns, rows, { most: 50 }), lines];
}
