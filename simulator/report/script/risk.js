// Other ways in which the same seasons could have gone.
import { unpacked } from "./archive.js";
import { chart, DATES } from "./chart.js";
import { shown, view } from "./choice.js";
import { note } from "./dom.js";
import { figureTable } from "./figures.js";
import { known, share, units } from "./format.js";
import { bankrollPanel } from "./money.js";

// Resampling proves nothing impossible or certain.
const chance = (value) => (known(value) ? share(Math.min(0.999, Math.max(0.001, value))) : "–");

const CHANCES = [
  ["Ends with a loss", "Less money at the end than at the start", "risk_of_loss", chance],
  ["Loses half", "Down to half of the starting bankroll at some point", "risk_of_halving", chance],
  ["Is ruined", "The risk of ruin: down to a tenth of it, or to too little for a bet", "risk_of_ruin", chance],
];
const WITHOUT_EDGE = [
  "Is ruined if it has no edge",
  "The same swings, but breaking even at best in the long run",
  "risk_of_ruin_without_edge",
  chance,
];

view("chances", () => {
  const differs = shown().some((each) => chance(each.risk_of_ruin_without_edge) !== chance(each.risk_of_ruin));
  const missing = shown().filter((each) => !known(each.risk_of_ruin));
  return [
    figureTable("The chance that it…", differs ? [...CHANCES, WITHOUT_EDGE] : CHANCES),
    missing.map(({ name }) =>
      note(
        `The risks of ${name} were not estimated. That needs picks on ten matchdays; if it has them, run it by itself.`,
      ),
    ),
  ];
});

view("histories", () => {
  const panels = shown().flatMap((strategy, style) => {
    if (!strategy.histories) return [];
    const [bands, panel] = [unpacked(strategy.histories), bankrollPanel([strategy])];
    const [low, y, high] = [bands.low, bands.median, bands.high].map(units);
    const series = [
      { ...panel.series[0], name: "actual", style },
      { name: "the middle history, and nine in ten", style: "-quiet", x: bands.date, y, low, high },
    ];
    return [{ ...panel, label: `${panel.label} of ${strategy.name}`, series, height: 220 }];
  });
  return chart("The real bankroll among the other histories", DATES, panels);
});
