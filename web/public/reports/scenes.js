/** The world as a faction saw it partway through a turn: the report before, with events played on it. */

/** @import * as T from "#api" */
/** @import { Game, Scene } from "../core/game.js" */
/** @import { StepEvent } from "./steps.js" */

import { kindOf } from "./steps.js";

const MOVES = ["marched", "sighted", "retreated", "landed", "airlifted", "airdropped", "teleported", "edited"];

/**
 * @template {{id: string}} Thing
 * @param {Thing[]} things
 */
const byId = (things = []) => new Map(things.map((thing) => [thing.id, thing]));

/**
 * @param {T.Report} report
 * @returns {Scene}
 */
export const sceneOf = ({ places, units, factions }) => ({
  places: byId(places),
  units: byId(units),
  factions: byId(factions),
});

/**
 * Fills in the places that a report leaves out of a large map that everyone knows. One that has been seen since gets
 * only its ground, as its owner may have changed.
 * @param {Scene} scene
 * @param {Game} game
 * @returns {Scene}
 */
export function withChart(scene, game) {
  const places = new Map(scene.places);
  for (const place of game.places.values()) {
    const { id, terrain, roads, rivers, seen, lastSeen = 0 } = place;
    if (!places.has(id))
      places.set(id, seen || lastSeen >= game.status.firstTurn ? { id, terrain, roads, rivers } : place);
  }
  return { ...scene, places };
}

/** The places that an event moves its unit through, as far as it has come. @param {StepEvent} entry */
export function wayOf({ event, reached = Infinity }) {
  return event.unit && MOVES.includes(kindOf(event)) ? (event.places?.slice(0, reached + 1) ?? []) : [];
}

/**
 * @param {Record<string, number>} troops
 * @param {Record<string, number> | undefined} change
 * @param {number} sign
 */
function changed(troops, change = {}, sign) {
  const counts = Object.keys({ ...troops, ...change }).map((troop) => {
    return /** @type {const} */ ([troop, (troops[troop] ?? 0) + sign * (change[troop] ?? 0)]);
  });
  return Object.fromEntries(counts.filter(([, count]) => count > 0));
}

/**
 * @param {Scene} start
 * @param {Scene} end What it has of places and units that came into sight is all that is known of them.
 * @param {StepEvent[]} entries
 * @param {(place: string) => string[]} neighbours
 * @returns {Scene}
 */
export function sceneAfter(start, end, entries, neighbours) {
  const [places, units] = [new Map(start.places), new Map(start.units)];
  /** @type {Set<string>} An enemy's losses are told only by the battle, and one's own again by the next event. */
  const lossesApplied = new Set();

  /** @param {string} id */
  const discover = (id) => {
    const [before, after] = [places.get(id), end.places.get(id)];
    if (after && !before?.seen) places.set(id, { ...(before ?? after), seen: true });
  };
  /**
   * @param {string} id
   * @param {Partial<T.Unit>} change
   */
  const alter = (id, change) => {
    const unit = units.get(id);
    if (unit) units.set(id, { ...unit, ...change });
  };
  const cargoOf = (/** @type {string} */ id) => [...units.values()].filter(({ aboard }) => aboard === id);
  /**
   * @param {string} id
   * @param {string} at
   */
  const put = (id, at) => {
    alter(id, { at });
    cargoOf(id).forEach((cargo) => put(cargo.id, at));
  };

  /**
   * Where a fighter stood. A battle does not say, and an enemy may have come up unseen.
   * @param {string} id
   * @param {string} field
   */
  const postOf = (id, field) => {
    const [last, later] = [units.get(id)?.at, end.units.get(id)?.at];
    const near = [field, ...neighbours(field)];
    return [last, later].find((place) => place && near.includes(place)) ?? last ?? field;
  };

  for (const entry of entries) {
    const { unit: id = "", otherUnit = "", faction = "", places: [first] = [], troops, battle } = entry.event;
    const [kind, way] = [kindOf(entry.event), wayOf(entry)];
    const arrives = entry.event.reason === "REINFORCEMENT";
    if (id && !units.has(id) && (way.length > 0 || kind === "built" || arrives)) {
      const later = end.units.get(id);
      units.set(id, {
        id,
        faction,
        at: first,
        name: later?.name,
        title: later?.title,
        troops: troops ?? later?.troops ?? {},
      });
    }
    for (const { unit, faction, title, troops = {}, lost, health } of [
      ...(battle?.attackers ?? []),
      ...(battle?.defenders ?? []),
    ]) {
      const left = changed(troops, lost, -1);
      if (Object.keys(left).length === 0) units.delete(unit);
      else units.set(unit, { id: unit, faction, title, ...units.get(unit), at: postOf(unit, first), troops: left });
      if (health !== undefined && units.get(unit)?.fullHealth) alter(unit, { health });
      if (lost) lossesApplied.add(unit);
    }
    if (kind === "losses" && lossesApplied.delete(id)) continue;
    const [unit, other, place] = [units.get(id), units.get(otherUnit), places.get(first)];

    if (unit && kind === "given") alter(id, { faction });
    if (place && (kind === "captured" || (kind === "given" && !id))) places.set(first, { ...place, owner: faction });
    if (place && kind === "abandoned") places.set(first, { ...place, owner: undefined });
    if (!unit) continue;
    if (way.length > 0) {
      if (kind !== "edited") alter(id, { aboard: undefined });
      put(id, way[way.length - 1]);
      way.flatMap((place) => (kind === "marched" ? [place, ...neighbours(place)] : place)).forEach(discover);
    }
    if (kind === "boarded" && other) alter(id, { aboard: other.id, at: other.at });
    if (kind === "losses" || kind === "split") alter(id, { troops: changed(unit.troops, troops, -1) });
    if (kind === "reinforced" && !arrives) alter(id, { troops: changed(unit.troops, troops, 1) });
    if (kind === "split")
      units.set(otherUnit, { ...unit, id: otherUnit, name: undefined, title: undefined, troops: troops ?? {} });
    if (kind === "merged" && other) {
      alter(other.id, { troops: changed(other.troops, unit.troops, 1) });
      cargoOf(id).forEach((cargo) => alter(cargo.id, { aboard: other.id }));
    }
    if (kind === "merged" || kind === "destroyed") units.delete(id);
  }
  return { places, units, factions: end.factions };
}
