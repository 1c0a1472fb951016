/** A board of territories. Unless the map has a picture or outlines, each has the ground that is nearest to it. */

/** @import * as T from "#api" */
/** @import { Box, Cell, Point, Shape, Vertex } from "./board.js" */
/** @typedef {Point & {beyond?: string}} Corner With the place across the side that starts at it. */

import { between, boxAround, distance, grown, overlap } from "./board.js";
import { layOut, usualGap } from "./layout.js";
import { traced } from "./traced.js";

const RADIUS = 1.2;
const CORNERS = 20;
/** Two regions that share less of a side than this do not seem to touch. */
const LEAST_SIDE = 0.14;

export class Regions {
  /** No region but an outline stretches further than this from its centre. */
  reach = RADIUS + 0.3;
  period = { x: 0, y: 0 };

  /** @type {Map<string, Cell>} */
  #cells;
  /** @type {Map<string, string[]>} */
  #borders;
  /** @type {Map<string, Shape>} */
  #shapes;

  /**
   * @param {T.Place[]} places
   * @param {{width: number, height: number}} [picture] The one under the map, whose pixels the positions count.
   */
  constructor(places, picture) {
    const sorted = places.toSorted((a, b) => (a.id < b.id ? -1 : 1));
    const { width = 0, height = 0 } = picture ?? {};
    const unit = usualGap(sorted) ?? (Math.sqrt((width * height) / (sorted.length + 1)) || 1);
    /** Where the picture lies. */
    this.frame = { left: 0, top: 0, right: width / unit, bottom: height / unit };
    const middle = { x: this.frame.right / 2, y: this.frame.bottom / 2 };
    const sites = layOut(sorted, unit, middle).map((point, at) => ({ id: sorted[at].id, ...point }));
    /** Whether the map brings its own geography. */
    this.isTraced = picture !== undefined || sorted.some(({ territory }) => territory?.outline);
    const shapeOf = (/** @type {Cell} */ site, /** @type {number} */ at) =>
      this.isTraced ? traced({ x: site.x, y: site.y }, sorted[at], unit) : carve(site, sites);
    this.#shapes = new Map(sites.map((site, at) => [site.id, shapeOf(site, at)]));
    // A sea's outline may take in its islands, so the largest come first, and are painted underneath.
    const area = (/** @type {Cell} */ { id }) => {
      const { left, top, right, bottom } = this.#shape(id).box;
      return (right - left) * (bottom - top);
    };
    if (this.isTraced) sites.sort((a, b) => area(b) - area(a));
    this.#cells = new Map(sites.map(({ id }) => [id, { id, ...this.#shape(id).centre }]));
    this.#borders = new Map(sorted.map(({ id, territory }) => [id, territory?.borders ?? []]));
    const boxes = [...[...this.#shapes.values()].map(({ box }) => box), ...(picture ? [this.frame] : [])];
    const corners = boxes.flatMap(({ left, top, right, bottom }) => [
      { x: left, y: top },
      { x: right, y: bottom },
    ]);
    this.bounds = this.isTraced ? boxAround(corners, 0.2) : boxAround(sites, this.reach);
    /** The pairs that border each other, though their regions do not touch. */
    this.links = [...this.#cells.values()].flatMap((from) =>
      this.neighbours(from.id)
        .filter((id) => id > from.id && !this.touch(from.id, id))
        .flatMap((id) => this.#cells.get(id) ?? [])
        .map((to) => ({ from, to })),
    );
  }

  /**
   * @param {string} place
   * @returns {Point | undefined}
   */
  pointOf(place) {
    return this.#cells.get(place);
  }

  /** @param {Point} point */
  placeAt(point) {
    const near = this.cellsIn(boxAround([point], 0));
    const within = near.findLast(({ id, x, y }) => encloses(this.outline(id), point.x - x, point.y - y));
    // A disc stands for the ground around it.
    const discs = this.isTraced ? near.filter((cell) => !this.isOutlined(cell.id) && distance(cell, point) < 0.8) : [];
    return (within ?? discs.sort((a, b) => distance(a, point) - distance(b, point))[0])?.id;
  }

  /**
   * The regions that may show in a box.
   * @param {Box} box
   */
  cellsIn(box) {
    // Names, counters and roads stick out of a small shape.
    const wider = grown(box, this.isTraced ? this.reach : 0);
    return [...this.#cells.values()].filter(({ id }) => overlap(wider, this.#shape(id).box));
  }

  /** @param {string} place */
  isOutlined(place) {
    return this.#shape(place).isOutlined ?? false;
  }

  /**
   * Whether two territories look like neighbours.
   * @param {string} one
   * @param {string} other
   */
  touch(one, other) {
    const [a, b] = [this.#shape(one), this.#shape(other)];
    return a.isOutlined && b.isOutlined ? overlap(a.box, b.box) : a.touches.includes(other);
  }

  /** @param {string} place */
  outline(place) {
    return this.#shape(place).outline;
  }

  /** @param {string} place */
  sides(place) {
    return this.#shape(place).sides;
  }

  /**
   * Territories have no directions: a step is named by where it leads.
   * @param {string} place
   * @param {string} word
   */
  neighbour(place, word) {
    return this.neighbours(place).find((id) => id === word);
  }

  /** @param {string} place */
  neighbours(place) {
    return this.#borders.get(place) ?? [];
  }

  /**
   * Where an arrow key leads: to the nearest region that way, the straighter the better.
   * @param {string} place
   * @param {Point} way
   */
  step(place, way) {
    const from = this.pointOf(place) ?? { x: 0, y: 0 };
    let [best, least] = [/** @type {string | undefined} */ (undefined), Infinity];
    for (const to of this.#cells.values()) {
      const ahead = (to.x - from.x) * way.x + (to.y - from.y) * way.y;
      const effort = distance(from, to) ** 2 / ahead;
      if (ahead > 0 && effort < least) [best, least] = [to.id, effort];
    }
    return best;
  }

  /**
   * @param {string} place
   * @returns {Shape}
   */
  #shape(place) {
    return (
      this.#shapes.get(place) ?? { centre: { x: 0, y: 0 }, box: boxAround([], 0), sides: [], outline: [], touches: [] }
    );
  }
}

/**
 * A site's region. Its name and counters go in the middle of that, which is seldom the site itself.
 * @param {Cell} site
 * @param {Cell[]} sites
 */
function carve(site, sites) {
  /** @type {Corner[]} */
  let corners = Array.from({ length: CORNERS }, (_, at) => {
    const angle = (at / CORNERS) * 2 * Math.PI;
    return { x: site.x + Math.cos(angle) * RADIUS, y: site.y + Math.sin(angle) * RADIUS };
  });
  for (const other of sites) {
    if (other !== site && distance(site, other) < 2 * RADIUS) corners = cut(corners, site, other);
  }
  const straight = corners.map((from, at) => ({ from, to: corners[(at + 1) % corners.length] }));
  let [middle, area] = [{ x: site.x, y: site.y }, 0];
  for (const { from, to } of straight) {
    const slice = (from.x - site.x) * (to.y - site.y) - (to.x - site.x) * (from.y - site.y);
    area += slice;
    middle = between(middle, between(site, between(from, to, 0.5), 2 / 3), slice / area || 0);
  }
  const centre = bent(middle);
  const sides = straight.map(({ from, to }) => ({ line: winding(from, to, centre), beyond: from.beyond }));
  const touches = straight.flatMap(({ from, to }) => (distance(from, to) < LEAST_SIDE ? [] : (from.beyond ?? [])));
  return {
    centre,
    box: boxAround([centre], RADIUS + 0.3),
    sides,
    outline: sides.flatMap(({ line }) => line.slice(1)),
    touches,
  };
}

/**
 * Takes from a polygon what is nearer to `other` than to `centre`.
 * @param {Corner[]} corners
 * @param {Point} centre
 * @param {Cell} other
 * @returns {Corner[]}
 */
function cut(corners, centre, other) {
  const over = (/** @type {Point} */ point) => distance(point, centre) ** 2 - distance(point, other) ** 2;
  return corners.flatMap((from, at) => {
    const to = corners[(at + 1) % corners.length];
    const [start, end] = [over(from), over(to)];
    if (start > 0 === end > 0) return start > 0 ? [] : [from];
    const crossing = between(from, to, start / (start - end));
    return start > 0 ? [{ ...crossing, beyond: from.beyond }] : [from, { ...crossing, beyond: other.id }];
  });
}

/**
 * Bends the whole plane alike, so that frontiers wind and neighbours still fit.
 * @param {Point} point
 */
function bent({ x, y }) {
  const wave = (/** @type {number} */ a, /** @type {number} */ b) =>
    0.06 * Math.sin(a * 3.7 + b * 1.3) + 0.026 * Math.sin(a * 9.1 - b * 4.3) + 0.01 * Math.sin(a * 23 + b * 11);
  return { x: x + wave(y, x), y: y + wave(x + 5, y) };
}

/**
 * A straight side, bent, as seen from its region's centre.
 * @param {Point} from
 * @param {Point} to
 * @param {Point} centre
 */
function winding(from, to, centre) {
  const parts = Math.max(1, Math.ceil(distance(from, to) / 0.05));
  return Array.from({ length: parts + 1 }, (_, at) => {
    const { x, y } = bent(between(from, to, at / parts));
    return { x: x - centre.x, y: y - centre.y };
  });
}

/**
 * @param {Vertex[]} outline
 * @param {number} x
 * @param {number} y
 */
function encloses(outline, x, y) {
  const crossings = outline.filter((a, at) => {
    const b = outline[(at + 1) % outline.length];
    return !b.starts && a.y > y !== b.y > y && x < between(a, b, (y - a.y) / (b.y - a.y)).x;
  });
  return crossings.length % 2 === 1;
}
