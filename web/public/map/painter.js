/** Puts one frame of the map together. */

/** @import * as T from "../core/types.js" */
/** @import { Cell } from "./board.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Subject } from "./ground.js" */
/** @import { Layer } from "./view.js" */
/**
 * @typedef {Subject & {rules: T.Rules, layers: Layer[], unitsAt: (place: string) => T.Unit[], hovered?: string,
 *   cursor?: string}} Frame
 */

import { clamp } from "./board.js";
import { Counters } from "./counters.js";
import { INK } from "./livery.js";
import { drawAreas, drawArrows, drawSigns } from "./marks.js";
import { NIGHT, PAPER, flood, shape, sheet, stroke, write } from "./pen.js";
import { Tiles } from "./tiles.js";

const SERIF = '"Iowan Old Style", "Palatino Linotype", Palatino, Georgia, serif';

export class Painter {
  #pen = sheet(1, 1);
  #counters = new Counters();
  canvas = this.#pen.canvas;
  tiles = new Tiles();

  /**
   * Gives whether the picture is finished.
   * @param {Camera} camera
   * @param {Frame} frame
   */
  draw(camera, frame) {
    const { board, layers, rules, colourOf } = frame;
    const [pen, canvas, scale] = [this.#pen, this.canvas, camera.scale];
    const [width, height] = [camera.width, camera.height].map((side) => Math.round(side * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    pen.resetTransform();
    pen.clearRect(0, 0, width, height);
    const isFinished = this.tiles.draw(pen, camera, frame);
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.lineJoin = pen.lineCap = "round";

    const cells = board.cellsIn(camera.box).map((cell) => {
      const { x, y } = camera.toScreen(cell);
      return { id: cell.id, x, y };
    });
    layers.forEach((layer) => drawAreas(pen, camera, cells, layer));
    for (const cell of cells.filter(({ id }) => id === frame.hovered || id === frame.cursor)) {
      shape(pen, board.outline(cell.id), cell, scale);
      flood(pen, "#ffffff26");
      if (cell.id === frame.cursor) stroke(pen, NIGHT, 5.5);
      stroke(pen, "#fff", cell.id === frame.cursor ? 3 : 1.5);
    }
    for (const { id, x, y } of rules.geometry && scale > 90 ? cells : []) {
      write(
        pen,
        id,
        { x, y: y - scale * 0.41 },
        { size: 10, colour: frame.scene.places.has(id) ? `${INK}aa` : "#fff4" },
      );
    }
    layers.forEach((layer) => drawArrows(pen, camera, layer));
    if (!rules.geometry && scale >= 36) cells.forEach((cell) => this.#name(cell, frame, scale));
    const selected = new Set(layers.flatMap((layer) => [...(layer.units ?? [])]));
    for (const cell of layers.some((layer) => layer.hideUnits) ? [] : cells) {
      const units = frame.unitsAt(cell.id);
      if (units.length > 0) this.#counters.draw(pen, units, cell, { scale, rules, selected, colourOf });
    }
    layers.forEach((layer) => drawSigns(pen, camera, cells, layer));
    return isFinished;
  }

  /**
   * @param {Cell} cell
   * @param {Frame} frame
   * @param {number} scale
   */
  #name({ id, x, y }, { scene, looks }, scale) {
    const place = scene.places.get(id);
    if (!place) return;
    const inks = looks.of(place.terrain).water
      ? { colour: "#17415f", halo: "#ffffff55" }
      : { colour: INK, halo: `${PAPER}bb` };
    const style = { ...inks, size: Math.round(clamp(scale / 6.5, 9, 17)), face: SERIF, most: scale * 1.1 };
    write(this.#pen, place.territory?.name || id, { x, y: y - clamp(scale * 0.15, 9, 16) }, style);
  }
}
