// The buttons that save a chart, a still figure, or the numbers of either.
import { byId, data, element, held } from "./data.js";
import { csvOf } from "./csv.js";
import { bytesAt, imageOf } from "./image.js";
import { say } from "./text.js";

const LONGEST_PART = 40, KEPT_FOR = 60_000;

/** Under a name such as `iris-individuals-PC1-PC2-Species.png`. */
function save(content, parts, extension) {
  const tidy = (part) => [...part.normalize("NFKC").replace(/[^\p{L}\p{M}\p{N}]+/gu, "_").replace(/^_|_$/g, "")].slice(0, LONGEST_PART).join("");
  const name = [data.table, ...parts].filter(Boolean).map(tidy).filter(Boolean).join("-");
  const link = element("a", { download: `${name}.${extension}`, href: URL.createObjectURL(content) });
  link.click();
  setTimeout(URL.revokeObjectURL, KEPT_FOR, link.href);
}

export function offerChart(chart) {
  for (const button of byId(chart.id).parentElement.querySelectorAll("[data-save]")) {
    const format = button.dataset.save;
    button.onclick = async () => {
      const parts = chart.nameParts();
      save(format === "csv" ? csvOf(chart.table()) : await imageOf(chart, format), parts, format);
    };
  }
}

export function offerStills() {
  let tables; // unpacked only when one is asked for
  for (const figure of document.querySelectorAll("[data-figure]")) {
    const name = figure.dataset.figure, picture = figure.querySelector("img");
    const parts = [name.match(/^\d+/)?.[0], picture.alt]; // the seven figures of the method have their numbers
    figure.querySelector("[data-save=csv]").onclick = () => {
      const { columns, rows, total } = (tables ??= held("tables"))[name];
      save(csvOf(columns), [...parts, rows < total && say("x_file_part")], "csv");
    };
    figure.querySelector("[data-save=image]").onclick = () => save(new Blob([bytesAt(picture.src)]), parts, picture.src.match(/image\/(\w+)/)[1]);
  }
}
