/** How a place with some terrain words looks. */

/** @import * as T from "#api" */
/** @typedef {{key: string, shades: string[], glyphs: T.Terrain[], built: boolean, water: boolean, paved: boolean}} TerrainStyle */

import { Sprites } from "./canvas.js";
import { drawGlyph, isBuilt, isRoad, isWater } from "./glyphs.js";

export const UNKNOWN = "#232b34";
/** Laid over a place that is only remembered. */
export const FOG = "#2b34428c";
const BLANK = "#ddd6c4";

export class TerrainStyles {
  /** @type {Map<string, TerrainStyle>} */
  #known = new Map();
  #sprites = new Sprites();

  /** @param {T.Terrain[]} terrain */
  constructor(terrain) {
    this.terrain = terrain;
  }

  /** @param {string[]} [words] */
  of(words = []) {
    const key = words.join(" ");
    const style = this.#known.get(key) ?? this.#compose(key, words);
    this.#known.set(key, style);
    return style;
  }

  /**
   * @param {TerrainStyle} style
   * @param {number} pixels
   */
  sprite({ key, glyphs }, pixels) {
    return this.#sprites.get(key, pixels, 40, (ctx) => glyphs.forEach((terrain) => drawGlyph(ctx, terrain)));
  }

  /**
   * @param {string} key
   * @param {string[]} words
   * @returns {TerrainStyle}
   */
  #compose(key, words) {
    const all = this.terrain.filter(({ word }) => words.includes(word));
    // Ground that follows from the neighbours, such as a shore, shows anyway. Buildings clear theirs.
    const [buildings, ground] = [all.filter(isBuilt), all.filter((terrain) => !terrain.derived && !isBuilt(terrain))];
    // Rulesets declare the ground before what is on it.
    const colour = all[0]?.colour ?? BLANK;
    const cover = ground.findLast((terrain) => !isRoad(terrain))?.colour ?? colour;
    return {
      key,
      shades: [1, 0.985, 1.015, 0.975].map((light) => blend(colour, cover, light)),
      glyphs: buildings.length > 0 ? buildings : ground,
      built: buildings.length > 0,
      paved: all.some(isRoad),
      water: all.length > 0 && isWater(all[0]),
    };
  }
}

/**
 * Halfway between two colours of the form `#rrggbb`.
 * @param {string} under
 * @param {string} over
 * @param {number} light
 */
function blend(under, over, light) {
  const channel = (/** @type {number} */ at) =>
    parseInt(under.slice(at, at + 2), 16) + parseInt(over.slice(at, at + 2), 16);
  return `rgb(${[1, 3, 5].map((at) => Math.round((channel(at) / 2) * light)).join(" ")})`;
}
