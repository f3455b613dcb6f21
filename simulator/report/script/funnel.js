// Every strategy's yield against its number of bets.
import { strategies } from "./archive.js";
import { chart } from "./chart.js";
import { choose, fixedView } from "./choice.js";
import { briefPercent, signed, whole } from "./format.js";

fixedView("funnel", () => {
  const groups = Map.groupBy(
    [...strategies.values()].filter((each) => each.bets >= 20),
    (each) => each.verdict,
  );
  const series = Object.entries({ edge: 0, losing: 1, unclear: "-quiet" }).map(([name, style]) => {
    const column = (key) => (groups.get(name) ?? []).map((each) => each[key]);
    return { name, style, mark: "dots", x: column("bets"), y: column("level_yield"), about: column("name") };
  });
  const axis = { label: "Bets", format: whole, points: true };
  const panel = { label: "Level yield", format: signed, tick: briefPercent, series, base: 0, height: 260 };
  const follow = { label: "Follow it", run: (stop) => choose({ followed: strategies.get(stop.about) }) };
  return chart("Every strategy with 20 bets or more: the fewer, the wilder the yield", axis, [panel], follow);
});
