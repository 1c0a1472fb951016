/** The shapes of territories on a map that has its own geography: their outlines, or else discs. */

/** @import * as T from "#api" */
/** @import { Point, Shape, Vertex } from "./board.js" */

import { boxAround } from "./board.js";

const DISC = Array.from({ length: 33 }, (_, at) => {
  const angle = (at / 32) * 2 * Math.PI;
  return { x: Math.cos(angle) * 0.38, y: Math.sin(angle) * 0.38 };
});

/**
 * @param {Point} centre
 * @param {T.Place} place
 * @param {number} unit How many of the scenario's coordinates make one of the board's.
 * @returns {Shape}
 */
export function traced(centre, { territory }, unit) {
  const polygons = territory?.outline?.map(({ corners = [] }) => {
    // The first corner comes again, to close it.
    return Array.from({ length: corners.length / 2 + 1 }, (_, at) => {
      const [x, y] = [0, 1].map((axis) => corners[(2 * at + axis) % corners.length] / unit);
      return { x: x - centre.x, y: y - centre.y, starts: at === 0 };
    });
  });
  /** @type {Vertex[][]} */
  const lines = polygons ?? [DISC];
  const outline = lines.flat();
  const points = outline.map(({ x, y }) => ({ x: centre.x + x, y: centre.y + y }));
  const box = boxAround([centre, ...points], 0.1);
  return { centre, box, outline, sides: lines.map((line) => ({ line })), touches: [], isOutlined: Boolean(polygons) };
}
