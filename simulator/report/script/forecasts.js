// How good each forecaster was, beside the market.
import { forecasters, index, parsed, unpacked } from "./archive.js";
import { chart, DATES } from "./chart.js";
import { breakable, choice, fixedView, view } from "./choice.js";
import { html, note, range } from "./dom.js";
import { briefPercent, gain, gap, percent, score, span, whole } from "./format.js";
import { searchable } from "./league.js";
import { numeric, table, textual } from "./table.js";

const { market } = index;
const withPrices = (row) => row.market_matches < row.matches && `${whole(row.market_matches)} with prices`;

fixedView("forecasters", () => {
  const link = ({ name }) => html("a", { href: "#forecaster", "data-forecaster": name }, breakable(name));
  const warned = (row) => row.suspicious && html("small", {}, "suspected of hindsight");
  const columns = [
    textual(
      "Forecaster",
      (row) => row.name,
      (row) => (row === market ? html("i", {}, row.name) : [link(row), warned(row)]),
    ),
    numeric(
      "RPS gap",
      (row) => row.rps_gap,
      gap,
      (row) => span(row.rps_gap_low, row.rps_gap_high, gap),
    ),
    numeric("RPS", (row) => row.rps, score),
    numeric("Matches", (row) => row.matches, whole, withPrices),
    numeric("Log loss", (row) => row.log_loss, score),
    numeric("Log loss gap", (row) => row.log_loss_gap, gap),
    numeric("Brier", (row) => row.brier, score),
    numeric("Accuracy", (row) => row.accuracy, percent),
  ];
  return searchable("Forecasters", columns, [market, ...forecasters.values()].filter(Boolean));
});

function calibration({ name, calibration }, style) {
  const { said, came, count } = unpacked(calibration);
  const tenths = range(count.length).filter((at) => count[at] >= 20);
  const about = tenths.map((at) => `${name}, ${whole(count[at])} probabilities`);
  return {
    name,
    style,
    mark: "line and dots",
    x: tenths.map((at) => said[at]),
    y: tenths.map((at) => came[at]),
    about,
  };
}

view("forecast-charts", forecastCharts, ["forecaster", "beside"]);

function forecastCharts() {
  const pair = new Set([choice.forecaster, forecasters.get(choice.beside?.forecast)]);
  const drawn = [...pair].filter((each) => each?.skill);
  if (!choice.forecaster.skill)
    return note("To keep this file small, this forecaster has no charts. forecasts.csv has its forecasts.");
  const unit = { format: percent, tick: briefPercent, range: [0, 1] };
  const curves = [...drawn.map(calibration), ...(market ? [calibration(market, "-quiet")] : [])];
  const lines = drawn.map(({ name, skill }, style) => ({
    name,
    style,
    x: unpacked(skill).date,
    y: unpacked(skill).ahead,
  }));
  return [
    chart("Calibration", { ...unit, label: "Probability given", points: true }, [
      { ...unit, label: "How often it happened", series: curves, diagonal: true },
    ]),
    choice.forecaster.market_matches > 0 &&
      chart("Skill against the market", DATES, [
        { label: "The market's RPS less its own, summed", format: gain, series: lines, base: 0 },
      ]),
  ];
}

const goalScores = parsed(index.goal_scores);

view("goal-markets", goalMarkets, ["forecaster"]);

function goalMarkets() {
  const rows = goalScores.filter((row) => row.forecaster === choice.forecaster.name);
  const interval = ({ log_loss_gap: middle, gap_error: error }) =>
    error && span(middle - 1.96 * error, middle + 1.96 * error, gap);
  const columns = [
    textual("Market", (row) => row.market),
    numeric("Log loss gap", (row) => row.log_loss_gap, gap, interval),
    numeric("Log loss", (row) => row.log_loss, score),
    numeric("Matches", (row) => row.matches, whole, withPrices),
  ];
  return rows.length > 0 && [html("h4", {}, "Its forecasts of goals"), table("Forecasts of goals", columns, rows)];
}
