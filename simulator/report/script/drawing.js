// One panel of a chart, as SVG.
import { dateTicks, extent, numberTicks, scale } from "./axes.js";
import { range, svg } from "./dom.js";
import { brief, known } from "./format.js";

const [LEFT, RIGHT, TOP, BOTTOM] = [46, 14, 8, 22];

/** The picture, with the scales `x` and `y` and a `cursor` to move. `domain` is the part of the x axis in view. */
export function drawPanel(panel, axis, domain, width) {
  const { series, height = 240, log, base, tick = brief } = panel;
  const visible = series.map((each) => inView(each, domain));
  const values = series.flatMap((each, place) =>
    visible[place].flatMap((at) => [each.y[at], each.low?.[at], each.high?.[at]]),
  );
  const heights = panel.range ?? extent([base, ...(log ? values.filter((value) => value > 0) : values)]);
  const x = scale(domain, [LEFT + 4, width - RIGHT]);
  const y = scale(heights, [height - BOTTOM - 4, TOP], log);
  const level = (value, kind) => svg("path", { class: kind, d: `M${LEFT} ${y(value)}H${width}` });
  const room = Math.max(4, width / 100);
  const across = axis.dates
    ? dateTicks(domain, room)
    : numberTicks(domain, room + 1).map((value) => [value, (axis.tick ?? brief)(value)]);
  const cursor = svg("path", { class: "cursor" });
  const picture = svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, "aria-hidden": true },
    numberTicks(heights, height / 40, log).map((value) => [
      level(value, "rule"),
      svg("text", { x: LEFT - 5, y: y(value) + 4, "text-anchor": "end" }, tick(value)),
    ]),
    across.map(([value, label]) => [
      svg("path", { class: "rule", d: `M${x(value)} ${TOP}V${height - BOTTOM}` }),
      svg("text", { x: Math.min(x(value), width - 4 * label.length), y: height - 6, "text-anchor": "middle" }, label),
    ]),
    known(base) && level(base, "base"),
    svg(
      "svg",
      {
        x: LEFT,
        width: width - LEFT,
        height: height - BOTTOM,
        viewBox: `${LEFT} 0 ${width - LEFT} ${height - BOTTOM}`,
      },
      panel.diagonal && svg("path", { class: "base", d: `M${domain.map((value) => `${x(value)} ${y(value)}`)}` }),
      series.map((each, place) => marks(each, visible[place], x, y)).reverse(),
      cursor,
    ),
  );
  return { picture, cursor, x, y, height };
}

/** The points to draw: those in view, and the one on either side so that a line reaches the edges. */
function inView({ x, y, mark }, [low, high]) {
  const all = range(x.length).filter((at) => known(y[at]));
  return mark === "dots" ? all : all.filter((_, place) => !(x[all[place + 1]] <= low || x[all[place - 1]] >= high));
}

/** A line of `steps` holds its value until the next, since nothing moves between matchdays. */
function marks(series, points, x, y) {
  const { mark = "steps", style } = series;
  if (!points.length) return [];
  const at = (values, point) => `${x(series.x[point])} ${y(values[point])}`;
  const step = (values, point) => `H${x(series.x[point])}V${y(values[point])}`;
  const line = (values) =>
    `M${at(values, points[0])}${points.map((point) => (mark === "steps" ? step(values, point) : `L${at(values, point)}`)).join("")}`;
  const back = () =>
    points
      .toReversed()
      .map((point) =>
        mark === "steps" ? `V${y(series.low[point])}H${x(series.x[point])}` : `L${at(series.low, point)}`,
      );
  const dots = () => points.map((point) => `M${at(series.y, point)}h0`).join("");
  return [
    series.low && svg("path", { class: `band s${style}`, d: `${line(series.high)}${back().join("")}Z` }),
    !["dots", "band"].includes(mark) && svg("path", { class: `line s${style}`, d: line(series.y) }),
    (mark.endsWith("dots") || points.length === 1) && svg("path", { class: `dots s${style}`, d: dots() }),
  ];
}
