// Columns as a CSV that a spreadsheet in the page's language opens.
import { data } from "./data.js";
import { say } from "./text.js";

function csvCell(value) {
  if (typeof value === "number") return Number.isFinite(value) ? String(value).replace(".", data.words.decimal) : "";
  if (typeof value === "boolean") return say(value ? "csv_yes" : "csv_no");
  if (typeof value !== "string") return "";
  // A spreadsheet would run text that starts like a formula.
  const isFormula = /^[\s\0-\x1f]*[-=+@＝＋－＠]|^[\t\r]/.test(value) && !/^[-+]?\d+([.,]\d+)?$/.test(value);
  return `"${isFormula ? "'" : ""}${value.replaceAll('"', '""')}"`;
}

/** Each column is its name and its values. */
export function csvOf(columns) {
  const header = columns.map(([name]) => name.replaceAll("\u00a0", " ")); // so that `Dim 1` can be typed
  const rows = [header, ...columns[0][1].map((_, row) => columns.map(([, values]) => values[row]))];
  const text = rows.map((row) => row.map(csvCell).join(data.words.decimal === "," ? ";" : ",")).join("\r\n");
  return new Blob([`\ufeff${text}\r\n`], { type: "text/csv" });
}
