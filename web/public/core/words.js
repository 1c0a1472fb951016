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

/** Troops that are not counted one by one, or are plural already. The server's sentences follow the same rules. */
const UNCHANGED = /(s|men|[tle]ry|armou?r|militia|foot|horse|craft|folk|i|[^a-z])$|[^ -~]/;
/** @type {[RegExp, string][]} The first that fits is taken. */
const ENDINGS = [
  [/(?<!hu|sha)man$/, "men"],
  [/lf$/, "lves"],
  [/(hero|ch|sh|x)$/, "$1es"],
  [/(?<![eo])y$/, "ies"],
];

/** @type {[RegExp, string][]} Likewise, for one troop of a type whose word is plural. */
const SINGULARS = [
  [/(ss|[uoi]s|corps)$|[^ -~]/, "$&"],
  [/(zombie)s$/, "$1"],
  [/men$/, "man"],
  [/lves$/, "lf"],
  [/(hero|ch|sh|x)es$/, "$1"],
  [/ies$/, "y"],
];

/**
 * `1 regiment`, `2 regiments`, `2 infantry`.
 * @param {number} count
 * @param {string} word
 */
export function troop(count, word) {
  if (count === 1) {
    const [ending, singular] = SINGULARS.find(([ending]) => ending.test(word)) ?? [/s$/, ""];
    return `1 ${word.replace(ending, singular)}`;
  }
  const [ending, plural] = ENDINGS.find(([ending]) => ending.test(word)) ?? [/$/, "s"];
  return `${count} ${UNCHANGED.test(word) ? word : word.replace(ending, plural)}`;
}

/** @param {Record<string, number>} [troops] */
export const troops = (troops = {}) =>
  Object.entries(troops)
    .map(([word, count]) => troop(count, word))
    .join(", ") || "nothing";

const lists = new Intl.ListFormat("en-GB");

/**
 * `a, b and c`. Of a long list, the first few and how many more there are.
 * @param {string[]} items
 */
export const listed = (items, most = 30) =>
  lists.format(items.length > most ? [...items.slice(0, most), `${items.length - most} more`] : items);

/** `Vanguard (2)`. @param {T.Unit} unit */
export const unitName = (unit) => unit.title ?? unit.id;

/** A leader marches with its group's points. @param {T.Unit} unit */
export const pointsLeft = ({ groupPoints, points: own }) =>
  groupPoints === undefined ? points(own) : `${points(groupPoints)} with its group`;

/** How many troops it has. @param {{troops?: Record<string, number>}} unit */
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
