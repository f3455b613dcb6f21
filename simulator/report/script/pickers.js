// The menus that make the choice.
import { forecasters, strategies } from "./archive.js";
import { choice, choose, fixedView, onChoice } from "./choice.js";
import { menu } from "./dom.js";

function picker(label, key, records) {
  const names = records.map((each) => each?.name ?? "nothing");
  const field = menu(label, names, 0, (place) => choose({ [key]: records[place] }));
  onChoice(() => {
    field.lastChild.selectedIndex = records.indexOf(choice[key]);
  });
  return field;
}

fixedView("pickers", () => [
  picker("Follow", "followed", [...strategies.values()]),
  strategies.size > 1 && picker("Beside", "beside", [undefined, ...strategies.values()]),
]);
fixedView("forecaster-picker", () => picker("Forecaster", "forecaster", [...forecasters.values()]));
fixedView("model-picker", () => picker("Model", "forecaster", [...forecasters.values()]));
