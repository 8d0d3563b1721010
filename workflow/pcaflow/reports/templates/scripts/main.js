// Starts the page, and has everything follow the state.
import { byId } from "./data.js";
import { draw, listenTo } from "./chart.js";
import { circle } from "./circle.js";
import { listenToControls, showControls } from "./controls.js";
import { showDetails } from "./details.js";
import { showFound } from "./found.js";
import { individuals } from "./individuals.js";
import { offerChart, offerStills } from "./saving.js";
import { follow } from "./state.js";

const CHARTS = [individuals, circle], TYPING_PAUSE = 150;
let waiting;

async function drawCharts() {
  await Promise.all(CHARTS.map(draw));
  if (!waiting) document.body.dataset.ready = "true";
}

function show(change = {}) {
  delete document.body.dataset.ready;
  showControls();
  showFound();
  showDetails();
  clearTimeout(waiting);
  // The charts wait for a pause in the typing, or each key would wait for them.
  waiting = "query" in change && setTimeout(() => { waiting = false; drawCharts(); }, TYPING_PAUSE);
  if (waiting) return undefined;
  const drawing = drawCharts();
  if ("row" in change && !byId("details").hidden) byId("details").scrollIntoView({ block: "nearest", behavior: "smooth" });
  return drawing;
}

listenToControls();
offerStills();
follow(show);
// After Back, a browser may put its own memory into the controls.
addEventListener("pageshow", showControls);
addEventListener("beforeprint", () => {
  for (const details of document.querySelectorAll("details")) details.open = true;
});
await show();
for (const chart of CHARTS) {
  listenTo(chart);
  offerChart(chart);
}
