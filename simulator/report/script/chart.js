// A chart of panels that share their x axis, their zoom and a cursor, for mouse, finger and keyboard alike.
import { extent } from "./axes.js";
import { swatch } from "./choice.js";
import { button, fill, folded, html } from "./dom.js";
import { drawPanel } from "./drawing.js";
import { date } from "./format.js";
import { asTable, described, stopsOf, valueAt } from "./readings.js";

export const DATES = { label: "Date", format: date, dates: true };
const MOVES = { ArrowLeft: -1, ArrowRight: 1, PageUp: -10, PageDown: 10, Home: -Infinity, End: Infinity };

/**
 * A panel has a `label`, a `format` and `series`, each with a `name`, a `style`, `x` and `y`. With `axis.points` the
 * cursor visits each point by itself. `action` has a `label`, and a function to `run` on the cursor's stop.
 */
export function chart(title, axis, panels, action) {
  const stops = stopsOf(axis, panels);
  if (!stops.length) return null;
  const full = axis.range ?? extent(stops.map((each) => each.x));
  const legends = panels.map(() => html("div", { class: "legend" }));
  const canvases = panels.map(({ height = 240 }) => html("div", { class: "canvas", style: `--height:${height}px` }));
  const reading = html("span", { class: "reading" });
  const spoken = html("span", { class: "unseen", "aria-live": "polite" });
  const act = action && button(action.label, () => action.run(stops[place]), { disabled: "" });
  let [domain, drawn, place, width, pressed] = [full, [], null, 0, null];

  function draw() {
    drawn = panels.map((panel) => drawPanel(panel, axis, domain, width));
    for (const [at, canvas] of canvases.entries()) fill(canvas, drawn[at].picture);
    read();
  }

  function read() {
    const stop = stops[place];
    reading.textContent = stop?.text ?? "";
    for (const [at, panel] of panels.entries()) {
      const values = panel.series.map((each) =>
        html(
          "span",
          {},
          swatch(each.style, each.mark),
          each.name,
          " ",
          html("b", {}, stop && !axis.points && valueAt(panel, each, stop.x)),
        ),
      );
      fill(legends[at], html("strong", {}, panel.label), values);
      if (stop && drawn[at]) drawn[at].cursor.setAttribute("d", cursorPath(drawn[at], stop));
    }
    if (act) act.disabled = !stop;
  }

  function moveTo(next) {
    place = Math.max(0, Math.min(stops.length - 1, next));
    if (stops[place].x < domain[0] || stops[place].x > domain[1]) zoom(1);
    else read();
  }

  /** About the cursor, or else the middle. */
  function zoom(factor) {
    const size = Math.min(full[1] - full[0], Math.max(14, factor * (domain[1] - domain[0])));
    const middle = stops[place]?.x ?? (domain[0] + domain[1]) / 2;
    const low = Math.max(full[0], Math.min(full[1] - size, middle - size / 2));
    domain = [low, low + size];
    draw();
  }

  function point(event) {
    const { left, top } = event.currentTarget.getBoundingClientRect();
    const { x, y } = drawn[0];
    const away = stops.map((stop) =>
      stop.x < domain[0] || stop.x > domain[1]
        ? Infinity
        : Math.hypot(left + x(stop.x) - event.clientX, axis.points ? top + y(stop.y) - event.clientY : 0),
    );
    moveTo(away.reduce((best, distance, at) => (distance < away[best] ? at : best), 0));
  }

  function release(event) {
    if (!pressed) return;
    const ends = [stops[pressed.place].x, stops[place].x];
    if (Math.abs(event.clientX - pressed.clientX) < 8) action?.run(stops[place]);
    else if (axis.dates && ends[0] !== ends[1]) {
      domain = extent(ends);
      draw();
    }
  }

  function onkeydown(event) {
    if (event.key in MOVES) moveTo((place ?? -1) + MOVES[event.key]);
    else if (event.key === "Enter" && action && place !== null) action.run(stops[place]);
    else if (axis.dates && "+-".includes(event.key)) zoom(event.key === "+" ? 0.5 : 2);
    else return;
    event.preventDefault();
    spoken.textContent = [reading, ...(axis.points ? [] : legends)]
      .flatMap((each) => [...each.childNodes])
      .map((each) => each.textContent)
      .join(". ");
  }

  for (const canvas of canvases) {
    canvas.onpointermove = point;
    canvas.onpointerdown = (event) => {
      point(event);
      // A finger only moves the cursor, since it cannot hover first.
      pressed = event.pointerType !== "touch" && { place, clientX: event.clientX };
    };
    canvas.onclick = release;
  }
  const about = `${title}. ${described(axis, panels)} The arrow keys read its values.`;
  const plot = html(
    "div",
    { class: "plot", role: "application", "aria-label": about, tabindex: 0, onkeydown },
    panels.map((_, at) => [legends[at], canvases[at]]),
    !axis.dates && html("div", { class: "axis-label" }, axis.label),
  );
  new ResizeObserver(([{ contentRect }]) => {
    if (!contentRect.width || contentRect.width === width) return;
    width = contentRect.width;
    draw();
  }).observe(plot.querySelector(".canvas"));
  read();
  const zooms = axis.dates && [
    button("+", () => zoom(0.5), { "aria-label": "Zoom in" }),
    button("−", () => zoom(2), { "aria-label": "Zoom out" }),
    button("All", () => zoom(Infinity), { "aria-label": "All dates" }),
  ];
  return html(
    "figure",
    {},
    html("figcaption", {}, title),
    html("div", { class: "tools" }, reading, act, zooms),
    plot,
    spoken,
    folded("As a table", () => asTable(title, axis, panels, stops)),
  );
}

function cursorPath({ x, y, height }, stop) {
  return "y" in stop ? `M${x(stop.x) - 7} ${y(stop.y)}a7 7 0 1 0 0 -.01` : `M${x(stop.x)} 0V${height}`;
}
