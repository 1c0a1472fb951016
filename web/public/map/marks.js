/** What the layers put on the map: tints, hatches, outlines, arrows, battles and labels. */

/** @import { Cell, Point } from "./board.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Context } from "./canvas.js" */

import { between, clamp, distance, nearestCopy } from "./board.js";
import { DARK, fillPath, shape, stroke, trace, write } from "./canvas.js";
import { Regions } from "./regions.js";

/**
 * What a part of the page draws on the map. The maps are by place, and give CSS colours or text.
 * @typedef {object} Layer
 * @property {Map<string, string>} [tints] Laid over the terrain as they are, so best translucent.
 * @property {Map<string, string>} [labels]
 * @property {Map<string, string>} [outlines]
 * @property {Map<string, string>} [hatches]
 * @property {{places: string[], colour: string, dashed?: boolean}[]} [arrows]
 * @property {string[]} [battles]
 * @property {Set<string>} [units] Ringed as selected.
 * @property {boolean} [hideUnits]
 */

/**
 * The marks that lie under the counters.
 * @param {Context} ctx
 * @param {Camera} camera
 * @param {Cell[]} cells In view, at their points on the screen.
 * @param {Layer} layer
 */
export function drawAreas(ctx, { board, scale }, cells, { tints, hatches, outlines }) {
  if (!tints && !hatches && !outlines) return;
  for (const cell of cells) {
    const [tint, hatch, outline] = [tints?.get(cell.id), hatches?.get(cell.id), outlines?.get(cell.id)];
    if (tint || hatch) shape(ctx, board.outline(cell.id), cell, scale);
    if (tint) fillPath(ctx, tint);
    if (hatch) {
      const reach = board.reach * scale;
      ctx.save();
      ctx.clip();
      ctx.beginPath();
      for (let along = -2 * reach; along < 2 * reach; along += Math.max(6, scale / 6)) {
        ctx.moveTo(cell.x + along - reach, cell.y + reach);
        ctx.lineTo(cell.x + along + reach, cell.y - reach);
      }
      stroke(ctx, hatch, clamp(scale / 28, 1, 3));
      ctx.restore();
    }
    if (outline) {
      const width = clamp(scale / 20, 1.5, 3.5);
      shape(ctx, board.outline(cell.id), cell, scale - width * 1.5);
      stroke(ctx, `${DARK}99`, width + 2);
      stroke(ctx, outline, width);
    }
  }
}

/**
 * @param {Context} ctx
 * @param {Camera} camera
 * @param {Layer} layer
 */
export function drawArrows(ctx, camera, { arrows = [] }) {
  const { board, scale } = camera;
  for (const { places, colour, dashed } of arrows) {
    const route = places.flatMap((place) => camera.find(place) ?? []);
    if (route.length < 2) continue;
    // Each step goes the short way, so that a march over a seam is one line.
    const line = [...route];
    for (let at = 1; at < line.length; at++) line[at] = nearestCopy(line[at], line[at - 1], board.period);
    const shifts = route.map(({ x, y }, at) => ({ x: x - line[at].x, y: y - line[at].y }));
    for (const shift of shifts.filter((shift, at) => at === 0 || distance(shift, shifts[at - 1]) > 0.1)) {
      const points = line.map(({ x, y }) => camera.toScreen({ x: x + shift.x, y: y + shift.y }));
      drawArrow(ctx, points, colour, clamp(scale / 11, 2.5, 7), dashed);
    }
  }
}

/**
 * @param {Context} ctx
 * @param {Point[]} points
 * @param {string} colour
 * @param {number} width
 * @param {boolean} [dashed]
 */
function drawArrow(ctx, points, colour, width, dashed) {
  const [before, end] = points.slice(-2);
  const step = distance(before, end);
  if (step === 0) return;
  const [tip, neck] = [between(end, before, width / step), between(end, before, (width * 4) / step)];
  const [x, y] = [(tip.y - neck.y) * 0.6, (neck.x - tip.x) * 0.6];
  const dashes = dashed ? [width * 1.4, width * 2.2] : undefined;
  ctx.beginPath();
  trace(ctx, [...points.slice(0, -1), neck]);
  stroke(ctx, DARK, width + 2.5, dashes);
  stroke(ctx, colour, width, dashes);
  shape(ctx, [tip, { x: neck.x + x, y: neck.y + y }, { x: neck.x - x, y: neck.y - y }], { x: 0, y: 0 }, 1);
  stroke(ctx, DARK, 2.5);
  fillPath(ctx, colour);
}

/**
 * The marks that lie over the counters.
 * @param {Context} ctx
 * @param {Camera} camera
 * @param {Cell[]} cells In view, at their points on the screen.
 * @param {Layer} layer
 */
export function drawSigns(ctx, { board, scale }, cells, { labels, battles }) {
  if (!labels && !battles) return;
  const fought = new Set(battles);
  // A region has its name above the counter.
  const [right, down] = board instanceof Regions ? [0.4, 0.17] : [0, -0.27];
  for (const { id, x, y } of cells) {
    if (fought.has(id)) drawBattle(ctx, { x: x - scale * 0.24, y: y - scale * 0.28 }, clamp(scale / 4.5, 7, 16));
    const label = scale >= 20 && labels?.get(id);
    if (!label) continue;
    const style = { size: Math.round(clamp(scale / 4, 10, 16)), colour: "#fff", halo: DARK, most: scale * 1.1 };
    write(ctx, label, { x: x + scale * right, y: y + scale * down }, style);
  }
}

/**
 * Crossed swords.
 * @param {Context} ctx
 * @param {Point} at
 * @param {number} radius
 */
function drawBattle(ctx, { x, y }, radius) {
  ctx.save();
  ctx.translate(x, y);
  ctx.scale(radius / 10, radius / 10);
  ctx.beginPath();
  ctx.arc(0, 0, 10, 0, 2 * Math.PI);
  fillPath(ctx, "#a5281c");
  stroke(ctx, "#fff", 1.6);
  ctx.stroke(new Path2D("M-5 5L5-5M5 5L-5-5M-5.5 1.5l4 4M5.5 1.5l-4 4"));
  ctx.restore();
}
