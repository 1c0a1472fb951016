/** The part of the board that is in view, and how it maps to CSS pixels. */

/** @import { Box, Point } from "./board.js" */
/** @typedef {import("./grid.js").Grid | import("./regions.js").Regions} Board */

import { clamp, nearestCopy } from "./board.js";

const MOST_SCALE = 200;
/** However large the world or the screen, no more places than this fit along the view's longer side. */
const MOST_ACROSS = 120;

export class Camera {
  /** The board's point in the middle of the view. */
  at = { x: 0, y: 0 };
  /** Pixels from one place to the next. */
  scale = 56;
  width = 0;
  height = 0;

  /** @param {Board} board */
  constructor(board) {
    this.board = board;
  }

  /** @returns {Box} */
  get box() {
    const [start, end] = [this.toBoard({ x: 0, y: 0 }), this.toBoard({ x: this.width, y: this.height })];
    return { left: start.x, top: start.y, right: end.x, bottom: end.y };
  }

  /** @param {Point} point */
  toScreen({ x, y }) {
    return { x: (x - this.at.x) * this.scale + this.width / 2, y: (y - this.at.y) * this.scale + this.height / 2 };
  }

  /** @param {Point} point */
  toBoard({ x, y }) {
    return { x: (x - this.width / 2) / this.scale + this.at.x, y: (y - this.height / 2) / this.scale + this.at.y };
  }

  /**
   * The copy of a place that is nearest to the middle of the view.
   * @param {string} place
   */
  find(place) {
    const point = this.board.pointOf(place);
    return point && nearestCopy(point, this.at, this.board.period);
  }

  /** @param {Point} point */
  moveTo({ x, y }) {
    const { bounds, period } = this.board;
    this.at = {
      x: period.x ? x : clamp(x, bounds.left, bounds.right),
      y: period.y ? y : clamp(y, bounds.top, bounds.bottom),
    };
  }

  /** @param {Point} by How far the board moves on the screen. */
  pan(by) {
    this.moveTo({ x: this.at.x - by.x / this.scale, y: this.at.y - by.y / this.scale });
  }

  /**
   * @param {number} factor
   * @param {Point} [pivot] The point of the screen that stays where it is.
   */
  zoom(factor, pivot = { x: this.width / 2, y: this.height / 2 }) {
    const held = this.toBoard(pivot);
    const whole = Math.min(40, this.scaleFor(this.board.bounds) * 0.8);
    this.scale = clamp(
      this.scale * factor,
      Math.max(whole, this.width / MOST_ACROSS, this.height / MOST_ACROSS),
      MOST_SCALE,
    );
    const now = this.toScreen(held);
    this.pan({ x: pivot.x - now.x, y: pivot.y - now.y });
  }

  /** @param {Box} box */
  scaleFor({ left, top, right, bottom }) {
    return Math.min(this.width / (right - left), this.height / (bottom - top));
  }

  /**
   * Centres a box, as nearly as it can without wasting the view on what lies beyond the board.
   * @param {Box} box
   * @param {number} scale
   */
  frame({ left, top, right, bottom }, scale) {
    this.zoom(scale / this.scale);
    const { bounds, period } = this.board;
    /** @type {(middle: number, least: number, most: number, pixels: number) => number} */
    const within = (middle, least, most, pixels) => {
      const half = Math.min(pixels / this.scale, most - least) / 2;
      return clamp(middle, least + half, most - half);
    };
    const [x, y] = [(left + right) / 2, (top + bottom) / 2];
    this.moveTo({
      x: period.x ? x : within(x, bounds.left, bounds.right, this.width),
      y: period.y ? y : within(y, bounds.top, bounds.bottom, this.height),
    });
  }
}
