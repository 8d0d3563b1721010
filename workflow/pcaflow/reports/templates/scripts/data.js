// What the page holds, as `reports/packing.py` packed it. An absent number is NaN or null.

function unpacked(_, value) {
  if (typeof value?.floats === "string") {
    const text = atob(value.floats), bytes = new Uint8Array(text.length);
    for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
    return Array.from(new Float64Array(bytes.buffer));
  }
  return value?.codes ? value.codes.map((code) => value.levels[code - 1] ?? null) : value;
}

export const byId = (id) => document.getElementById(id);
export const held = (id) => JSON.parse(byId(id).textContent, unpacked);
export const data = held("data");
export const upTo = (count) => Array.from({ length: count }, (_, place) => place);
export const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** The least and the greatest of the known numbers. */
export function extent(numbers) {
  const known = numbers.filter(Number.isFinite);
  return [known.reduce((a, b) => Math.min(a, b), Infinity), known.reduce((a, b) => Math.max(a, b), -Infinity)];
}

/** A new element. Its children may be users' text, which stays text. */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter((child) => child !== null && child !== false));
  return made;
}
