// A chart's keys as elements of the page, so that a keyboard can switch its groups too.
import { element, upTo } from "./data.js";
import { toggleGroup } from "./state.js";

/** Corners around a point, at each of the distances in turn. */
function polygon(corners, degrees = 0, radii = [6]) {
  const corner = (place) => [Math.sin, (turn) => -Math.cos(turn)].map((side) => radii[place % radii.length] * side((2 * Math.PI * place) / corners + (degrees * Math.PI) / 180));
  return `M${upTo(corners).map(corner).join("L")}Z`;
}

const SWATCHES = {
  circle: polygon(24, 0, [5]), square: polygon(4, 45, [6.5]), diamond: polygon(4), pentagon: polygon(5), hexagon: polygon(6), star: polygon(10, 0, [7, 3]),
  "triangle-up": polygon(3), "triangle-right": polygon(3, 90), "triangle-down": polygon(3, 180), "triangle-left": polygon(3, 270),
  cross: "M-2-6h4v4h4v4h-4v4h-4v-4h-4v-4h4Z", x: "M0-3l3-3 3 3-3 3 3 3-3 3-3-3-3 3-3-3 3-3-3-3 3-3Z",
  hourglass: "M-5-5h10l-10 10h10Z", "cross-thin": "M-6 0h12M0-6v12",
};

function swatch({ symbol, dash, colour }) {
  const [picture, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  const paint = dash || symbol.endsWith("-open") ? { fill: "none", stroke: colour, "stroke-width": 1.5 } : { fill: colour };
  const attributes = { d: dash ? "M-8 0h16" : SWATCHES[symbol.replace("-open", "")], "stroke-dasharray": dash === "dash" ? "4 2" : "none", ...paint };
  for (const [name, value] of Object.entries(attributes)) path.setAttribute(name, value);
  picture.setAttribute("viewBox", "-8 -8 16 16");
  picture.setAttribute("aria-hidden", "true");
  picture.append(path);
  return picture;
}

function keyElement(key) {
  if (!key.toggles) return element("span", { className: "key" }, swatch(key), key.name);
  const button = element("button", { type: "button", className: "key", onclick: () => toggleGroup(...key.toggles) }, swatch(key), key.name);
  button.setAttribute("aria-pressed", !key.isHidden);
  return button;
}

export function showLegend(legend, keys) {
  const focused = [...legend.children].indexOf(document.activeElement);
  const title = (key, place) => (key.title && key.title !== keys[place - 1]?.title ? [element("b", {}, key.title)] : []);
  legend.replaceChildren(...keys.flatMap((key, place) => [...title(key, place), keyElement(key)]));
  legend.children[focused]?.focus();
}
