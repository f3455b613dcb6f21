// The strategy that is followed, the one set beside it and the forecaster. Every view is drawn from these.
import { forecasters, strategies } from "./archive.js";
import { html, note, refill } from "./dom.js";

export const choice = {};
const listeners = [];

export function choose(changes) {
  Object.assign(choice, changes);
  if (choice.beside === choice.followed) choice.beside = undefined;
  if (changes.followed) choice.forecaster = forecasters.get(choice.followed.forecast) ?? choice.forecaster;
  choice.forecaster ??= forecasters.values().next().value;
  for (const listener of listeners) listener();
}

export const onChoice = (listener) => listeners.push(listener);

/** Keep the element with this id filled by `content`, if the page has one. It depends on the choice's `keys`. */
export function view(id, content, keys = ["followed", "beside"]) {
  const element = document.getElementById(id);
  let drawn;
  onChoice(() => {
    if (!element || (drawn && keys.every((key) => drawn[key] === choice[key]))) return;
    drawn = { ...choice };
    refill(element, content());
  });
}

/** As `view`, for what no choice changes. */
export function fixedView(id, content) {
  const element = document.getElementById(id);
  if (element) refill(element, content());
}

/** The followed strategy and any beside it. Their places are their styles. */
export const shown = () => [choice.followed, choice.beside].filter(Boolean);

export const notKept = ({ name }) =>
  note(
    `This sweep kept only the totals of ${name}. For its bets, run it by itself, or sweep with betting.all_bets: true.`,
  );

export const swatch = (style, mark) => html("span", { class: `swatch s${style}`, "data-mark": mark });

/** A variant's name may break before each of its settings. */
export const breakable = (name) => name.split(/(?=\[)/).map((part) => [html("wbr"), part]);

export const named = (record, style) => [swatch(style), breakable(record.name)];

export const badge = (verdict) => html("span", { class: `verdict ${verdict}` }, verdict);

export const strategyLink = (name) => html("a", { href: "#strategy", "data-strategy": name }, breakable(name));

document.addEventListener("click", ({ target }) => {
  const { strategy, forecaster } = target.closest("a")?.dataset ?? {};
  if (strategy !== undefined) choose({ followed: strategies.get(strategy) });
  if (forecaster !== undefined) choose({ forecaster: forecasters.get(forecaster) });
});
