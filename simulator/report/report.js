"use strict";

const touch = matchMedia("(pointer: coarse)").matches;
const axis = { automargin: true, gridcolor: "#eceef1", zerolinecolor: "#59626f", title: { standoff: 8 } };
const look = {
  font: { family: getComputedStyle(document.body).fontFamily, size: 12, color: "#1c2430" },
  margin: { l: 10, r: 10, t: 8, b: 10 },
  showlegend: false,
  legend: { orientation: "h", y: 1.1 },
  hoverlabel: { namelength: -1 },
  dragmode: touch ? false : "zoom", // a finger must still scroll the page
  xaxis: axis,
  yaxis: axis,
};

async function draw(figure) {
  const chart = figure.querySelector(".chart");
  const { data, layout } = JSON.parse(figure.querySelector("script").textContent);
  delete layout.height; // the element has it, and the chart follows the element
  await Plotly.newPlot(chart, data, { ...layout, template: { layout: look } }, { displayModeBar: false, responsive: true });
  for (const button of figure.querySelectorAll(".legend button")) {
    button.onclick = () => {
      const visible = button.getAttribute("aria-pressed") === "false";
      button.setAttribute("aria-pressed", visible);
      Plotly.restyle(chart, { visible }, data.flatMap((trace, at) => (trace.legendgroup === button.dataset.group ? [at] : [])));
    };
  }
}

// Names go upward at first and numbers downward. A cell with no number is last either way.
function sort(header) {
  const table = header.closest("table"), column = header.cellIndex, was = header.getAttribute("aria-sort");
  const sign = (was ? was === "descending" : column === 0) ? 1 : -1;
  for (const other of header.parentElement.cells) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const names = new Intl.Collator("en", { numeric: true });
  const order = (a, b) =>
    column === 0
      ? sign * names.compare(a.textContent, b.textContent)
      : ("value" in b.dataset) - ("value" in a.dataset) || sign * (a.dataset.value - b.dataset.value) || 0;
  table.tBodies[0].append(...[...table.tBodies[0].rows].sort((a, b) => order(a.cells[column], b.cells[column])));
}

for (const header of document.querySelectorAll(".sortable thead th")) header.onclick = () => sort(header);

addEventListener("beforeprint", () => {
  for (const svg of document.querySelectorAll(".main-svg")) {
    svg.setAttribute("viewBox", `0 0 ${svg.getAttribute("width")} ${svg.getAttribute("height")}`);
  }
});
addEventListener("afterprint", () => {
  for (const svg of document.querySelectorAll(".main-svg")) svg.removeAttribute("viewBox");
});

(async () => {
  for (const figure of document.querySelectorAll("figure")) {
    await new Promise((resume) => setTimeout(resume)); // so that the page can be read and scrolled meanwhile
    await draw(figure);
  }
  document.body.dataset.drawn = "";
})();
