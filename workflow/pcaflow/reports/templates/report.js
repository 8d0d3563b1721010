"use strict";
const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const SYMBOLS = ["circle", "square", "triangle-up", "diamond", "triangle-down", "cross",
  "triangle-left", "x", "triangle-right", "hexagon", "pentagon", "star"];
const SYMBOLS_3D = ["circle", "square", "diamond"];
const ACTIVE = data.palette[0], SUPPLEMENTARY = "#B84F00", MOST_NAMED = 24;
const everyRow = data.ids.map((_, row) => row);
const rows = everyRow.slice(0, data.fitted), newRows = everyRow.slice(data.fitted);
const supplementary = new Set(data.supplementary);
const format = (value) => (value === null ? data.words.missing : value.toLocaleString(document.documentElement.lang,
  { maximumSignificantDigits: 5, notation: value && Math.abs(Math.log10(Math.abs(value))) > 7 ? "scientific" : "standard" }));
const entry = (name, value) => name + data.words.colon + (typeof value === "string" ? value : format(value));

// Plotly reads its labels as HTML, and would fill in %{…}.
const asText = (text) => String(text).replace(/[&<>%]/g, (mark) => `&#${mark.charCodeAt(0)};`);
const narrow = innerWidth < 500, half = narrow ? 8 : 14;
const shorten = (text) => (text.length > 2 * half ? `${text.slice(0, half - 1)}…${text.slice(-half)}` : text);
const say = (key, count) => data.words[key].replace("{count}", count);
const axisIndices = () => ["x-axis", "y-axis", ...(byId("three").checked ? ["z-axis"] : [])].map((id) => +byId(id).value);
const chosenAxes = () => axisIndices().map((index) => data.axes[index]);
const chosenColour = () => data.colours[byId("colour").value];

function colourValue(colour, row) {
  const value = colour.values[row];
  return (colour.texts ? colour.texts[row] : colour.groups ? colour.groups[value] : value) ?? null;
}

function describe(row) {
  const colour = row < data.fitted && chosenColour();
  return [
    data.ids[row],
    ...chosenAxes().map((axis) => entry(axis.name, axis.scores[row])),
    colour && entry(colour.name, colourValue(colour, row)),
    supplementary.has(row) && data.words.f_supplementary,
  ].filter(Boolean);
}

// A legend copies its group's first point, which should not be a hollow one.
const activeFirst = (members) => members.sort((a, b) => supplementary.has(a) - supplementary.has(b));

function points(members, marker, more) {
  const [x, y, z] = chosenAxes().map((axis) => members.map((row) => axis.scores[row]));
  const size = Math.max(4, Math.min(10, 120 / Math.sqrt(rows.length))) * (z ? 0.6 : 1);
  const shape = marker.symbol ?? "circle";
  const symbol = supplementary.size ? members.map((row) => shape + (supplementary.has(row) && !shape.endsWith("-open") ? "-open" : "")) : shape;
  return {
    type: z ? "scatter3d" : "scatter", mode: "markers", x, y, z, customdata: members, showlegend: false,
    marker: { size, opacity: 0.85, ...marker, symbol, line: { width: supplementary.size ? 1.5 : 0, color: marker.colorscale ? "#555" : marker.color, ...marker.line } },
    hoverinfo: "text", hovertext: members.map((row) => describe(row).map(asText).join("<br>")), ...more,
  };
}

function colouredPoints() {
  const colour = chosenColour(), symbols = byId("three").checked ? SYMBOLS_3D : SYMBOLS;
  if (!colour) return [points(rows, { color: ACTIVE })];
  const absent = rows.filter((row) => colour.values[row] === (colour.groups ? -1 : null));
  const traces = absent.length ? [points(absent, { color: data.palette.at(-1) }, { name: data.words.missing, showlegend: true })] : [];
  if (colour.groups) {
    return colour.groups.map((group, index) => points(
      activeFirst(rows.filter((row) => colour.values[row] === index)),
      { color: data.palette[index], symbol: symbols[index % symbols.length] },
      { name: asText(shorten(group)), showlegend: true, legendrank: index },
    )).concat(traces).sort((a, b) => b.x.length - a.x.length); // a large group must not hide a small one
  }
  const known = rows.filter((row) => colour.values[row] !== null);
  const colorbar = { title: { text: asText(shorten(colour.name)), side: "right" }, thickness: 12, outlinewidth: 0 };
  return [...traces, points(known, { color: known.map((row) => colour.values[row]), colorscale: "Viridis", colorbar })];
}

