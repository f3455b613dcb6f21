// A judged log: how each row was counted, and the record beside its backtest.
import { index, parsed } from "./archive.js";
import { chart } from "./chart.js";
import { fixedView, shown, view } from "./choice.js";
import { fill, html, menu, note } from "./dom.js";
import { briefPercent, counted, gain, known, money, price, signed, whole } from "./format.js";
import { numeric, table, textual } from "./table.js";

const small = (text) => html("small", {}, text);
const why = (row) => [row.reason, row.late && "logged after kick-off"].filter(Boolean).join("; ");
const matchOf = (row) => [row.home, row.away].filter(Boolean).join(" v ");

const LOG_COLUMNS = [
  numeric("Line", (row) => row.line, whole),
  textual(
    "Counted as",
    (row) => row.status,
    (row) => [row.status, small(why(row))],
  ),
  textual("Match", matchOf, (row) => [
    matchOf(row),
    small(row.date?.slice(0, 10)),
    row.found !== matchOf(row) && small(row.found),
  ]),
  textual(
    "Bet",
    (row) => row.selection ?? "",
    (row) => [row.side === "lay" && "lay ", row.selection, small(row.read_as)],
  ),
  numeric("Odds", (row) => row.odds, price),
  numeric("Stake", (row) => row.stake, money),
  numeric(
    "Profit",
    (row) => (["open", "not counted"].includes(row.status) ? null : row.profit),
    gain,
    (row) => row.differs && `the log: ${gain(row.logged_profit)}; ours: ${gain(row.our_profit)}`,
  ),
];

fixedView("log-rows", () => {
  const rows = parsed(index.log);
  const kinds = [
    ["every row", rows],
    ...Map.groupBy(rows, (row) => row.status),
    ["logged after kick-off", rows.filter((row) => row.late)],
    ["profit differs from ours", rows.filter((row) => row.differs)],
  ].filter(([, some]) => some.length);
  const place = html("div");
  const list = (at) => fill(place, table("The log's rows", LOG_COLUMNS, kinds[at][1], { most: 10 }));
  const titles = kinds.map(([title, some]) => `${title} (${whole(some.length)})`);
  return [
    html("div", { class: "controls" }, menu("Show", titles, 0, list)),
    list(0),
    index.unlisted_rows > 0 &&
      note(`To keep this file small, ${counted(index.unlisted_rows, "more row")} are only in log.csv.`),
  ];
});

view("tracks", () =>
  shown().map(({ name }, style) => {
    if (!Object.hasOwn(index.tracks, name)) return note(`${name} is not set against a backtest.`);
    // The first few bets swing so widely that they would flatten the rest.
    const all = parsed(index.tracks[name]);
    const rows = all.filter((row) => row.bets >= all.at(-1).bets / 10);
    const column = (key) => rows.map((row) => row[key]);
    const panel = (label, key) => {
      const [x, low, high] = ["bets", `${key}_low`, `${key}_high`].map(column);
      const series = [
        { name: "the log", style, mark: "line", x, y: column(key) },
        { name: "the backtest's 95% band", style: "-quiet", mark: "band", x, y: low, low, high },
      ];
      return column(key).some(known) && { label, format: signed, tick: briefPercent, series, base: 0, height: 190 };
    };
    const panels = [panel("Level yield so far", "yield"), panel("CLV so far", "clv")].filter(Boolean);
    return chart(`${name} beside its backtest`, { label: "Bets", format: whole }, panels);
  }),
);
