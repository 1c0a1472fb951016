/** Paints what seldom changes: terrain, shores, rivers, roads, borders, land that is held back, and fog. */

/** @import * as T from "#api" */
/** @import { Scene } from "../core/game.js" */
/** @import { Box, Cell } from "./board.js" */
/** @import { Board } from "./camera.js" */
/** @import { Context } from "./canvas.js" */
/** @import { FactionColours } from "./faction-colours.js" */
/** @import { TerrainStyle, TerrainStyles } from "./terrain-styles.js" */
/**
 * @typedef {{board: Board, scene: Scene, styles: TerrainStyles, colourOf: (id: string) => FactionColours,
 *   picture?: ImageBitmap}} Subject
 */
/** @typedef {Cell & {place: T.Place, style: TerrainStyle}} Known */

import { between, distance, nearestCopy } from "./board.js";
import { PAPER, fillPath, shape, stroke, trace } from "./canvas.js";
import { Regions } from "./regions.js";
import { FOG, UNKNOWN } from "./terrain-styles.js";

/** With fewer pixels to a place than this, only colours and roads are drawn. */
const LEAST_DETAIL = 17;

/** The wash over land that is kept for newcomers. */
export const HELD_BACK = "#9a6fd880";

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
  heldBack: [
    [`${PAPER}cc`, 0.11],
    ["#5b2d91", 0.07, [0.12, 0.14]],
  ],
  barrier: [
    [`${PAPER}cc`, 0.085],
    [UNKNOWN, 0.055],
  ],
});

/**
 * Strokes the path.
 * @param {Context} ctx
 * @param {[string, number, number[]?][]} line
 */
export function strokeAs(ctx, line) {
  line.forEach(([colour, width, dashes]) => stroke(ctx, colour, width, dashes));
}

/**
 * @param {Context} ctx Set to draw in the board's units.
 * @param {Subject} subject
 * @param {Box} box
 * @param {number} scale CSS pixels to a place.
 */
export function paintGround(ctx, subject, box, scale) {
  const { board, scene, styles, picture } = subject;
  const [isClose, isRegions] = [scale >= LEAST_DETAIL, board instanceof Regions];
  const cells = board.cellsIn(box);
  /** @type {Known[]} */
  const known = [];
  if (picture) paintPicture(ctx, board, picture, box);
  for (const cell of cells) {
    const place = scene.places.get(cell.id);
    const style = place && styles.of(place.terrain);
    if (place && style) known.push({ ...cell, place, style });
    const shade = style?.shades[scatter(cell.id) % style.shades.length];
    const isOutlined = board instanceof Regions && board.isOutlined(cell.id);
    // A little too large, so that no seam shows between neighbours.
    shape(ctx, board.outline(cell.id), cell, picture || isOutlined ? 1 : 1 + 1 / scale);
    // A picture shows the terrain itself, but through a disc only faintly.
    ctx.globalAlpha = !picture ? 1 : !shade || (isRegions && !isOutlined) ? 0.6 : 0;
    fillPath(ctx, shade ?? UNKNOWN);
  }
  ctx.globalAlpha = 1;
  if (isClose) {
    for (const cell of cells) {
      shape(ctx, board.outline(cell.id), cell, 1);
      stroke(ctx, scene.places.has(cell.id) ? (isRegions ? "#2e2a2550" : "#2e2a251c") : "#ffffff0b", 1 / scale);
    }
    if (!picture) paintShores(ctx, subject, known);
  }
  known.forEach((cell) => paintOwner(ctx, subject, cell, isClose));
  const glyphs = (/** @type {boolean} */ built) => {
    // In a region it stands beside the counter, under the name.
    const [size, right, down] = isRegions ? [0.42, -0.38, 0.17] : [1, 0, 0];
    for (const { x, y, style } of isClose ? known.filter(({ style }) => style.built === built) : []) {
      const sprite = styles.sprite(style, size * ctx.getTransform().a);
      ctx.drawImage(sprite, x - size / 2 + right, y - size / 2 + down, size, size);
    }
  };
  if (!picture || isRegions) glyphs(false);
  paintWays(ctx, subject, known);
  if (board instanceof Regions) paintPassages(ctx, board, known);
  glyphs(true);
  ctx.beginPath();
  known.forEach((cell) => cell.place.seen || trace(ctx, board.outline(cell.id), cell));
  fillPath(ctx, FOG);
  paintHeldBack(ctx, subject, known);
}

/**
 * A wash, and a dashed line where it meets land that is open.
 * @param {Context} ctx
 * @param {Subject} subject
 * @param {Known[]} known
 */
function paintHeldBack(ctx, { board, scene }, known) {
  const held = known.filter(({ place }) => place.heldBack);
  ctx.beginPath();
  held.forEach((cell) => trace(ctx, board.outline(cell.id), cell));
  fillPath(ctx, HELD_BACK);
  ctx.beginPath();
  held.forEach((cell) => traceSides(ctx, board, cell, (id) => scene.places.has(id) && !scene.places.get(id)?.heldBack));
  strokeAs(ctx, LINES.heldBack);
}

/**
 * On a board that wraps, each copy that shows in a box.
 * @param {Context} ctx
 * @param {Board} board
 * @param {ImageBitmap} picture
 * @param {Box} box
 */
function paintPicture(ctx, { frame: { left, top, right, bottom }, period }, picture, box) {
  /** @type {(every: number, from: number, to: number) => number[]} */
  const shifts = (every, from, to) => {
    const [first, last] = every ? [Math.floor(from / every) - 1, Math.floor(to / every)] : [0, 0];
    return Array.from({ length: last - first + 1 }, (_, at) => (first + at) * every);
  };
  ctx.imageSmoothingQuality = "high";
  for (const x of shifts(period.x, box.left - left, box.right - left)) {
    for (const y of shifts(period.y, box.top - top, box.bottom - top)) {
      ctx.drawImage(picture, left + x, top + y, right - left, bottom - top);
    }
  }
}

