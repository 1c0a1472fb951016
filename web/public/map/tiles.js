/** The ground, kept in painted squares so that panning only copies pixels. */

/** @import { Box, Point } from "./board.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Context } from "./canvas.js" */
/** @import { Subject } from "./ground.js" */
/** @typedef {{canvas: HTMLCanvasElement, box: Box, stale: boolean}} Tile */

import { grown, holds, nearestCopy } from "./board.js";
import { newCanvas } from "./canvas.js";
import { paintGround } from "./ground.js";

/** In the screen's own pixels. */
const SIDE = 320;
/** Painting stops for a frame after this many milliseconds, and goes on in the next. */
const BUDGET = 10;

export class Tiles {
  /** @type {Map<string, Tile>} */
  #tiles = new Map();
  /** @type {Tile[]} The last whole picture, which is stretched to stand in after a zoom. */
  #backdrop = [];
  #density = 0;

  /**
   * Has tiles painted again. Until then they show as they were.
   * @param {{points: Point[], period: Point}} [near] Only those near these points.
   */
  invalidate(near) {
    for (const tile of this.#tiles.values()) {
      const box = grown(tile.box, 3);
      const middle = { x: (box.left + box.right) / 2, y: (box.top + box.bottom) / 2 };
      tile.stale ||= !near || near.points.some((point) => holds(box, nearestCopy(point, middle, near.period)));
    }
  }

  /**
   * Gives whether all that is in view has been painted.
   * @param {Context} ctx Set to draw in the screen's own pixels.
   * @param {Camera} camera
   * @param {Subject} subject
   */
  draw(ctx, camera, subject) {
    const density = camera.scale * devicePixelRatio;
    if (density !== this.#density) [this.#tiles, this.#density] = [new Map(), density];
    const [view, span, deadline] = [camera.box, SIDE / density, performance.now() + BUDGET];
    /** @type {Map<string, Tile>} */
    const shown = new Map();
    let [isWhole, isFresh] = [true, true];
    for (let row = Math.floor(view.top / span); row * span < view.bottom; row++) {
      for (let column = Math.floor(view.left / span); column * span < view.right; column++) {
        const key = `${column},${row}`;
        let tile = this.#tiles.get(key);
        if ((!tile || tile.stale) && performance.now() < deadline) {
          const box = { left: column * span, top: row * span, right: (column + 1) * span, bottom: (row + 1) * span };
          this.#tiles.set(key, (tile = this.#paint(subject, box, camera.scale)));
        }
        if (tile) shown.set(key, tile);
        isWhole &&= tile !== undefined;
        isFresh &&= tile?.stale === false;
      }
    }
    const [left, top] = [Math.round(view.left * density), Math.round(view.top * density)];
    for (const { canvas, box } of [...(isWhole ? [] : this.#backdrop), ...shown.values()]) {
      const side = Math.round((box.right - box.left) * density);
      ctx.drawImage(canvas, Math.round(box.left * density) - left, Math.round(box.top * density) - top, side, side);
    }
    if (isWhole) this.#backdrop = [...shown.values()];
    if (this.#tiles.size > 3 * shown.size + 16) this.#tiles = shown;
    return isFresh;
  }

  /**
   * @param {Subject} subject
   * @param {Box} box
   * @param {number} scale
   */
  #paint(subject, box, scale) {
    const [ctx, density] = [newCanvas(SIDE, SIDE), this.#density];
    ctx.setTransform(density, 0, 0, density, -box.left * density, -box.top * density);
    paintGround(ctx, subject, box, scale);
    // A canvas may put off its work until it is read, and so escape the budget.
    newCanvas(1, 1).drawImage(ctx.canvas, 0, 0);
    return { canvas: ctx.canvas, box, stale: false };
  }
}
