// Each module fills its own parts of the page, where the page has them.
import { strategies } from "./archive.js";
import { choose } from "./choice.js";
import "./figures.js";
import "./forecasts.js";
import "./funnel.js";
import "./heat-map.js";
import "./league.js";
import "./log.js";
import "./luck.js";
import "./models.js";
import "./money.js";
import "./pickers.js";
import "./risk.js";
import "./splits.js";
import "./theme.js";

const opening = document.body.dataset;
choose({
  followed: strategies.get(opening.followed) ?? strategies.values().next().value,
  beside: strategies.get(opening.beside),
});
opening.drawn = "";
