/** A place in words: the troop listing, and what information mode tells. */

/** @import * as T from "#api" */
/** @import { Game } from "../core/game.js" */

import { h } from "../core/dom.js";
import { troops, unitName } from "../core/words.js";
import { terrainOf } from "./styles.js";

/**
 * @param {Game} game
 * @param {T.Unit} unit
 */
const describe = (game, unit) => `${unitName(unit)} of ${game.factionName(unit.faction)}: ${troops(unit.troops)}`;

/**
 * @param {Game} game
 * @param {string} place
 */
export function troopListing(game, place) {
  const foreign = game.unitsAt(place).filter((unit) => unit.faction !== game.faction);
  if (foreign.length === 0) return `No foreign troops are seen at ${place}.`;
  return [`Foreign troops at ${place}:`, ...foreign.map((unit) => describe(game, unit))].join("\n");
}

/**
 * @param {Game} game
 * @param {string} id
 */
export function information(game, id) {
  const place = game.places.get(id);
  if (!place) return [h("p", {}, h("strong", {}, id), " is unexplored.")];
  const facts = [
    terrainOf(game, place)
      .map(({ word }) => word)
      .join(", "),
    place.owner ? `owned by ${game.factionName(place.owner)}` : "unowned",
    ...Object.entries(place.values ?? {}).map(([word, amount]) => amount !== 0 && `${amount} ${word}`),
    !place.seen && `last seen in turn ${place.lastSeen ?? 0}`,
  ];
  return [
    h("p", {}, h("strong", {}, id), ` ${facts.filter(Boolean).join(" · ")}`),
    ...game.unitsAt(id).map((unit) => h("p", { class: "muted" }, describe(game, unit))),
  ];
}