function unfittedPoints() {
  const key = { x: [null], y: [null], z: [null], name: data.words.f_supplementary, showlegend: true };
  return [
    ...(supplementary.size ? [points([], { color: "#555" }, { ...key, marker: { color: "#555", symbol: "circle-open" } })] : []),
    ...(newRows.length ? [points(newRows, { color: "#000", symbol: "x" }, { name: data.words.f_new_rows, showlegend: true })] : []),
  ];
}

function searched() {
  const query = byId("search").value.trim();
  const exact = everyRow.filter((row) => data.ids[row] === query);
  const found = exact.length || !query ? exact : everyRow.filter((row) => data.ids[row].toLowerCase().includes(query.toLowerCase()));
  const details = found.slice(0, 3).map((row) => describe(row).join(", ")).join(" · ");
  const absent = data.sampled ? data.words.p_not_in_sample : data.words.p_not_found;
  const said = [!exact.length && (data.sampled || !found.length) && absent, found.length && say("p_found", found.length), details];
  byId("found").textContent = query ? said.filter(Boolean).join(" · ") : "";
  if (!found.length) return [];
  const text = found.map((row) => (found.length <= MOST_NAMED ? asText(shorten(data.ids[row])) : ""));
  return [points(found, { symbol: "circle-open", color: "#000", size: 17, line: { width: 2 } },
    { name: "search", mode: "markers+text", text, textposition: "top center" })];
}

function draw(id, traces, layout) {
  const common = {
    margin: { l: 55, r: 10, t: 30, b: 55 }, font: { family: "system-ui, sans-serif", size: 13, color: "#1a1a1a" },
    separators: data.words.decimal + data.words.thousands, hovermode: "closest", hoverlabel: { align: "left" },
    legend: { orientation: "h", y: 1, yanchor: "bottom" },
    // On a phone, a finger on the chart should scroll the page.
    ...(matchMedia("(pointer: coarse)").matches && !layout.scene ? { dragmode: false } : {}),
  };
  // A fixed list of buttons: the default one offers to upload the chart.
  const modeBarButtons = [layout.scene ? ["resetCameraDefault3d", "toImage"] : ["zoom2d", "pan2d", "resetScale2d", "toImage"]];
  return Plotly.react(id, traces, { ...common, ...layout }, { responsive: true, displaylogo: false, displayModeBar: narrow ? false : "hover", modeBarButtons });
}

const axisLayout = (axis, more) => ({ title: { text: axis.title, standoff: 6 }, automargin: true, gridcolor: "#eef0f2", zerolinecolor: "#b9bec3", ...more });

function drawIndividuals() {
  const [x, y, z] = chosenAxes();
  byId("z-axis-label").hidden = !z;
  const layout = z
    ? { scene: { xaxis: axisLayout(x), yaxis: axisLayout(y), zaxis: axisLayout(z), aspectmode: "cube", camera: { eye: { x: 1.5, y: -1.5, z: 0.9 } }, uirevision: 1 }, margin: { l: 0, r: 0, t: 30, b: 0 } }
    : { xaxis: axisLayout(x), yaxis: axisLayout(y, { scaleanchor: "x" }) };
  return draw("individuals", [...colouredPoints(), ...unfittedPoints(), ...searched()], layout);
}

function shownVariables() {
  const [x, y] = axisIndices().map((index) => data.variables.correlations[index]);
  const oneAxis = x === y;
  return data.variables.names
    .map((name, j) => ({ name, label: data.variables.labels[j], x: x[j], y: y[j], cos2: x[j] ** 2 + (oneAxis ? 0 : y[j] ** 2), extra: data.variables.supplementary[j] }))
    .filter((one) => one.x !== null && one.y !== null && one.cos2 >= +byId("cos2").value - 1e-9);
}

// The best shown variables are named, where a name would not cover another.
function withRoom(variables) {
  const perLetter = 19 / Math.min(byId("circle").clientWidth, byId("circle").clientHeight), named = [];
  for (const one of [...variables].sort((a, b) => b.cos2 - a.cos2)) {
    const room = (perLetter * shorten(one.label).length) / 2;
    const outward = one.x < 0 ? -1 : 1, up = (one.y < 0 ? -1.2 : 1.2) * perLetter;
    // A name too long to stand beside its tip slides inward, above or below it.
    const wanted = Math.abs(one.x) + room + 0.03, across = outward * Math.min(wanted, 1.28 - room);
    const places = [...(wanted + room > 1.28 ? [] : [0]), 1, -1, 2, -2, 3, -3].map((lines) => [across, one.y + lines * up]);
    const place = places.find(([x, y]) => Math.abs(y) < 1.22
      && named.every((other) => Math.abs(other.x - x) > other.room + room || Math.abs(other.y - y) > 1.7 * perLetter));
    if (place && named.length < MOST_NAMED) named.push({ x: place[0], y: place[1], room, text: asText(shorten(one.label)) });
  }
  return named;
}

