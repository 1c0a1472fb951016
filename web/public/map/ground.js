/** Paints what seldom changes: terrain, shores, rivers, roads, borders and fog. */

/** @import * as T from "../core/types.js" */
/** @import { Board, Box, Cell } from "./board.js" */
/** @import { Livery } from "./livery.js" */
/** @import { Look, Looks } from "./looks.js" */
/** @import { Pen } from "./pen.js" */
/** @typedef {{board: Board, scene: T.Scene, looks: Looks, colourOf: (faction: string) => Livery}} Subject */
/** @typedef {Cell & {place: T.Place, look: Look}} Known */

import { between, distance, nearestCopy } from "./board.js";
import { HAZE, UNKNOWN } from "./looks.js";
import { PAPER, flood, shape, stroke, trace } from "./pen.js";
import { Regions } from "./regions.js";

/** With fewer pixels to a place than this, only colours and roads are drawn. */
const LEAST_DETAIL = 17;

/** The ways in which lines are drawn: strokes of a colour, a width and dashes, one over another. */
export const LINES = /** @satisfies {Record<string, [string, number, number[]?][]>} */ ({
  road: [
    ["#efe2bd", 0.12],
    ["#8a6742", 0.06],
  ],
  river: [
    ["#cfe6f5", 0.15],
    ["#3f86c4", 0.1],
  ],
  link: [
    [`${PAPER}aa`, 0.05],
    ["#2e2a25", 0.028, [0.01, 0.065]],
  ],
  barrier: [
    [`${PAPER}cc`, 0.085],
    [UNKNOWN, 0.055],
  ],
});

/**
 * Strokes the path.
 * @param {Pen} pen
 * @param {[string, number, number[]?][]} line
 */
export function strokeAs(pen, line) {
  line.forEach(([colour, width, dashes]) => stroke(pen, colour, width, dashes));
}

/**
 * @param {Pen} pen Set to draw in the board's units.
 * @param {Subject} subject
 * @param {Box} box
 * @param {number} scale CSS pixels to a place.
 */
export function paintGround(pen, subject, box, scale) {
  const { board, scene, looks } = subject;
  const [isClose, isRegions] = [scale >= LEAST_DETAIL, board instanceof Regions];
  const cells = board.cellsIn(box);
  /** @type {Known[]} */
  const known = [];
  for (const cell of cells) {
    const place = scene.places.get(cell.id);
    const look = place && looks.of(place.terrain);
    if (place && look) known.push({ ...cell, place, look });
    // A little too large, so that no seam shows between neighbours.
    shape(pen, board.outline(cell.id), cell, 1 + 1 / scale);
    flood(pen, look ? look.shades[scatter(cell.id) % look.shades.length] : UNKNOWN);
  }
  if (isClose) {
    for (const cell of cells) {
      shape(pen, board.outline(cell.id), cell, 1);
      stroke(pen, scene.places.has(cell.id) ? (isRegions ? "#2e2a2550" : "#2e2a251c") : "#ffffff0b", 1 / scale);
    }
    paintShores(pen, subject, known);
  }
  known.forEach((cell) => paintOwner(pen, subject, cell, isClose));
  const glyphs = (/** @type {boolean} */ built) => {
    // In a region it stands beside the counter, under the name.
    const [size, right, down] = isRegions ? [0.42, -0.38, 0.17] : [1, 0, 0];
    for (const { x, y, look } of isClose ? known.filter(({ look }) => look.built === built) : []) {
      const sprite = looks.sprite(look, size * pen.getTransform().a);
      pen.drawImage(sprite, x - size / 2 + right, y - size / 2 + down, size, size);
    }
  };
  glyphs(false);
  paintWays(pen, subject, known);
  if (board instanceof Regions) paintPassages(pen, board, known);
  glyphs(true);
  pen.beginPath();
  known.forEach((cell) => cell.place.seen || trace(pen, board.outline(cell.id), cell));
  flood(pen, HAZE);
}

/** A number that differs from place to place without a pattern. @param {string} id */
function scatter(id) {
  let hash = 0;
  for (let at = 0; at < id.length; at++) hash = Math.imul(hash ^ id.charCodeAt(at), 0x9e3779b1);
  return hash >>> 20;
}

