/** Puts one frame of the map together. */

/** @import * as T from "#api" */
/** @import { Cell } from "./board.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Subject } from "./ground.js" */
/** @import { Layer } from "./marks.js" */
/**
 * @typedef {Subject & {rules: T.Rules, layers: Layer[], unitsAt: (place: string) => T.Unit[], hovered?: string,
 *   cursor?: string}} Frame
 */

import { clamp } from "./board.js";
import { DARK, fillPath, newCanvas, PAPER, shape, stroke, write } from "./canvas.js";
import { Counters } from "./counters.js";
import { INK } from "./faction-colours.js";
import { drawAreas, drawArrows, drawSigns } from "./marks.js";
import { Tiles } from "./tiles.js";

const SERIF = '"Iowan Old Style", "Palatino Linotype", Palatino, Georgia, serif';

export class Painter {
  #ctx = newCanvas(1, 1);
  #counters = new Counters();
  canvas = this.#ctx.canvas;
  tiles = new Tiles();

  /**
   * Gives whether the picture is finished.
   * @param {Camera} camera
   * @param {Frame} frame
   */
  draw(camera, frame) {
    const { board, layers, rules, colourOf } = frame;
    const [ctx, canvas, scale] = [this.#ctx, this.canvas, camera.scale];
    const [width, height] = [camera.width, camera.height].map((side) => Math.round(side * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    ctx.resetTransform();
    ctx.clearRect(0, 0, width, height);
    const isFinished = this.tiles.draw(ctx, camera, frame);
    ctx.scale(devicePixelRatio, devicePixelRatio);
    ctx.lineJoin = ctx.lineCap = "round";

    const cells = board.cellsIn(camera.box).map((cell) => {
      const { x, y } = camera.toScreen(cell);
      return { id: cell.id, x, y };
    });
    layers.forEach((layer) => drawAreas(ctx, camera, cells, layer));
    for (const cell of cells.filter(({ id }) => id === frame.hovered || id === frame.cursor)) {
      shape(ctx, board.outline(cell.id), cell, scale);
      fillPath(ctx, "#ffffff26");
      if (cell.id === frame.cursor) stroke(ctx, DARK, 5.5);
      stroke(ctx, "#fff", cell.id === frame.cursor ? 3 : 1.5);
    }
    for (const { id, x, y } of rules.geometry && scale > 90 ? cells : []) {
      write(
        ctx,
        id,
        { x, y: y - scale * 0.41 },
        { size: 10, colour: frame.scene.places.has(id) ? `${INK}aa` : "#fff4" },
      );
    }
    layers.forEach((layer) => drawArrows(ctx, camera, layer));
    if (!rules.geometry && scale >= 36) cells.forEach((cell) => this.#name(cell, frame, scale));
    const selected = new Set(layers.flatMap((layer) => [...(layer.units ?? [])]));
    for (const cell of layers.some((layer) => layer.hideUnits) ? [] : cells) {
      const units = frame.unitsAt(cell.id);
      if (units.length > 0) this.#counters.draw(ctx, units, cell, { scale, rules, selected, colourOf });
    }
    layers.forEach((layer) => drawSigns(ctx, camera, cells, layer));
    return isFinished;
  }

  /**
   * @param {Cell} cell
   * @param {Frame} frame
   * @param {number} scale
   */
  #name({ id, x, y }, { scene, styles }, scale) {
    const place = scene.places.get(id);
    if (!place) return;
    const inks = styles.of(place.terrain).water
      ? { colour: "#17415f", halo: "#ffffff55" }
      : { colour: INK, halo: `${PAPER}bb` };
    const style = { ...inks, size: Math.round(clamp(scale / 6.5, 9, 17)), face: SERIF, most: scale * 1.1 };
    write(this.#ctx, place.territory?.name || id, { x, y: y - clamp(scale * 0.15, 9, 16) }, style);
  }
}
