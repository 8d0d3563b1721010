// Names in a column on each side of the unit circle: this fits any crowd of arrows.
import { sum } from "./data.js";
import { NAME_HEIGHT, nameWidth } from "./names.js";

export const RIM = 1.08;
const LEADER_ROOM = 8; // pixels
const sideOf = (name) => (name.tip[0] < 0 ? -1 : 1);

/** The pixels that the names take, to the left and to the right. */
export const rimRoom = (names) => [-1, 1].map((side) => Math.max(0, ...names.filter((name) => sideOf(name) === side).map((name) => nameWidth(name.text) + LEADER_ROOM)));

/** The places nearest to the rising `wanted` that are a line apart, within the height. */
function spreadOut(wanted, height) {
  const mean = (run) => sum(run) / run.length, runs = []; // neighbours that crowd each other move as one
  wanted.forEach((place, line) => {
    runs.push([place - line * NAME_HEIGHT]);
    while (runs.length > 1 && mean(runs.at(-2)) > mean(runs.at(-1))) runs.push(runs.splice(-2).flat());
  });
  const last = height - (wanted.length - 0.5) * NAME_HEIGHT;
  return runs.flatMap((run) => run.map(() => Math.min(Math.max(mean(run), NAME_HEIGHT / 2), last))).map((start, line) => start + line * NAME_HEIGHT);
}

export function placeOnTheRim(names, frame) {
  const [middleX, middleY] = frame.toPixels([0, 0]), radius = frame.toPixels([RIM, 0])[0] - middleX;
  const heightOf = ({ tip }) => middleY - (radius * tip[1]) / (Math.hypot(...tip) || 1);
  return [-1, 1].flatMap((side) => {
    const own = names.filter((name) => sideOf(name) === side).slice(0, Math.floor(frame.height / NAME_HEIGHT)).sort((a, b) => heightOf(a) - heightOf(b));
    return spreadOut(own.map(heightOf), frame.height).map((y, line) => {
      const up = Math.max(Math.abs(y - middleY) - NAME_HEIGHT / 2, 0), out = Math.sqrt(Math.max(radius ** 2 - up ** 2, (radius / 5) ** 2)) + LEADER_ROOM / 2;
      return { ...own[line], x: middleX + side * (out + nameWidth(own[line].text) / 2), y, isLed: true, leaderEnd: [middleX + side * (out - 1), y] };
    });
  });
}
