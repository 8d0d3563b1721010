// Keeps a chart on screen in step with the state, and tells the state what the user does to it.
import { byId, data } from "./data.js";
import { FONT } from "./frame.js";
import { showLegend } from "./legend.js";
import { isMove, moved } from "./moves.js";
import { setView, state, update } from "./state.js";
import { sentences } from "./text.js";

// Our own buttons replace Plotly's, which speak English, need a mouse and offer to upload the chart.
const CONFIG = { displayModeBar: false, showTips: false, doubleClick: false, showAxisDragHandles: false, showAxisRangeEntryBoxes: false };
const drawnFrom = new Map();

export const sizeOf = (chart) => ({ width: byId(chart.id).clientWidth, height: byId(chart.id).clientHeight });

export const fullLayout = (figure, size) => ({
  ...size, ...figure.layout, showlegend: false, hovermode: "closest", hoverlabel: { align: "left" },
  font: { family: FONT, size: 13, color: "#1a1a1a" }, separators: data.words.decimal + data.words.thousands,
});

const inputsOf = (chart, view) => JSON.stringify([chart.dependsOn(), view, sizeOf(chart)]);

/** Does nothing if the chart already shows the state. */
export async function draw(chart) {
  const view = state.views[chart.viewKey()], inputs = inputsOf(chart, view), size = sizeOf(chart);
  if (!size.width || inputs === drawnFrom.get(chart)) return;
  drawnFrom.set(chart, inputs);
  const figure = chart.figure(size), layout = fullLayout(figure, size);
  // On a phone, a finger on the whole view should scroll the page.
  if (figure.frame && matchMedia("(pointer: coarse)").matches) layout.dragmode = view ? "pan" : false;
  showLegend(byId(`${chart.id}-legend`), figure.keys);
  byId(`${chart.id}-note`).textContent = sentences(figure.caption, figure.note);
  byId(`${chart.id}-whole`).disabled = !view;
  await Plotly.react(chart.id, figure.traces, layout, CONFIG);
}

function followDragging(chart, plot) {
  const keepCamera = (change) => {
    if (!change["scene.camera"]) return;
    // The chart shows this already, and a redrawing would interrupt the user's hand.
    const { eye, center, up } = change["scene.camera"];
    drawnFrom.set(chart, inputsOf(chart, { eye, center, up }));
    byId(`${chart.id}-whole`).disabled = false;
    setView(chart.viewKey(), { eye, center, up });
  };
  plot.on("plotly_relayouting", keepCamera);
  plot.on("plotly_relayout", (change) => {
    keepCamera(change);
    if ("xaxis.range[0]" in change || "yaxis.range[0]" in change) setView(chart.viewKey(), { x: [...plot.layout.xaxis.range], y: [...plot.layout.yaxis.range] });
  });
  // Plotly tells of no camera after a touch, and of the one before a turn of the wheel.
  const askForCamera = ({ target }) => target.matches("canvas") && target.dispatchEvent(new MouseEvent("mouseup"));
  for (const type of ["touchend", "wheel"]) plot.addEventListener(type, askForCamera, { passive: true });
}

function followClicks(chart, plot) {
  // In 3D, Plotly calls it a click as long as a button is down over a point, even to turn the view.
  let pressedAt, pointed;
  plot.on("plotly_hover", ({ points }) => { pointed = points[0].customdata; });
  plot.on("plotly_unhover", () => { pointed = undefined; });
  plot.on("plotly_click", ({ points: [{ customdata, z }] }) => {
    if (z === undefined && customdata !== undefined) update(chart.choice(customdata));
  });
  plot.addEventListener("pointerdown", (event) => { pressedAt = event; });
  plot.addEventListener("pointerup", (event) => {
    const isStill = pressedAt && Math.hypot(event.clientX - pressedAt.clientX, event.clientY - pressedAt.clientY) < 5;
    if (event.target.matches("canvas") && isStill && pointed !== undefined) setTimeout(update, 0, chart.choice(pointed));
  });
}

/** Call once the chart has been drawn. */
export function listenTo(chart) {
  const plot = byId(chart.id), move = (key) => setView(chart.viewKey(), moved(chart.figure(sizeOf(chart)), key));
  followDragging(chart, plot);
  followClicks(chart, plot);
  plot.on("plotly_doubleclick", () => setTimeout(move, 0, "0"));
  plot.addEventListener("keydown", (event) => {
    if (!isMove(event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    move(event.key);
  });
  for (const button of plot.parentElement.querySelectorAll("[data-move]")) button.onclick = () => move(button.dataset.move);
  new ResizeObserver(() => requestAnimationFrame(() => draw(chart))).observe(plot);
}