/**
 * Adds to the path the sides of a cell that pass a test.
 * @param {Pen} pen
 * @param {Board} board
 * @param {Cell} cell
 * @param {(beyond: string) => unknown} test Given an empty id at the board's edge.
 */
function traceSides(pen, board, cell, test) {
  board.sides(cell.id).forEach(({ line, beyond = "" }) => test(beyond) && trace(pen, line, cell));
}

/**
 * @param {Pen} pen
 * @param {Subject} subject
 * @param {Known[]} known
 */
function paintShores(pen, { board, scene, looks }, known) {
  const isLand = (/** @type {string} */ id) => scene.places.has(id) && !looks.of(scene.places.get(id)?.terrain).water;
  for (const cell of known) {
    if (!cell.look.water || !board.sides(cell.id).some(({ beyond }) => beyond && isLand(beyond))) continue;
    pen.save();
    shape(pen, board.outline(cell.id), cell, 1.02);
    pen.clip();
    pen.beginPath();
    traceSides(pen, board, cell, isLand);
    stroke(pen, "#ffffff26", 0.4);
    stroke(pen, "#ffffff40", 0.22);
    stroke(pen, "#efe3b8", 0.1);
    pen.restore();
  }
}

/**
 * A wash of the owner's colour, and a band of it inside the frontier.
 * @param {Pen} pen
 * @param {Subject} subject
 * @param {Known} cell
 * @param {boolean} isClose
 */
function paintOwner(pen, { board, scene, colourOf }, cell, isClose) {
  const { owner } = cell.place;
  if (!owner) return;
  const { colour } = colourOf(owner);
  shape(pen, board.outline(cell.id), cell, 1);
  if (!isClose || !cell.look.water) flood(pen, colour + (!isClose ? "80" : board instanceof Regions ? "55" : "16"));
  if (!isClose) return;
  pen.save();
  pen.clip();
  pen.beginPath();
  traceSides(pen, board, cell, (beyond) => scene.places.get(beyond)?.owner !== owner);
  stroke(pen, `${colour}40`, 0.26);
  stroke(pen, colour, 0.11);
  pen.restore();
}

/**
 * Rivers run along sides, and roads from centre to centre.
 * @param {Pen} pen
 * @param {Subject} subject
 * @param {Known[]} known
 */
function paintWays(pen, { board, scene, looks }, known) {
  const takesRoad = (/** @type {string} */ id) => {
    const { paved, built } = looks.of(scene.places.get(id)?.terrain);
    return paved || built;
  };
  pen.beginPath();
  known.forEach((cell) => cell.place.rivers && traceSides(pen, board, cell, (id) => cell.place.rivers?.includes(id)));
  strokeAs(pen, LINES.river);
  pen.beginPath();
  for (const cell of known) {
    const paved = cell.look.paved && !(board instanceof Regions) ? board.pavedFrom(cell.id, takesRoad) : [];
    for (const id of [...(cell.place.roads ?? []), ...paved]) {
      const to = board.pointOf(id);
      if (to) trace(pen, [cell, nearestCopy(to, cell, board.period)]);
    }
  }
  strokeAs(pen, LINES.road);
}

/**
 * Where the regions' shapes would mislead: a barrier between two that touch but do not border,
 * and a link between two that border but do not touch.
 * @param {Pen} pen
 * @param {Regions} board
 * @param {Known[]} known
 */
function paintPassages(pen, board, known) {
  pen.beginPath();
  known.forEach((cell) => traceSides(pen, board, cell, (id) => id > cell.id && !board.neighbour(cell.id, id)));
  strokeAs(pen, LINES.barrier);
  for (const { from, to } of board.links) {
    const clear = Math.min(0.45 / distance(from, to), 0.35);
    const [start, end, middle] = [between(from, to, clear), between(to, from, clear), between(from, to, 0.5)];
    pen.beginPath();
    pen.moveTo(start.x, start.y);
    pen.quadraticCurveTo(middle.x + (to.y - from.y) / 8, middle.y - (to.x - from.x) / 8, end.x, end.y);
    strokeAs(pen, LINES.link);
    for (const { x, y } of [start, end]) {
      pen.beginPath();
      pen.arc(x, y, 0.04, 0, 2 * Math.PI);
      flood(pen, PAPER);
      stroke(pen, "#2e2a25", 0.02);
    }
  }
}
