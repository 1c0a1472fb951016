/** A board of hexes or squares, as the rules' geometry describes it. */

/** @import * as T from "#api" */
/** @import { Box, Cell, Point, Side } from "./board.js" */

import { between, boxAround, distance, grown } from "./board.js";

/** @param {T.Received<"Geometry.Point">} [point] */
const whole = ({ x = 0, y = 0 } = {}) => ({ x, y });

/**
 * @param {number} value
 * @param {number} size
 */
const modulo = (value, size) => ((value % size) + size) % size;

export class Grid {
  /** No cell stretches further than this from its centre. */
  reach = 0.75;

  #geometry;
  #pitch;
  #shift;
  #corners;
  /** The direction that lies across each side. */
  #across;

  /**
   * @param {T.Received<"Board">} board
   * @param {T.Received<"Geometry">} geometry
   */
  constructor({ width = 1, height = 1, wrap }, geometry) {
    this.width = width;
    this.height = height;
    this.#geometry = geometry;
    this.#pitch = whole(geometry.pitch);
    this.#shift = whole(geometry.oddShift);
    this.#corners = geometry.corners.map(whole);
    this.period = {
      x: wrap === "east-west" || wrap === "both" ? width * this.#pitch.x : 0,
      y: wrap === "both" ? height * this.#pitch.y : 0,
    };
    const [{ x, y }, pitch] = [this.#shift, this.#pitch];
    const [right, bottom] = [(width - 1) * pitch.x + Math.max(0, x), (height - 1) * pitch.y + Math.max(0, y)];
    this.bounds = grown({ left: Math.min(0, x), top: Math.min(0, y), right, bottom }, this.reach);
    const cell = boxAround(this.#corners, 0);
    /** Around all the cells, which is where a picture lies. */
    this.frame = {
      left: Math.min(0, x) + cell.left,
      top: Math.min(0, y) + cell.top,
      right: right + cell.right,
      bottom: bottom + cell.bottom,
    };
    this.#across = this.#corners.map((corner, at, corners) => {
      const beyond = between({ x: 0, y: 0 }, between(corner, corners[(at + 1) % corners.length], 0.5), 2);
      const leadsThere = (/** @type {T.Received<"Geometry.Offset">} */ { columns = 0, rows = 0 } = {}) =>
        distance(this.#centre(columns, rows), beyond) < 0.1;
      return geometry.directions.find(({ fromEven }) => leadsThere(fromEven))?.word ?? "";
    });
  }

  /**
   * @param {string} place
   * @returns {Point | undefined}
   */
  pointOf(place) {
    const [column, row] = place.split(",").map(Number);
    return this.#id(column, row) === place ? this.#centre(column, row) : undefined;
  }

  /** @param {Point} point */
  placeAt(point) {
    const { west, north, east, south } = this.#span({ left: point.x, top: point.y, right: point.x, bottom: point.y });
    let [place, least] = [/** @type {string | undefined} */ (undefined), Infinity];
    for (let row = north; row <= south; row++) {
      for (let column = west; column <= east; column++) {
        const away = distance(this.#centre(column, row), point);
        if (away < least) [place, least] = [this.#id(column, row), away];
      }
    }
    return place;
  }

  /**
   * The cells that may show in a box.
   * @param {Box} box
   */
  cellsIn(box) {
    const { west, north, east, south } = this.#span(box);
    /** @type {Cell[]} */
    const cells = [];
    for (let row = north; row <= south; row++) {
      for (let column = west; column <= east; column++) {
        const id = this.#id(column, row);
        const { x, y } = this.#centre(column, row);
        if (id) cells.push({ id, x, y });
      }
    }
    return cells;
  }

  /**
   * The rectangles of the board that a box shows: more than one where it lies over a seam.
   * @param {Box} box
   */
  areasIn(box) {
    const span = this.#span(box);
    const columns = pieces(span.west, span.east, this.width, this.period.x > 0);
    const rows = pieces(span.north, span.south, this.height, this.period.y > 0);
    return columns.flatMap(([west, east]) => rows.map(([north, south]) => ({ west, north, east, south })));
  }

  outline() {
    return this.#corners;
  }

  /**
   * @param {string} place
   * @returns {Side[]}
   */
  sides(place) {
    return this.#corners.map((corner, at, corners) => ({
      line: [corner, corners[(at + 1) % corners.length]],
      beyond: this.neighbour(place, this.#across[at]),
    }));
  }

  /**
   * @param {string} place
   * @param {string} word
   */
  neighbour(place, word) {
    const direction = this.#geometry.directions.find((direction) => direction.word === word);
    if (!direction) return undefined;
    const [column, row] = place.split(",").map(Number);
    const { columns = 0, rows = 0 } = (this.#isOdd(column, row) ? direction.fromOdd : direction.fromEven) ?? {};
    return this.#id(column + columns, row + rows);
  }

  /** @param {string} place */
  neighbours(place) {
    return [...new Set(this.#geometry.directions.flatMap(({ word }) => this.neighbour(place, word) ?? []))];
  }

  /**
   * The neighbours that a road goes on to, where roads are a kind of ground. It cuts no corner that it can go round.
   * @param {string} place
   * @param {(place: string) => boolean} isPaved
   */
  pavedFrom(place, isPaved) {
    const abutting = (/** @type {string} */ id) => this.sides(id).flatMap(({ beyond }) => beyond ?? []);
    const straight = abutting(place).filter(isPaved);
    const round = straight.flatMap(abutting);
    return this.neighbours(place).filter((id) => straight.includes(id) || (isPaved(id) && !round.includes(id)));
  }

  /**
   * Where an arrow key leads.
   * @param {string} place
   * @param {Point} way
   */
  step(place, way) {
    const [column, row] = place.split(",").map(Number);
    return this.#id(column + way.x, row + way.y);
  }

  /**
   * @param {number} column
   * @param {number} row
   */
  #id(column, row) {
    if (this.period.x) column = modulo(column, this.width);
    if (this.period.y) row = modulo(row, this.height);
    return column >= 0 && column < this.width && row >= 0 && row < this.height ? `${column},${row}` : undefined;
  }

  /**
   * @param {number} column
   * @param {number} row
   */
  #isOdd(column, row) {
    return (this.#geometry.byRow ? row : column) & 1;
  }

  /**
   * @param {number} column
   * @param {number} row
   */
  #centre(column, row) {
    const odd = this.#isOdd(column, row);
    return { x: column * this.#pitch.x + odd * this.#shift.x, y: row * this.#pitch.y + odd * this.#shift.y };
  }

  /** @param {Box} box */
  #span({ left, top, right, bottom }) {
    const { x, y } = this.#pitch;
    return {
      west: Math.floor(left / x) - 1,
      north: Math.floor(top / y) - 1,
      east: Math.ceil(right / x) + 1,
      south: Math.ceil(bottom / y) + 1,
    };
  }
}

/**
 * The runs of a board's columns or rows that lie from `first` to `last`.
 * @param {number} first
 * @param {number} last
 * @param {number} size
 * @param {boolean} wraps
 */
function pieces(first, last, size, wraps) {
  const start = wraps ? modulo(first, size) : Math.max(0, first);
  const end = wraps ? start + Math.min(last - first, size - 1) : Math.min(last, size - 1);
  const runs = [
    [start, Math.min(end, size - 1)],
    [0, end - size],
  ];
  return runs.filter(([from, to]) => from <= to);
}
