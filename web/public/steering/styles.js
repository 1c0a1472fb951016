/** What a slot can show of a place, and what it can be highlighted for, in the words of the game's own rules. */

/** @import * as T from "#api" */
/** @import { Game } from "../core/game.js" */

import { points } from "../core/words.js";

/** @typedef {Map<string, number>} Reach */
/** @typedef {{name: string, of: (place: T.Place, reach: Reach) => string | undefined}} Display */
/** @typedef {{name: string, of: (place: T.Place, reach: Reach) => unknown}} Highlight */

const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 2 });

/** @param {number | undefined} figure */
const short = (figure) => (figure ? (Math.abs(figure) < 1000 ? String(figure) : COMPACT.format(figure)) : undefined);

/** @param {Game} game */
export const valueWords = ({ rules }) => rules.placeValues?.map(({ word }) => word) ?? [];

/**
 * A place's own terrain words, without those that it gets from its neighbours.
 * @param {Game} game
 * @param {T.Place} place
 */
export const terrainOf = ({ rules }, place) =>
  rules.terrain.filter(({ word, derived }) => !derived && place.terrain?.includes(word));

/**
 * @param {Game} game
 * @param {T.Place} place
 * @param {boolean} isOwn
 */
const unitsAt = (game, place, isOwn) =>
  game.unitsAt(place.id).filter((unit) => (unit.faction === game.faction) === isOwn);

/**
 * @param {Game} game
 * @returns {Map<string, Display>}
 */
export function displays(game) {
  /** @type {(place: T.Place, from: number, to?: number) => string} */
  const symbols = (place, from, to) =>
    terrainOf(game, place)
      .slice(from, to)
      .map(({ symbol }) => symbol)
      .join("");
  /** @type {(isOwn: boolean) => Display["of"]} */
  const troops = (isOwn) => (place) => {
    const counts = unitsAt(game, place, isOwn).flatMap((unit) => Object.values(unit.troops));
    return short(counts.reduce((sum, count) => sum + count, 0));
  };
  /** @type {Map<string, Display>} */
  const all = new Map();
  all.set("none", { name: "Nothing", of: () => undefined });
  all.set("cost", { name: "Movement cost", of: ({ id }, reach) => (reach.has(id) ? points(reach.get(id)) : "") });
  all.set("ground", { name: "Ground", of: (place) => symbols(place, 0, 1) });
  all.set("cover", { name: "What is on the ground", of: (place) => symbols(place, 1) });
  all.set("owner", { name: "Owner", of: ({ owner }) => owner && [...game.factionName(owner)].slice(0, 2).join("") });
  all.set("own", { name: "Your troops", of: troops(true) });
  all.set("foreign", { name: "Foreign troops", of: troops(false) });
  for (const word of valueWords(game)) {
    all.set(`value ${word}`, { name: `Amount of ${word}`, of: ({ values }) => short(values?.[word]) });
  }
  return all;
}

/**
 * @param {Game} game
 * @returns {Map<string, Highlight>}
 */
export function highlights(game) {
  /** @type {(from: string, to: string) => string | undefined} */
  const stance = (from, to) => game.factions.get(from)?.stances?.[to];
  /** @type {(owner?: string) => (string | undefined)[]} */
  const stances = (owner = "") => [stance(game.faction, owner), stance(owner, game.faction)];
  /** @type {Map<string, Highlight>} */
  const all = new Map();
  all.set("none", { name: "Nothing", of: () => false });
  all.set("reach", { name: "Within reach", of: ({ id }, reach) => reach.has(id) });
  all.set("own", { name: "Your units", of: (place) => unitsAt(game, place, true).length });
  all.set("movable", { name: "Units with movement left", of: (at) => unitsAt(game, at, true).some((it) => it.points) });
  all.set("foreign", { name: "Foreign units", of: (place) => unitsAt(game, place, false).length });
  all.set("seen", { name: "In sight", of: ({ seen }) => seen });
  all.set("unowned", { name: "Unowned", of: ({ owner }) => !owner });
  all.set("allied", { name: "Owned by an ally", of: ({ owner }) => stances(owner).every((it) => it === "allied") });
  all.set("hostile", { name: "Owned by an enemy", of: ({ owner }) => stances(owner).includes("war") });
  for (const id of game.factions.keys()) {
    all.set(`owner ${id}`, { name: `Owned by ${game.factionName(id)}`, of: ({ owner }) => owner === id });
  }
  for (const word of valueWords(game)) {
    all.set(`value ${word}`, { name: `Has ${word}`, of: ({ values }) => values?.[word] });
  }
  for (const { word } of game.rules.terrain) {
    all.set(`terrain ${word}`, { name: `Terrain: ${word}`, of: ({ terrain }) => terrain?.includes(word) });
  }
  return all;
}
