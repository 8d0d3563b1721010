// A chart as an image that stands alone: what is on screen, with its legend and its caption.
import { fullLayout, sizeOf } from "./chart.js";
import { NAME_SIZE, nameWidth } from "./names.js";
import { asText } from "./text.js";

// At 300 dots to the inch, this is over 20 cm.
const PRINT_WIDTH = 2700, PRINT_DPI = 300;
const KEY_LINE = 19, CAPTION_LINE = 15, WIDEST_KEY = 190;

function wrapped(text, width) {
  return text.split(" ").filter(Boolean).reduce((found, word) => {
    const fits = found.length && nameWidth(`${found.at(-1)} ${word}`) <= width;
    return fits ? [...found.slice(0, -1), `${found.at(-1)} ${word}`] : [...found, word];
  }, []);
}

function keyTrace({ name, title, colour, symbol, dash }, isSpace) {
  return {
    type: isSpace ? "scatter3d" : "scatter", x: [null], y: [null], z: [null], mode: dash ? "lines" : "markers", showlegend: true,
    name: wrapped(name, WIDEST_KEY).map(asText).join("<br>"), legendgroup: title ? `of ${title}` : "marks", legendgrouptitle: { text: asText(title ?? "") },
    marker: { color: colour, symbol, size: 9, line: { width: symbol?.endsWith("-open") ? 1.5 : 0, color: colour } }, line: { color: colour, dash, width: 1.4 },
  };
}

/** The plotting area keeps its size, so that names and points lie as they do on screen. */
function standalone(chart) {
  const size = sizeOf(chart), figure = chart.figure(size), layout = fullLayout(figure, size), keys = figure.keys.filter((key) => !key.isHidden);
  const texts = keys.flatMap((key) => [...wrapped(key.name, WIDEST_KEY), key.title ?? ""]), titles = new Set(keys.map((key) => key.title));
  const beside = keys.length ? Math.ceil(1.1 * Math.max(...texts.map(nameWidth))) + 60 : 0, width = size.width + beside;
  const caption = wrapped(figure.caption, width - layout.margin.l - 20), legendHeight = KEY_LINE * (texts.length - keys.length + 2 * titles.size + 1);
  const below = Math.max(caption.length && CAPTION_LINE * caption.length + 8, 0) + Math.max(legendHeight - size.height, 0), height = size.height + below;
  const note = { text: caption.map(asText).join("<br>"), font: { size: NAME_SIZE, color: "#555" }, align: "left", showarrow: false };
  const margin = { ...layout.margin, r: layout.margin.r + beside, b: layout.margin.b + below };
  return {
    data: [...figure.traces, ...keys.map((key) => keyTrace(key, Boolean(figure.camera)))],
    layout: {
      ...layout, width, height, margin, showlegend: keys.length > 0,
      legend: { x: size.width / width, xref: "container", xanchor: "left", y: 1, yanchor: "top", maxheight: height, font: { size: NAME_SIZE }, grouptitlefont: { size: NAME_SIZE, weight: 700 } },
      annotations: caption.length ? [{ ...note, xref: "paper", yref: "paper", x: 0, y: 0, xanchor: "left", yanchor: "bottom", yshift: 4 - margin.b }] : [],
    },
    config: { plotGlPixelRatio: 4 }, // a 3D view is a picture even within an SVG
  };
}

/** The content of a `data:` address. The page may not fetch, not even that. */
export function bytesAt(address) {
  const comma = address.indexOf(","), content = address.slice(comma + 1);
  if (!address.slice(0, comma).endsWith("base64")) return new TextEncoder().encode(decodeURIComponent(content));
  return Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0));
}

/** A browser's PNG names no resolution, and would be laid out at a screen's. */
function withResolution(png) {
  const HEADER = 33, chunk = new Uint8Array(21), fields = new DataView(chunk.buffer), perMetre = Math.round(PRINT_DPI / 0.0254);
  fields.setUint32(0, 9);
  chunk.set(new TextEncoder().encode("pHYs"), 4);
  fields.setUint32(8, perMetre);
  fields.setUint32(12, perMetre);
  fields.setUint8(16, 1);
  fields.setUint32(17, 0x78a53f76); // the CRC of the above, for 300 dpi
  return [png.subarray(0, HEADER), chunk, png.subarray(HEADER)];
}

export async function imageOf(chart, format) {
  const figure = standalone(chart), { width, height } = figure.layout;
  const bytes = bytesAt(await Plotly.toImage(figure, { format, width, height, scale: format === "png" ? Math.ceil(PRINT_WIDTH / width) : 1 }));
  return format === "png" ? new Blob(withResolution(bytes), { type: "image/png" }) : new Blob([bytes], { type: "image/svg+xml" });
}
