// The line under the controls: what a search found, or else the outliers. Each name is a button.
import { byId, data, element } from "./data.js";
import { outliers, shortId } from "./rows.js";
import { MOST_MARKED, search } from "./search.js";
import { state, update } from "./state.js";
import { cut, say, sentences } from "./text.js";

const LISTED = 8;

function buttons(heading, places, total, button) {
  if (!places.length) return [];
  const more = total - Math.min(places.length, LISTED);
  return [element("span", {}, say(heading, { count: total })), ...places.slice(0, LISTED).map(button), ...(more ? [element("span", {}, say("x_and_more", { count: more }))] : [])];
}

const chooser = (text, choice, className = "") => element("button", { type: "button", className, onclick: () => update({ row: null, variable: null, ...choice }) }, text);
const rowButton = (row) => chooser(shortId(row), { row }, outliers.has(row) ? "outlier" : "");
const variableButton = (variable) => chooser(cut(data.variables.names[variable]), { variable });

function searchParts() {
  const { rows, variables, isExact } = search(state.query), { active, total } = data.variables;
  const doubts = sentences(
    !rows.length && !variables.length && say("x_not_found"),
    !isExact && data.sample && say("x_only_the_sample"),
    !isExact && active < total && say("x_only_some_variables", { count: active, total }),
    Math.max(rows.length, variables.length) > MOST_MARKED && say("x_first_marked", { count: MOST_MARKED }),
  );
  return [...buttons("x_rows_found", rows, rows.length, rowButton), ...buttons("x_variables_found", variables, variables.length, variableButton), element("span", {}, doubts)];
}

function idleParts() {
  const total = data.unusual.total + data.unusual.outliers.filter((row) => row >= data.fitted).length;
  return total ? buttons("x_outliers_listed", data.unusual.outliers, total, rowButton) : [say("x_hint")];
}

let listedFor;

export function showFound() {
  if (state.query === listedFor) return; // a button that has the focus keeps it
  listedFor = state.query;
  byId("found").replaceChildren(...(state.query.trim() ? searchParts() : idleParts()));
}
