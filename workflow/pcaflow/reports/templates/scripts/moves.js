// Zooming and moving a plane, and turning a 3D view, as buttons and keys ask.

const ZOOM_STEP = 1.5, SLIDE = 0.15, TURN = Math.PI / 12, STEEPEST = 1.5;
// For each move: how far to the right, how far up, and how much larger the range becomes.
const MOVES = {
  ArrowLeft: [-1, 0, 1], ArrowRight: [1, 0, 1], ArrowUp: [0, 1, 1], ArrowDown: [0, -1, 1],
  "+": [0, 0, 1 / ZOOM_STEP], "=": [0, 0, 1 / ZOOM_STEP], "-": [0, 0, ZOOM_STEP],
};

function movedFrame(frame, [right, up, factor]) {
  const moved = ([low, high], steps) => [-1, 1].map((end) => (low + high) / 2 + (high - low) * (steps * SLIDE + (end * factor) / 2));
  return { x: moved(frame.x, right), y: moved(frame.y, up) };
}

function movedCamera(camera, [right, up, factor]) {
  const { eye, center } = camera, [x, y, z] = ["x", "y", "z"].map((side) => eye[side] - center[side]);
  const distance = Math.hypot(x, y, z) * Math.sqrt(factor), round = Math.atan2(y, x) + right * TURN;
  const rise = Math.min(Math.max(Math.atan2(z, Math.hypot(x, y)) + up * TURN, -STEEPEST), STEEPEST), flat = distance * Math.cos(rise);
  return { ...camera, eye: { x: center.x + flat * Math.cos(round), y: center.y + flat * Math.sin(round), z: center.z + distance * Math.sin(rise) } };
}

export const isMove = (key) => key === "0" || Object.hasOwn(MOVES, key);

/** The view after a move. "0" gives null, which is the whole view. */
export function moved({ frame, camera }, key) {
  if (key === "0") return null;
  return camera ? movedCamera(camera, MOVES[key]) : movedFrame(frame, MOVES[key]);
}
