// Names beside their points, none over another. All places are in pixels.
import { upTo } from "./data.js";
import { FONT, lines } from "./frame.js";
import { asText } from "./text.js";

export const NAME_SIZE = 11, NAME_HEIGHT = 14, HALO = "0 0 2px #fff, 0 0 2px #fff, 0 0 3px #fff";
const BESIDE = 7, FURTHER = [16, 26, 38, 54, 75, 100, 130], DIRECTIONS = 16, CLEARANCE = 4, CELL = 24, RING = 10;
const ruler = document.createElement("canvas").getContext("2d");
ruler.font = `${NAME_SIZE}px ${FONT}`;

export const nameWidth = (text) => ruler.measureText(text).width + 2;
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const nearestIn = (box, [x, y]) => [clamp(x, box.x - box.halfWidth, box.x + box.halfWidth), clamp(y, box.y - box.halfHeight, box.y + box.halfHeight)];
const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
const covers = (box, [x, y], room = 0) => Math.abs(x - box.x) < box.halfWidth + room && Math.abs(y - box.y) < box.halfHeight + room;
const meet = (a, b) => Math.abs(a.x - b.x) < a.halfWidth + b.halfWidth + 2 && Math.abs(a.y - b.y) < a.halfHeight + b.halfHeight;

/** Points a few pixels apart along a line, as obstacles. */
export function dotted(from, to) {
  const steps = Math.min(400, Math.ceil(apart(from, to) / 5));
  return upTo(steps).map((step) => from.map((start, side) => start + ((to[side] - start) * step) / steps));
}

export const dottedRing = ([x, y]) => upTo(8).map((step) => [x + RING * Math.cos((step * Math.PI) / 4), y + RING * Math.sin((step * Math.PI) / 4)]);

/** Points in cells, so that a box need not be compared with thousands. */
class Crowd {
  cells = new Map();

  constructor(points) {
    this.add(points);
  }

  add(points) {
    for (const point of points) {
      const key = Math.floor(point[0] / CELL) * 4096 + Math.floor(point[1] / CELL);
      if (!this.cells.has(key)) this.cells.set(key, []);
      this.cells.get(key).push(point);
    }
  }

  some(box, room, test = (point) => covers(box, point, room)) {
    const [left, right, top, bottom] = [box.x - box.halfWidth - room, box.x + box.halfWidth + room, box.y - box.halfHeight - room, box.y + box.halfHeight + room].map((at) => Math.floor(at / CELL));
    for (let across = left; across <= right; across++) {
      for (let down = top; down <= bottom; down++) if (this.cells.get(across * 4096 + down)?.some(test)) return true;
    }
    return false;
  }
}

/** The boxes in which a name might stand: the nearest first, and of those, nearest its `angle`. */
function* boxesFor({ at, text, angle = -Math.PI / 2 }) {
  const halfWidth = nameWidth(text) / 2, halfHeight = NAME_HEIGHT / 2;
  for (const distance of [BESIDE, ...FURTHER]) {
    for (const step of upTo(DIRECTIONS)) {
      const turn = angle + ((step % 2 ? 1 : -1) * Math.ceil(step / 2) * 2 * Math.PI) / DIRECTIONS, cos = Math.cos(turn), sin = Math.sin(turn);
      const x = at[0] + cos * distance + halfWidth * clamp(2.5 * cos, -1, 1), y = at[1] + sin * distance + halfHeight * clamp(2.5 * sin, -1, 1);
      yield { x, y, halfWidth, halfHeight, isLed: distance > BESIDE };
    }
  }
}

/**
 * As many of the names as there is room for, in order, clear of `points` and of `strokes`.
 * A name stands beside its point only if no other is as near, and else has a leader line.
 * One that `insists` may cover points, and one that `isRinged` stands outside its ring.
 */
export function placeNames(names, points, strokes, frame) {
  const crowd = new Crowd(points), drawn = new Crowd(strokes), placed = [];
  for (const name of names) {
    const leader = (box) => (box.isLed ? dotted(name.at, nearestIn(box, name.at)) : []);
    const isFree = (box) => box.x > box.halfWidth && box.x < frame.width - box.halfWidth && box.y > box.halfHeight && box.y < frame.height - box.halfHeight
      && !drawn.some(box, 1) && !placed.some((other) => meet(box, other)) && !leader(box).some((dot) => placed.some((other) => covers(other, dot)));
    const isInDoubt = (box) => {
      const own = apart(name.at, nearestIn(box, name.at)) + 2;
      return crowd.some(box, own, (point) => apart(point, name.at) > 0 && apart(point, nearestIn(box, point)) < own);
    };
    const passesAPoint = (box) => leader(box).slice(2).some(([x, y]) => crowd.some({ x, y, halfWidth: 0, halfHeight: 0 }, CLEARANCE + 1));
    const isClear = (box) => !crowd.some(box, CLEARANCE) && (box.isLed || !isInDoubt(box)) && isFree(box);
    const boxes = [...boxesFor(name)].filter((box) => box.isLed || !name.isRinged);
    const box = boxes.find((one) => isClear(one) && !passesAPoint(one)) ?? boxes.find(isClear)
      ?? (name.insists && boxes.find((one) => one.isLed && isFree(one)));
    if (box) {
      placed.push({ ...name, ...box });
      drawn.add(leader(box));
    }
  }
  return placed;
}

/** The placed names and their leader lines, as traces. */
export function nameTraces(placed, frame) {
  const centres = placed.map(({ x, y }) => frame.toData([x, y]));
  const leaders = placed.filter((name) => name.isLed).map((name) => [name.at, name.leaderEnd ?? nearestIn(name, name.at)].map(frame.toData));
  return [lines(leaders, { color: "#666", width: 0.7 }, { meta: "leaders" }), {
    meta: "names", mode: "text", x: centres.map(([x]) => x), y: centres.map(([, y]) => y), text: placed.map((name) => asText(name.text)),
    textfont: { size: NAME_SIZE, color: placed.map((name) => name.colour ?? "#1a1a1a"), shadow: HALO },
    hoverinfo: "skip", showlegend: false,
  }];
}
