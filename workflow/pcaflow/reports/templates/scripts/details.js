// The panel on the chosen row or variable: what makes it lie where it does.
import { byId, data, element, sum } from "./data.js";
import { variableAt } from "./circle.js";
import { cellOf, labels, rowCos2, valuesOf, variableKey } from "./columns.js";
import { causesOf, extremes, isNew, kindOf, outliers, supplementary } from "./rows.js";
import { shownAxes, state, update } from "./state.js";
import { columnFormat, cut, entry, format, fraction, say, sentences, toldApart } from "./text.js";

const TERMS_LISTED = 5, LABELS_LISTED = 8;
const paragraph = (text, className = "") => (text ? element("p", { className }, text) : null);

/** A score is the sum over the variables of (value − mean) · slope. The largest terms come first. */
function termsOf(row, axis) {
  const { valued, values, means, slopes, names } = data.variables;
  return valued.map((variable, place) => {
    const value = values[place * data.fitted + row], mean = means[place];
    return { name: names[variable], value, mean, term: (value - mean) * slopes[axis][place] };
  }).sort((a, b) => Math.abs(b.term) - Math.abs(a.term));
}

function bar(term, longest) {
  const length = element("i", { className: term < 0 ? "down" : "up" });
  length.style.width = `${(50 * Math.abs(term)) / (longest || 1)}%`;
  return element("td", { className: "bar" }, length);
}

function termTable(row, axis) {
  const { name, scores } = data.axes[axis], { total } = data.variables;
  const terms = termsOf(row, axis).slice(0, total <= TERMS_LISTED + 1 ? total : TERMS_LISTED), others = total - terms.length;
  const longest = Math.abs(terms[0].term), aligned = columnFormat(longest), rest = scores[row] - sum(terms.map(({ term }) => term));
  const cell = (text = "") => element("td", {}, text), heading = (text, scope) => element("th", { scope }, text);
  const line = (one) => element("tr", {}, heading(one.name, "row"), ...toldApart(one.value, one.mean).map(cell), cell(aligned(one.term)), bar(one.term, longest));
  const sumLine = (text, value) => element("tr", {}, heading(text, "row"), cell(), cell(), cell(aligned(value)), cell());
  return element("div", { className: "scroll" }, element("table", {},
    element("thead", {}, element("tr", {}, ...[say("csv_variable"), say("x_value"), say("x_mean"), say("x_moves", { axis: name })].map((text) => heading(text, "col")), element("td"))),
    element("tbody", {}, ...terms.map(line), others > 0 && sumLine(say("x_other_variables", { count: others }), rest)),
    element("tfoot", {}, sumLine(say("x_score", { axis: name }), scores[row]))));
}

function statisticSentence(row, statistic) {
  const value = data.unusual[statistic][row], limit = data.unusual[`${statistic}_limit`][row], causes = causesOf(row, statistic);
  if (!(value > limit) && !causes) return null;
  return sentences(say(`x_${statistic}_past`, { value: format(value), limit: format(limit), level: data.level }), causes && say("x_causes", { names: causes }));
}

function aboutRow(row) {
  const axes = shownAxes(), cos2 = rowCos2(row, axes), { valued, total, arePrepared } = data.variables;
  const excess = (statistic) => data.unusual[statistic][row] / data.unusual[`${statistic}_limit`][row] || 0;
  const verdict = outliers.has(row) ? "f_outlier" : extremes.has(row) && "f_extreme";
  const facts = isNew(row) ? axes.map((axis) => entry(data.axes[axis].name, data.axes[axis].scores[row]))
    : labels.slice(0, LABELS_LISTED).map((label) => entry(cut(label.name), cellOf(label, row)));
  if (!isNew(row) && labels.length > LABELS_LISTED) facts.push(say("more", { count: labels.length - LABELS_LISTED }));
  if (Number.isFinite(cos2)) facts.push(say("x_row_cos2", { value: fraction(cos2) }));
  return [
    element("h3", {}, data.ids[row], (isNew(row) || supplementary.has(row)) && element("span", { className: "tag" }, kindOf(row)),
      verdict && element("span", { className: `tag ${verdict.slice(2)}` }, say(verdict))),
    paragraph(facts.join(" · ")),
    ...["t2", "q"].sort((a, b) => excess(b) - excess(a)).map((statistic) => paragraph(statisticSentence(row, statistic))),
    isNew(row) ? paragraph(say("x_new_has_no_values"), "note") : element("div", { className: "terms" }, ...axes.map((axis) => termTable(row, axis))),
    !isNew(row) && paragraph(sentences(say("x_terms"), arePrepared && say("x_prepared"), valued.length < total && say("x_terms_part", { count: valued.length, total })), "note"),
  ];
}

function aboutVariable(place) {
  const { name, tip, cos2, isExtra } = variableAt(place);
  const key = valuesOf(place) ? variableKey(place) : isExtra && labels.find((label) => label.name === name)?.key;
  const facts = tip.map((r, side) => entry(say("x_correlation", { axis: data.axes[state.axes[side]].name }), r));
  return [
    element("h3", {}, name, isExtra && element("span", { className: "tag" }, say("f_supplementary"))),
    paragraph([...facts, entry(say("x_cos2"), cos2)].join(" · ")),
    key ? element("button", { type: "button", onclick: () => update({ colour: key }) }, say("x_colour_by_it")) : paragraph(say("x_no_values"), "note"),
  ];
}

let described;

export function showDetails() {
  const inputs = JSON.stringify([state.row, state.variable, shownAxes()]);
  if (inputs === described) return;
  described = inputs;
  const parts = state.row !== null ? aboutRow(state.row) : state.variable !== null ? aboutVariable(state.variable) : [];
  byId("details").hidden = !parts.length;
  byId("described").replaceChildren(...parts.filter(Boolean));
}