/** A number that differs from place to place without a pattern. @param {string} id */
function scatter(id) {
  let hash = 0;
  for (let at = 0; at < id.length; at++) hash = Math.imul(hash ^ id.charCodeAt(at), 0x9e3779b1);
  return hash >>> 20;
}

/**
 * Adds to the path the sides of a cell that pass a test.
 * @param {Context} ctx
 * @param {Board} board
 * @param {Cell} cell
 * @param {(beyond: string) => unknown} test Given an empty id at the board's edge.
 */
function traceSides(ctx, board, cell, test) {
  board.sides(cell.id).forEach(({ line, beyond = "" }) => test(beyond) && trace(ctx, line, cell));
}

/**
 * @param {Context} ctx
 * @param {Subject} subject
 * @param {Known[]} known
 */
function paintShores(ctx, { board, scene, styles }, known) {
  const isLand = (/** @type {string} */ id) => scene.places.has(id) && !styles.of(scene.places.get(id)?.terrain).water;
  for (const cell of known) {
    if (!cell.style.water || !board.sides(cell.id).some(({ beyond }) => beyond && isLand(beyond))) continue;
    ctx.save();
    shape(ctx, board.outline(cell.id), cell, 1.02);
    ctx.clip();
    ctx.beginPath();
    traceSides(ctx, board, cell, isLand);
    stroke(ctx, "#ffffff26", 0.4);
    stroke(ctx, "#ffffff40", 0.22);
    stroke(ctx, "#efe3b8", 0.1);
    ctx.restore();
  }
}

/**
 * A wash of the owner's colour, and a band of it inside the frontier.
 * @param {Context} ctx
 * @param {Subject} subject
 * @param {Known} cell
 * @param {boolean} isClose
 */
function paintOwner(ctx, { board, scene, colourOf }, cell, isClose) {
  const { owner } = cell.place;
  if (!owner) return;
  const { colour } = colourOf(owner);
  shape(ctx, board.outline(cell.id), cell, 1);
  if (!isClose || !cell.style.water) fillPath(ctx, colour + (!isClose ? "80" : board instanceof Regions ? "55" : "16"));
  if (!isClose) return;
  ctx.save();
  ctx.clip();
  ctx.beginPath();
  traceSides(ctx, board, cell, (beyond) => scene.places.get(beyond)?.owner !== owner);
  // A band that runs round every outline is kept thin.
  const width = board instanceof Regions && board.isOutlined(cell.id) ? 0.4 : 1;
  stroke(ctx, `${colour}40`, 0.26 * width);
  stroke(ctx, colour, 0.11 * width);
  ctx.restore();
}

/**
 * Rivers run along sides, and roads from centre to centre.
 * @param {Context} ctx
 * @param {Subject} subject
 * @param {Known[]} known
 */
function paintWays(ctx, { board, scene, styles }, known) {
  const takesRoad = (/** @type {string} */ id) => {
    const { paved, built } = styles.of(scene.places.get(id)?.terrain);
    return paved || built;
  };
  ctx.beginPath();
  known.forEach((cell) => cell.place.rivers && traceSides(ctx, board, cell, (id) => cell.place.rivers?.includes(id)));
  for (const cell of board instanceof Regions && board.isTraced ? known : []) {
    // No side is known to be the one between the two, so the river crosses the way from one to the other.
    for (const to of cell.place.rivers?.flatMap((id) => board.pointOf(id) ?? []) ?? []) {
      const [middle, share] = [between(cell, to, 0.5), 0.18 / (distance(cell, to) || 1)];
      const across = { x: (cell.y - to.y) * share, y: (to.x - cell.x) * share };
      trace(ctx, [across, { x: -across.x, y: -across.y }], middle);
    }
  }
  strokeAs(ctx, LINES.river);
  ctx.beginPath();
  for (const cell of known) {
    const paved = cell.style.paved && !(board instanceof Regions) ? board.pavedFrom(cell.id, takesRoad) : [];
    for (const id of [...(cell.place.roads ?? []), ...paved]) {
      const to = board.pointOf(id);
      if (to) trace(ctx, [cell, nearestCopy(to, cell, board.period)]);
    }
  }
  strokeAs(ctx, LINES.road);
}

/**
 * Where the regions' shapes would mislead: a barrier between two that touch but do not border,
 * and a link between two that border but do not touch.
 * @param {Context} ctx
 * @param {Regions} board
 * @param {Known[]} known
 */
function paintPassages(ctx, board, known) {
  ctx.beginPath();
  known.forEach((cell) => traceSides(ctx, board, cell, (id) => id > cell.id && !board.neighbour(cell.id, id)));
  strokeAs(ctx, LINES.barrier);
  for (const { from, to } of board.links) {
    const clear = Math.min(0.45 / distance(from, to), 0.35);
    const [start, end, middle] = [between(from, to, clear), between(to, from, clear), between(from, to, 0.5)];
    ctx.beginPath();
    ctx.moveTo(start.x, start.y);
    ctx.quadraticCurveTo(middle.x + (to.y - from.y) / 8, middle.y - (to.x - from.x) / 8, end.x, end.y);
    strokeAs(ctx, LINES.link);
    for (const { x, y } of [start, end]) {
      ctx.beginPath();
      ctx.arc(x, y, 0.04, 0, 2 * Math.PI);
      fillPath(ctx, PAPER);
      stroke(ctx, "#2e2a25", 0.02);
    }
  }
}