function drawCircle() {
  const [x, y] = chosenAxes(), variables = shownVariables(), crowded = variables.length > 60;
  byId("cos2-value").textContent = format(+byId("cos2").value);
  byId("shown").textContent = `${say("p_shown", variables.length)}.`;
  const traces = [false, true].flatMap((extra) => {
    const own = variables.filter((one) => one.extra === extra), color = extra ? SUPPLEMENTARY : ACTIVE;
    const lines = (one) => [one.name, entry(x.name, one.x), entry(y.name, one.y), entry("cos²", one.cos2)];
    return [{
      mode: "lines", x: own.flatMap((one) => [0, one.x, null]), y: own.flatMap((one) => [0, one.y, null]), hoverinfo: "skip",
      line: { color, width: crowded && !extra ? 0.4 : 1.5, dash: extra ? "dash" : "solid" }, opacity: crowded && !extra ? 0.4 : 1,
      name: data.words.f_supplementary, showlegend: extra && own.length > 0,
    }, {
      mode: "markers", name: extra ? "supplementary" : "active", showlegend: false, x: own.map((one) => one.x), y: own.map((one) => one.y),
      marker: { color, size: crowded ? 4 : 7 }, hoverinfo: "text", hovertext: own.map((one) => lines(one).map(asText).join("<br>")),
    }];
  });
  const square = { range: [-1.25, 1.25], constrain: "domain", dtick: 0.5 };
  return draw("circle", traces, {
    xaxis: axisLayout(x, square), yaxis: axisLayout(y, { ...square, scaleanchor: "x" }),
    shapes: [{ type: "circle", x0: -1, y0: -1, x1: 1, y1: 1, line: { color: "#777", width: 1 }, layer: "below" }],
    annotations: withRoom(variables).map(({ x, y, text }) => ({ x, y, text, showarrow: false, font: { size: 12 }, bgcolor: "rgba(255,255,255,0.7)", borderpad: 0 })),
  });
}

function download(name, header, columns) {
  const french = data.words.decimal === ",";
  const cell = (value) => {
    if (typeof value === "number") return String(value).replace(".", data.words.decimal);
    if (typeof value !== "string") return value ?? "";
    // A spreadsheet would run text that starts like a formula.
    const formula = /^[\s\0-\x1f]*[-=+@＝＋－＠]|^[\t\r]/.test(value) && !/^[-+]?\d+([.,]\d+)?$/.test(value);
    return `"${formula ? "'" : ""}${value.replaceAll('"', '""')}"`;
  };
  const lines = [header, ...columns[0].map((_, row) => columns.map((column) => column[row]))];
  const text = lines.map((line) => line.map(cell).join(french ? ";" : ",")).join("\r\n");
  const link = Object.assign(document.createElement("a"), { download: `${name}.csv` });
  link.href = URL.createObjectURL(new Blob([`\ufeff${text}\r\n`], { type: "text/csv" }));
  link.click();
}

byId("download-individuals").onclick = () => {
  const axes = [...new Set(chosenAxes())], colours = [chosenColour()].filter(Boolean);
  download("individuals", ["id", ...axes.map((axis) => axis.column), ...colours.map((colour) => colour.name)],
    [data.ids, ...axes.map((axis) => axis.scores), ...colours.map((colour) => everyRow.map((row) => colourValue(colour, row)))]);
};
byId("download-variables").onclick = () => {
  const [x, y] = chosenAxes(), variables = shownVariables();
  download("circle", ["variable", x.column, y.column, "cos2"], ["name", "x", "y", "cos2"].map((key) => variables.map((one) => one[key])));
};
for (const button of document.querySelectorAll("[data-table]")) {
  const [header, columns] = JSON.parse(byId("tables").textContent)[button.dataset.table];
  button.onclick = () => download(button.dataset.table, header, columns);
}

const drawBoth = () => Promise.all([drawIndividuals(), drawCircle()]);
[byId("x-axis").value, byId("y-axis").value] = data.plane;
byId("z-axis").value = data.axes.findIndex((_, index) => !data.plane.includes(index));
byId("colour").value = data.colour ?? "";
byId("x-axis").onchange = byId("y-axis").onchange = drawBoth;
byId("z-axis").onchange = byId("colour").onchange = byId("search").oninput = drawIndividuals;
byId("cos2").oninput = drawCircle;
byId("three").onchange = () => {
  if (document.createElement("canvas").getContext("webgl")) return drawIndividuals();
  byId("three").checked = false;
  byId("found").textContent = data.words.p_no_3d;
};
addEventListener("beforeprint", () => {
  for (const details of document.querySelectorAll("details")) details.open = true;
});
drawBoth().then(() => { document.body.dataset.ready = "true"; });
