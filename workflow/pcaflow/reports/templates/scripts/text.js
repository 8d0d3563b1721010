// Words and numbers, in the page's language.
import { data } from "./data.js";

const LANGUAGE = document.documentElement.lang;
const PLAIN = new Intl.NumberFormat(LANGUAGE, { maximumSignificantDigits: 5 });
const PRECISE = new Intl.NumberFormat(LANGUAGE, { maximumSignificantDigits: 12 });
const SCIENTIFIC = new Intl.NumberFormat(LANGUAGE, { maximumSignificantDigits: 5, notation: "scientific" });
const TWO_DECIMALS = new Intl.NumberFormat(LANGUAGE, { minimumFractionDigits: 2, maximumFractionDigits: 2 });
const WHOLE = new Intl.NumberFormat(LANGUAGE, { maximumFractionDigits: 0 });

/** A message. Its numbers are counts, and a count of 0 or 1 may have its own form. */
export function say(key, values = {}) {
  const template = data.words[key + (["_zero", "_one"][values.count] ?? "")] ?? data.words[key];
  const filled = (_, name) => (typeof values[name] === "number" ? WHOLE.format(values[name]) : values[name]);
  return template.replaceAll("\n", " ").replace(/\{(\w+)\}/g, filled);
}

export function format(value) {
  if (typeof value === "string") return value;
  if (!Number.isFinite(value)) return data.words.missing;
  const size = Math.abs(value), isAwkward = size && (size < 1e-5 || size >= 1e9);
  return (isAwkward ? SCIENTIFIC : PLAIN).format(value || 0).replaceAll("-", "−");
}

/** Two numbers, with more digits if they differ and the usual five would not show it. */
export function toldApart(...pair) {
  const texts = pair.map(format);
  return texts[0] === texts[1] && pair[0] !== pair[1] ? pair.map((value) => PRECISE.format(value).replace("-", "−")) : texts;
}

/** For a column of numbers: all get the decimals that give its largest four digits. */
export function columnFormat(largest) {
  const decimals = Math.max(3 - Math.floor(Math.log10(largest)), 0);
  if (!(decimals <= 10) || largest >= 1e9) return format;
  const fixed = new Intl.NumberFormat(LANGUAGE, { minimumFractionDigits: decimals, maximumFractionDigits: decimals });
  return (value) => fixed.format(value).replace("-", "−");
}

export const fraction = (value) => (Number.isFinite(value) ? TWO_DECIMALS.format(value) : data.words.missing);
export const percent = (value) => say("percent", { value: WHOLE.format(value) });
export const entry = (name, value) => name + data.words.colon + format(value);
export const sentences = (...parts) => parts.filter(Boolean).join(" ");

/** Plotly reads its labels as HTML, and would fill in %{…}. */
export const asText = (text) => text.replace(/[&<>%]/g, (mark) => `&#${mark.charCodeAt(0)};`);

/** In 3D it reads no entities, but still some tags. */
export const asSpaceText = (text) => text.replaceAll("<", "‹").replaceAll(">", "›");

/** Cut in the middle, since most names differ at their ends. */
export function cut(text, longest = 28) {
  const letters = [...text], half = longest / 2;
  return letters.length > longest ? `${letters.slice(0, half - 1).join("")}…${letters.slice(-half).join("")}` : text;
}
