/** How two worlds differ, in words. */

/** @import * as T from "#api" */
/** @import { Game } from "../core/game.js" */

import { points, troops, unitName } from "../core/words.js";
import { paged } from "./lists.js";

/** @typedef {Record<string, string | number | undefined>} Facts */

/**
 * @param {Facts} before
 * @param {Facts} after
 */
function differences(before, after) {
  const names = Object.keys({ ...before, ...after }).filter((name) => before[name] !== after[name]);
  return names.map((name) => `${name} ${before[name] ?? "none"} → ${after[name] ?? "none"}`).join("; ") || "changed";
}

/**
 * @param {Game} game
 * @param {T.Unit} unit
 * @returns {Facts}
 */
const unitFacts = (game, unit) => ({
  at: game.placeName(unit.at),
  faction: game.factionName(unit.faction),
  aboard: unit.aboard,
  ...unit.troops,
  ...unit.values,
  traits: unit.traits?.join(", "),
  leader: unit.leader,
  "standing order": unit.standing,
  "locked in battle": unit.locked ? "yes" : "no",
  points: points(unit.points),
});

/**
 * @param {Game} game
 * @param {T.Faction} [faction]
 * @returns {Facts}
 */
const factionFacts = (game, faction) => ({
  ...faction?.values,
  ...Object.fromEntries(
    Object.entries(faction?.stances ?? {}).map(([id, stance]) => [`toward ${game.factionName(id)}`, stance]),
  ),
  traits: faction?.traits?.join(", "),
  "shares sight with": faction?.shares?.join(", "),
});

/**
 * @param {Game} game
 * @param {T.Received<"Change">} change
 */
function sentence(game, { unit: { before, after } = {}, faction, owner }) {
  if (owner) {
    const [was, is] = [owner.before, owner.after].map((id) => (id ? game.factionName(id) : "nobody"));
    return `${game.placeName(owner.place)}: owner ${was} → ${is}`;
  }
  if (faction) {
    const name = game.factionName((faction.after ?? faction.before)?.id ?? "");
    return `${name}: ${differences(factionFacts(game, faction.before), factionFacts(game, faction.after))}`;
  }
  if (after && before) return `${unitName(after)}: ${differences(unitFacts(game, before), unitFacts(game, after))}`;
  if (after) return `${unitName(after)} appears at ${game.placeName(after.at)}, with ${troops(after.troops)}`;
  return before && `${unitName(before)} is no more`;
}

/**
 * @param {Game} game
 * @param {T.Received<"Change">[] | undefined} found
 */
export const changes = (game, found) => paged(found, (change) => sentence(game, change));
