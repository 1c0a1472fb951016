/** Putting lines into order text, and taking them out. */

/** @import { Game } from "../core/game.js" */
/** @import { Change, Check } from "./checks.js" */

import { parts, replaces } from "../page/order-text.js";
import { asText, tally, textsOf } from "./checks.js";

const GIFT = /^give \S+ (?:(?:unit|place) .+|[^\s=]+(?==))/;
const SUBJECT = /^(?:(?:build|stance|share|move-people) )?\S+/;

/**
 * What an order in the server's words is about: its unit, a gift's words but for its amount, or else its first two.
 * @param {string} order
 */
export const subjectOf = (order) => (GIFT.exec(order) ?? SUBJECT.exec(order.replace(/^unshare /, "share ")))?.[0];

/** Nothing after a mail's signature is read, so new lines go before it. @param {string} text */
function bodyAndRest(text) {
  const lines = text.trim() ? text.trimEnd().split("\n") : [];
  const signature = lines.findIndex((line) => /^\s*(--|—)\s*$|^\s*-+ ?original message/i.test(line));
  return signature < 0 ? [lines, []] : [lines.slice(0, signature), lines.slice(signature)];
}

/** What stays of a line whose order is taken out: its comment. @param {string} line */
const remains = (line) => parts(line)[1].trim() || [];

/**
 * Order text with one more order, and the number of its line. A march takes the place of the
 * unit's earlier ones, whose comments stay.
 * @param {Game} game
 * @param {string} text
 * @param {string} order
 */
export function withOrder(game, text, order) {
  const [body, rest] = bodyAndRest(text);
  const gives = (/** @type {string} */ line) => replaces(game, order, line);
  const last = body.findLastIndex(gives);
  const before = (last < 0 ? body : body.slice(0, last)).flatMap((line) => (gives(line) ? remains(line) : line));
  const after = last < 0 ? [] : body.slice(last + 1);
  const line = order + (last < 0 ? "" : parts(body[last])[1]);
  const replaced = body.filter(gives).map((line) => parts(line)[0].trim());
  return { text: [...before, line, ...after, ...rest, ""].join("\n"), line: before.length + 1, replaced };
}

/**
 * A checked text with a change that has been made to its orders elsewhere. Its comments stay.
 * @param {Check} check
 * @param {Change} change
 */
export function withChange({ text, orders = [] }, { added, removed }) {
  const isRemoved = tally(removed);
  const gone = new Set(orders.filter(({ text = "" }) => isRemoved(text)).map(({ line }) => line));
  const [body, rest] = bodyAndRest(text);
  const kept = body.flatMap((line, index) => (gone.has(index + 1) ? remains(line) : line));
  const others = textsOf(orders.filter(({ line }) => !gone.has(line)));
  // A unit does not need one order twice, but two builds may well be alike.
  const fresh = added.filter((order) => order.startsWith("build ") || !others.includes(order));
  return asText([...kept, ...fresh, ...rest]);
}

/**
 * Order text in which some units, and the parts that split from them, have other ids.
 * @param {string} text
 * @param {Map<string, string>} ids
 */
export function renamed(text, ids) {
  const pairs = [...ids].map(([was, is]) => [`${was.toLowerCase()}-`, is]);
  return text.replace(/[\p{L}\p{N}-]+/gu, (word) => {
    const [stem, is] = pairs.find(([stem]) => `${word.toLowerCase()}-`.startsWith(stem)) ?? [];
    return stem ? is + word.slice(stem.length - 1) : word;
  });
}
