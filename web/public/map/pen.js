/** Small strokes that the map's painters share. */

/** @import { Point } from "./board.js" */
/** @typedef {CanvasRenderingContext2D} Pen */

export const NIGHT = "#14191f";
export const PAPER = "#faf3e3";

/**
 * A blank canvas's pen.
 * @param {number} width
 * @param {number} height
 */
export function sheet(width, height) {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const pen = /** @type {Pen} */ (canvas.getContext("2d"));
  pen.lineJoin = pen.lineCap = "round";
  return pen;
}

/**
 * Adds a line to the path.
 * @param {Pen} pen
 * @param {Point[]} line
 * @param {Point} [origin]
 * @param {number} [scale]
 */
export function trace(pen, line, origin = { x: 0, y: 0 }, scale = 1) {
  line.forEach(({ x, y }, at) => pen[at ? "lineTo" : "moveTo"](origin.x + x * scale, origin.y + y * scale));
}

/**
 * Starts a path with a closed outline.
 * @param {Pen} pen
 * @param {Point[]} outline
 * @param {Point} origin
 * @param {number} scale
 */
export function shape(pen, outline, origin, scale) {
  pen.beginPath();
  trace(pen, outline, origin, scale);
  pen.closePath();
}

/**
 * @param {Pen} pen
 * @param {string} colour
 * @param {number} width
 * @param {number[]} [dashes]
 */
export function stroke(pen, colour, width, dashes) {
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  if (dashes) pen.setLineDash(dashes);
  pen.stroke();
  if (dashes) pen.setLineDash([]);
}

/**
 * @param {Pen} pen
 * @param {string} colour
 */
export function flood(pen, colour) {
  pen.fillStyle = colour;
  pen.fill();
}

/**
 * Centred text, squeezed if it is wider than `most`.
 * @param {Pen} pen
 * @param {string} text
 * @param {Point} at
 * @param {{size: number, colour: string, halo?: string, most?: number, face?: string}} style
 */
export function write(pen, text, { x, y }, { size, colour, halo, most, face = "system-ui, sans-serif" }) {
  pen.font = `bold ${size}px ${face}`;
  pen.textAlign = "center";
  if (halo) {
    pen.strokeStyle = halo;
    pen.lineWidth = size / 3.5;
    pen.strokeText(text, x, y + size * 0.36, most);
  }
  pen.fillStyle = colour;
  pen.fillText(text, x, y + size * 0.36, most);
}

/** A store of pictures, which is emptied when it is full. */
export class Sprites {
  /** @type {Map<string, HTMLCanvasElement>} */
  #kept = new Map();

  /**
   * @param {string} key All that the picture depends on, but for its size.
   * @param {number} pixels Its side.
   * @param {number} units Its side as `paint` has it, which draws around the origin.
   * @param {(pen: Pen) => void} paint
   */
  get(key, pixels, units, paint) {
    const side = Math.ceil(pixels);
    const known = this.#kept.get(`${side} ${key}`);
    if (known) return known;
    if (this.#kept.size > 800) this.#kept.clear();
    const pen = sheet(side, side);
    pen.setTransform(side / units, 0, 0, side / units, side / 2, side / 2);
    paint(pen);
    this.#kept.set(`${side} ${key}`, pen.canvas);
    return pen.canvas;
  }
}
