// A chart in words and figures: where its cursor stops, what it reads there, and its text alternative.
import { extent } from "./axes.js";
import { range } from "./dom.js";
import { known, span } from "./format.js";
import { numeric, table, textual } from "./table.js";

/** Each x that any series has; or with `axis.points`, each point. */
export function stopsOf(axis, panels) {
  if (!axis.points) {
    const all = new Set(panels.flatMap((panel) => panel.series.flatMap((each) => [...each.x])));
    return [...all].sort((a, b) => a - b).map((x) => ({ x, text: axis.format(x) }));
  }
  const [panel] = panels;
  const stops = panel.series.flatMap((each) =>
    range(each.x.length).map((at) => {
      const [x, y, about] = [each.x[at], each.y[at], each.about[at]];
      return { x, y, about, text: `${about}: ${axis.label} ${axis.format(x)}, ${panel.label} ${panel.format(y)}` };
    }),
  );
  return stops.filter((stop) => known(stop.y)).sort((a, b) => a.x - b.x);
}

export function valueAt({ format }, series, x) {
  const at = series.x.indexOf(x);
  const band = series.low && span(series.low[at], series.high[at], format);
  if (series.mark === "band") return band;
  return format(series.y[at]) + (band ? ` (${band})` : "");
}

export function described(axis, panels) {
  const sentences = panels.flatMap(({ label, format, series }) =>
    series.map(({ name, y, mark, high }) => {
      const values = [...y, ...(mark === "band" ? high : [])].filter(known);
      const ends = axis.dates ? ` and ends at ${format(values.at(-1))}` : "";
      const spread = new Set(values).size > 1 ? `ranges from ${span(...extent(values), format)}${ends}` : null;
      return `${label}, ${name}, ${spread ?? `is ${format(values[0])}`}.`;
    }),
  );
  return sentences.join(" ");
}

export function asTable(title, axis, panels, stops) {
  const across = numeric(axis.label, (stop) => stop.x, axis.format);
  const [{ label, format }] = panels;
  if (axis.points) {
    return table(
      title,
      [textual("Point", (stop) => stop.about), across, numeric(label, (stop) => stop.y, format)],
      stops,
    );
  }
  const columns = panels.flatMap((panel) =>
    panel.series.map((series) => ({
      title: `${panel.label}, ${series.name}`,
      key: (stop) => series.y[series.x.indexOf(stop.x)],
      cell: (stop) => valueAt(panel, series, stop.x),
    })),
  );
  return table(title, [across, ...columns], stops);
}
