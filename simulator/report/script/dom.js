// Building elements. Strings always become text, so that no name in a run is taken for markup.

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else if (value != null) element.setAttribute(name, value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

export const html = (tag, attributes = {}, ...children) => build(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const note = (...children) => html("p", { class: "note" }, children);

export const button = (text, onclick, attributes) => html("button", { type: "button", onclick, ...attributes }, text);

/** A labelled list to choose from. `onchange` gets the position of the choice. */
export function menu(label, choices, chosen, onchange) {
  const options = choices.map((text, place) => html("option", { selected: place === chosen ? "" : null }, text));
  const select = html("select", { name: label, onchange: () => onchange(select.selectedIndex) }, options);
  return html("label", {}, html("span", {}, label), select);
}

/** Replace an element's children, and keep the keyboard on the menu that it was on. */
export function refill(element, ...children) {
  const focused = element.contains(document.activeElement) && document.activeElement.name;
  fill(element, children);
  [...element.querySelectorAll("select")].find((each) => each.name === focused)?.focus();
}

/** A section that is built when it is first opened, and is not printed. */
export function folded(title, content) {
  const details = html("details", { class: "screen" }, html("summary", {}, title));
  details.addEventListener("toggle", () => details.append(content()), { once: true });
  return details;
}

export const range = (length) => Array.from({ length }, (_, at) => at);
