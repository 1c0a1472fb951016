/** What grids and territories have in common. Neighbouring places lie about 1 apart; x runs right, and y down. */

/** @typedef {{x: number, y: number}} Point */
/** @typedef {Point & {starts?: boolean}} Vertex Of a line. One that `starts` begins another piece, such as an island. */
/** @typedef {{left: number, top: number, right: number, bottom: number}} Box */
/** @typedef {Point & {id: string}} Cell A place at its centre. On a board that wraps, one of its copies. */
/** @typedef {{line: Point[], beyond?: string}} Side A part of an outline, around the centre, and the place across it. */
/**
 * @typedef {{centre: Point, box: Box, outline: Vertex[], sides: Side[], touches: string[], isOutlined?: boolean}} Shape
 * A territory's. Its outline and its sides lie around the centre.
 */

/**
 * @param {Point} a
 * @param {Point} b
 */
export const distance = (a, b) => Math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2);

/**
 * @param {Point} a
 * @param {Point} b
 * @param {number} share How much of the way from `a` to `b`.
 */
export const between = (a, b, share) => ({ x: a.x + (b.x - a.x) * share, y: a.y + (b.y - a.y) * share });

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

/**
 * @param {Point[]} points
 * @param {number} margin
 * @returns {Box}
 */
export function boxAround(points, margin) {
  const box = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  for (const { x, y } of points.length > 0 ? points : [{ x: 0, y: 0 }]) {
    [box.left, box.right] = [Math.min(box.left, x), Math.max(box.right, x)];
    [box.top, box.bottom] = [Math.min(box.top, y), Math.max(box.bottom, y)];
  }
  return grown(box, margin);
}

/**
 * @param {Box} box
 * @param {number} by
 */
export function grown({ left, top, right, bottom }, by) {
  return { left: left - by, top: top - by, right: right + by, bottom: bottom + by };
}

/**
 * @param {Box} box
 * @param {Point} point
 */
export const holds = (box, { x, y }) => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;

/**
 * The copy of a point that is nearest to another.
 * @param {Point} point
 * @param {Point} near
 * @param {Point} period How often the board repeats, or 0 where it does not wrap.
 */
export function nearestCopy(point, near, period) {
  const along = (/** @type {"x" | "y"} */ axis) =>
    point[axis] + (period[axis] && Math.round((near[axis] - point[axis]) / period[axis]) * period[axis]);
  return { x: along("x"), y: along("y") };
}

/**
 * @param {Box} a
 * @param {Box} b
 */
export const overlap = (a, b) => a.left <= b.right && b.left <= a.right && a.top <= b.bottom && b.top <= a.bottom;
