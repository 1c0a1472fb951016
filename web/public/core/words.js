/** The API's values as people read them. */

/** @import * as T from "#api" */

/**
 * `1 turn`, `2 turns`.
 * @param {number} count
 * @param {string} thing
 */
export const counted = (count, thing) => `${count} ${thing}${count === 1 ? "" : "s"}`;

/** @param {number} [points] */
export const points = (points = 0) => String(Math.round(points * 100) / 100);

/** @param {Record<string, number>} [troops] */
export const troops = (troops = {}) =>
  Object.entries(troops)
    .map(([troop, count]) => `${count} ${troop}`)
    .join(", ") || "nothing";

/** @param {T.Unit} unit */
export const unitName = (unit) => (unit.name ? `${unit.id} ${unit.name}` : unit.id);

/**
 * `CAMPAIGN_STATE_OPEN` without its prefix, as `open`.
 * @param {string} value
 * @param {string} prefix
 */
export const plain = (value, prefix) => value.replace(`${prefix}_`, "").replaceAll("_", " ").toLowerCase();
