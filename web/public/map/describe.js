/** A place in words. */

/** @import * as T from "#api" */
/** @import { Scene } from "../core/game.js" */

import { troops, unitName } from "../core/words.js";

const MOST_UNITS = 4;

/**
 * @param {string} id
 * @param {Scene} scene
 * @param {T.Unit[]} units Those at the place.
 */
export function describe(id, { places, factions }, units) {
  const place = places.get(id);
  const name = (/** @type {string} */ faction) => factions.get(faction)?.name || faction;
  const facts = [
    place ? place.terrain?.join(" ") : "unknown",
    place?.roads && !place.terrain?.includes("road") && "road",
    place?.rivers && "river",
    place?.owner && `held by ${name(place.owner)}`,
    place?.heldBack && "held back for newcomers",
    place && !place.seen && (place.lastSeen ? `last seen in turn ${place.lastSeen}` : "out of sight"),
  ];
  const present = units.slice(0, MOST_UNITS).map((unit) => {
    const carrier = units.find(({ id }) => id === unit.aboard);
    const health = unit.health === undefined ? "" : `, health ${unit.health} of ${unit.fullHealth}`;
    return `${unitName(unit)} of ${name(unit.faction)}${carrier ? `, aboard ${unitName(carrier)}` : ""}: ${troops(unit.troops)}${health}`;
  });
  const more = units.length > MOST_UNITS ? [`And ${units.length - MOST_UNITS} more`] : [];
  return `${[`${place?.territory?.name || id}: ${facts.filter(Boolean).join(", ")}`, ...present, ...more].join(". ")}.`;
}
