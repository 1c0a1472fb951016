/** Where territories lie: at their positions, or else as far apart as they are steps apart. */

/** @import * as T from "#api" */
/** @import { Point } from "./board.js" */

import { distance } from "./board.js";

/** Fewer rounds are given to a large board, so that the page opens promptly. */
const MOST_PULLS = 2e7;
const MOST_ROUNDS = 200;

/**
 * The same places always get the same points.
 * @param {T.Place[]} places
 * @param {number} unit As `usualGap` gives it.
 * @param {Point} middle Where those with no position start from.
 * @returns {Point[]}
 */
export function layOut(places, unit, middle) {
  const given = positions(places).map((point) => point && { x: point.x / unit, y: point.y / unit });
  if (given.every((point) => point !== undefined)) return parted(given);

  const steps = stepsBetween(places);
  const furthest = (/** @type {(at: number) => number} */ far) =>
    places.reduce((best, _, at) => (far(at) > far(best) ? at : best), 0);
  const west = furthest((at) => steps[0][at]);
  const east = furthest((at) => steps[west][at]);
  const north = furthest((at) => Math.min(steps[west][at], steps[east][at]));
  const south = furthest((at) => steps[north][at] + Math.min(steps[west][at], steps[east][at]));
  const points = steps.map(
    (from, at) =>
      given[at] ?? {
        x: middle.x + (from[west] - from[east]) / 2 + Math.cos(at * 2.4) / 5,
        y: middle.y + (from[north] - from[south]) / 2 + Math.sin(at * 2.4) / 5,
      },
  );
  for (let rounds = Math.min(MOST_ROUNDS, MOST_PULLS / places.length ** 2); rounds > 0; rounds--) {
    // Only at the end, since until then places must be free to pass each other.
    const room = rounds < 25 ? 0.85 : 0;
    points.forEach((_, at) => (points[at] = given[at] ?? eased(points, at, steps[at], room)));
  }
  return parted(points);
}

/** @param {T.Place[]} places */
const positions = (places) =>
  places.map(({ territory }) => territory?.position && { x: territory.position[0], y: territory.position[1] });

/**
 * Between the positions of nearest neighbours. With fewer than two positions there is none.
 * @param {T.Place[]} places
 * @returns {number | undefined}
 */
export function usualGap(places) {
  const placed = positions(places).filter((point) => point !== undefined);
  const gaps = placed.map((a) => placed.reduce((gap, b) => Math.min(gap, distance(a, b) || Infinity), Infinity));
  return gaps.filter(Number.isFinite).sort((a, b) => a - b)[gaps.length >> 1];
}

/**
 * Moves apart any that share a spot, so that each has a region.
 * @param {Point[]} points
 */
function parted(points) {
  const taken = new Map();
  return points.map(({ x, y }) => {
    const spot = `${Math.round(x * 20)},${Math.round(y * 20)}`;
    const before = taken.get(spot) ?? 0;
    taken.set(spot, before + 1);
    const away = Math.sqrt(before) * 0.6;
    return { x: x + Math.cos(before * 2.4) * away, y: y + Math.sin(before * 2.4) * away };
  });
}

/**
 * The fewest borders crossed from each place to each other. Islands count as a little beyond the furthest.
 * @param {T.Place[]} places
 */
function stepsBetween(places) {
  const index = new Map(places.map(({ id }, at) => [id, at]));
  const borders = places.map(({ territory }) => territory?.borders?.flatMap((id) => index.get(id) ?? []) ?? []);
  let most = Math.sqrt(places.length) / 2;
  const table = places.map((_, start) => {
    const steps = new Float32Array(places.length).fill(-1);
    steps[start] = 0;
    const queue = [start];
    for (const at of queue) {
      most = Math.max(most, steps[at]);
      for (const next of borders[at].filter((next) => steps[next] < 0)) {
        steps[next] = steps[at] + 1;
        queue.push(next);
      }
    }
    return steps;
  });
  return table.map((steps) => steps.map((count) => (count < 0 ? most + 1 : count)));
}

/**
 * One step of stress majorisation: where the others would have a point be, the nearest counting most.
 * @param {Point[]} points
 * @param {number} at
 * @param {Float32Array} steps
 * @param {number} room Two that are closer than this push harder, so that each can hold a name and a counter.
 */
function eased(points, at, steps, room) {
  const point = points[at];
  let [x, y, total] = [0, 0, 0];
  points.forEach((other, index) => {
    if (index === at) return;
    const gap = distance(point, other) || 1;
    const weight = gap < room ? 4 : 1 / steps[index] ** 2;
    const stretch = (gap < room ? 1 : steps[index]) / gap;
    x += weight * (other.x + (point.x - other.x) * stretch);
    y += weight * (other.y + (point.y - other.y) * stretch);
    total += weight;
  });
  return total ? { x: x / total, y: y / total } : point;
}
