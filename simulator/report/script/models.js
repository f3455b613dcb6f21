// What a forecaster is, and what it had learnt in each league.
import { index, parsed } from "./archive.js";
import { chart, DATES } from "./chart.js";
import { choice, view } from "./choice.js";
import { html, menu, note, refill } from "./dom.js";
import { briefPercent, dayOf, money, percent, plain } from "./format.js";
import { numeric, table } from "./table.js";

const descriptions = new Map(Object.entries(parsed(index.descriptions)));
const inWords = (title, cell) => ({ title, cell, words: true });
const features = new Map(Object.entries(index.features));
const feature = (name) => [name, html("small", {}, features.get(name))];

function spelt(value) {
  if (Array.isArray(value)) return value.map(spelt).join(", ") || "none";
  if (value === null || typeof value !== "object") return String(value ?? "not set");
  return (
    Object.entries(value)
      .map(([key, each]) => `${key}: ${spelt(each)}`)
      .join(", ") || "none"
  );
}

view("model", model, ["forecaster"]);

function model() {
  const { name, fits } = choice.forecaster;
  const { type, options } = descriptions.get(name) ?? {};
  const plugin = index.plugins[type] ?? { options: {} };
  const { leagues, cut } = fits ? parsed(fits) : { leagues: [], cut: true };
  const columns = [
    inWords("Option", (key) => key),
    inWords("Value", (key) => spelt(options[key])),
    inWords("Meaning", (key) => plugin.options[key]),
  ];
  return [
    html("h3", {}, name),
    html("p", {}, plugin.about ?? "The run was stored without a description of it."),
    options?.members && html("p", {}, `Its members are ${spelt(options.members)}.`),
    type &&
      html(
        "details",
        {},
        html("summary", {}, `Its options (${type})`),
        table("Options", columns, Object.keys(options), { most: 100 }),
      ),
    leagues.length > 0 && learnt(leagues, options, plugin.options),
    cut && note("Not all that it learnt fits in this file. explain.json has the rest."),
  ];
}

function learnt(leagues, options, meanings) {
  const place = html("div");
  function draw(leagueAt, fitAt) {
    const { name, fits, weights } = leagues[leagueAt];
    const dates = fits.map((fit, at) => (at ? fit.date : `${fit.date} (current)`));
    const controls = [
      menu(
        "League",
        leagues.map((each) => each.name),
        leagueAt,
        (at) => draw(at, 0),
      ),
      fits.length > 0 && menu("As it stood on", dates, fitAt, (at) => draw(leagueAt, at)),
    ];
    const fit = fits[fitAt];
    refill(
      place,
      html("div", { class: "controls" }, controls),
      weights.length > 0 && weightChart(name, weights),
      fit && [settings(fit, options, meanings), rules(fit), fuzzySets(fit), html("div", { class: "grid" }, bars(fit))],
      fit?.cut && note("explain.json has more."),
    );
  }
  draw(0, 0);
  return place;
}

function weightChart(league, history) {
  const members = [...new Set(history.flatMap(([, weights]) => Object.keys(weights)))].slice(0, 30);
  const x = history.map(([day]) => dayOf(day));
  const series = members.map((name, place) => ({
    name,
    style: place % 8,
    x,
    y: history.map(([, weights]) => weights[name]),
  }));
  return chart(`How much each member counted, ${league}`, DATES, [{ label: "Weight", format: money, series, base: 0 }]);
}

function settings(fit, options, meanings) {
  const origin = ({ name, value, tried }) => {
    if (tried) return `Searched on earlier matches, among ${tried}`;
    if (!options) return "Not recorded";
    const given = options[name];
    const same = typeof given === "number" ? Math.abs(value - given) <= Math.abs(given) / 1000 : value === given;
    return same ? "Given in its options, not searched" : "Worked out by the model, not searched";
  };
  const columns = [
    inWords("Setting", ({ name, meaning }) => [name, html("small", {}, meaning || meanings[name])]),
    inWords("Value", ({ value }) => value),
    inWords("Where it came from", origin),
  ];
  return fit.settings.length > 0 && table("Settings", columns, fit.settings, { most: 60 });
}

function rules(fit) {
  return (
    fit.rules.length > 0 && [
      html("h4", {}, "Rules"),
      fit.sets.length > 0 && note("A fuzzy model blends its rules, each by how well the match fits it."),
      html(
        "ol",
        { class: "rules" },
        fit.rules.map((rule) => html("li", {}, rule)),
      ),
    ]
  );
}

function fuzzySets(fit) {
  const charts = fit.sets.map(({ input, x, sets }) => {
    const series = sets.map(({ name, grades }, place) => ({
      name: String(name),
      style: place % 8,
      mark: "line",
      x,
      y: grades,
    }));
    const panel = { label: "Fit", format: percent, tick: briefPercent, series, range: [0, 1], height: 150 };
    return chart(
      [String(input), features.get(input)].filter(Boolean).join(": "),
      { label: "Standard deviations from the usual value", format: plain },
      [panel],
    );
  });
  const about =
    "Each curve is what a rule means by a word such as low or high: how well each value of the input fits it.";
  return charts.length > 0 && [html("h4", {}, "Fuzzy sets"), note(about), html("div", { class: "grid small" }, charts)];
}

function bars({ ranking, importances, importance }) {
  const list = (title, about, rows) => {
    const largest = Math.max(...rows.map(([, value]) => Math.abs(value))) || 1;
    const bar = ([, value, used = true]) =>
      html("span", { class: `meter s${used ? 0 : "-quiet"}`, style: `width:${(100 * Math.abs(value)) / largest}%` });
    const columns = [
      inWords("Feature", ([name, , used]) => [used && html("b", {}, "used: "), feature(name)]),
      numeric(title, ([, value]) => value, plain),
      { title: html("span", { class: "unseen" }, "As a bar"), cell: bar },
    ];
    return (
      rows.length > 0 &&
      html("div", { class: "ranking" }, html("h4", {}, title), note(about), table(title, columns, rows, { most: 12 }))
    );
  };
  return [
    list("Importance", `How much the model leans on each feature${importance ? `: ${importance}` : ""}.`, importances),
    list("Merit", "How much each feature told about the results of earlier matches. The best are used.", ranking),
  ];
}
