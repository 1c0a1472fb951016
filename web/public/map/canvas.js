/** The drawing primitives that the map's painters share. */

/** @import { Point, Vertex } from "./board.js" */
/** @typedef {CanvasRenderingContext2D} Context */

export const DARK = "#14191f";
export const PAPER = "#faf3e3";

/**
 * A blank canvas's context.
 * @param {number} width
 * @param {number} height
 */
export function newCanvas(width, height) {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const ctx = /** @type {Context} */ (canvas.getContext("2d"));
  ctx.lineJoin = ctx.lineCap = "round";
  return ctx;
}

/**
 * Adds a line to the path.
 * @param {Context} ctx
 * @param {Vertex[]} line
 * @param {Point} [origin]
 * @param {number} [scale]
 */
export function trace(ctx, line, origin = { x: 0, y: 0 }, scale = 1) {
  line.forEach(({ x, y, starts }, at) =>
    ctx[at && !starts ? "lineTo" : "moveTo"](origin.x + x * scale, origin.y + y * scale),
  );
}

/**
 * Starts a path with a closed outline.
 * @param {Context} ctx
 * @param {Point[]} outline
 * @param {Point} origin
 * @param {number} scale
 */
export function shape(ctx, outline, origin, scale) {
  ctx.beginPath();
  trace(ctx, outline, origin, scale);
  ctx.closePath();
}

/**
 * @param {Context} ctx
 * @param {string} colour
 * @param {number} width
 * @param {number[]} [dashes]
 */
export function stroke(ctx, colour, width, dashes) {
  ctx.strokeStyle = colour;
  ctx.lineWidth = width;
  if (dashes) ctx.setLineDash(dashes);
  ctx.stroke();
  if (dashes) ctx.setLineDash([]);
}

/**
 * @param {Context} ctx
 * @param {string} colour
 */
export function fillPath(ctx, colour) {
  ctx.fillStyle = colour;
  ctx.fill();
}

/**
 * Centred text, squeezed if it is wider than `most`.
 * @param {Context} ctx
 * @param {string} text
 * @param {Point} at
 * @param {{size: number, colour: string, halo?: string, most?: number, face?: string}} style
 */
export function write(ctx, text, { x, y }, { size, colour, halo, most, face = "system-ui, sans-serif" }) {
  ctx.font = `bold ${size}px ${face}`;
  ctx.textAlign = "center";
  if (halo) {
    ctx.strokeStyle = halo;
    ctx.lineWidth = size / 3.5;
    ctx.strokeText(text, x, y + size * 0.36, most);
  }
  ctx.fillStyle = colour;
  ctx.fillText(text, x, y + size * 0.36, most);
}

/** A cache of pictures, which is emptied when it is full. */
export class Sprites {
  /** @type {Map<string, HTMLCanvasElement>} */
  #cache = new Map();

  /**
   * @param {string} key All that the picture depends on, but for its size.
   * @param {number} pixels Its side.
   * @param {number} units Its side as `paint` has it, which draws around the origin.
   * @param {(ctx: Context) => void} paint
   */
  get(key, pixels, units, paint) {
    const side = Math.ceil(pixels);
    const known = this.#cache.get(`${side} ${key}`);
    if (known) return known;
    if (this.#cache.size > 800) this.#cache.clear();
    const ctx = newCanvas(side, side);
    ctx.setTransform(side / units, 0, 0, side / units, side / 2, side / 2);
    paint(ctx);
    this.#cache.set(`${side} ${key}`, ctx.canvas);
    return ctx.canvas;
  }
}
