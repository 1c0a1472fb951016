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

/**
 * What is not certain is never rounded to 0% or 100%.
 * @param {number} share From 0 to 1.
 */
export function percent(share, decimals = 0) {
  const [figure, least] = [Number((share * 100).toFixed(decimals)), 10 ** -decimals];
  if (figure === 0 && share > 0) return `under ${least}%`;
  return figure === 100 && share < 1 ? `over ${100 - least}%` : `${figure}%`;
}

/** @param {Record<string, number>} [troops] */
export const troops = (troops = {}) =>
  Object.entries(troops)
    .map(([troop, count]) => `${count} ${troop}`)
    .join(", ") || "nothing";

/** @param {T.Unit} unit */
export const unitName = (unit) => (unit.name ? `${unit.id} ${unit.name}` : unit.id);

/** How many troops it has. @param {T.Unit} unit */
export const size = (unit) => Object.values(unit.troops ?? {}).reduce((sum, count) => sum + count, 0);

const { compare } = new Intl.Collator("en", { numeric: true });

/** @type {(one: T.Unit, other: T.Unit) => number} */
export const byId = (one, other) => compare(one.id, other.id);

/**
 * `CAMPAIGN_STATE_OPEN` without its prefix, as `open`.
 * @param {string} value
 * @param {string} prefix
 */
export const plain = (value, prefix) => value.replace(`${prefix}_`, "").replaceAll("_", " ").toLowerCase();
