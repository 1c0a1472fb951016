/** What the server makes of order text, and comparing the orders that it has understood. */

/** @import * as T from "#api" */
/** @import { Game } from "../core/game.js" */

import { isPlayed } from "../page/order-text.js";

/** @typedef {T.Received<"CheckOrdersResponse"> & {text: string}} Check */
/** @typedef {{added: string[], removed: string[]}} Change */

/** The orders in the server's own words. @param {T.Verdict[]} [verdicts] */
export const textsOf = (verdicts = []) => verdicts.map(({ text = "" }) => text);

/** Those of them that would be played. @param {T.Verdict[]} [verdicts] */
export const accepted = (verdicts = []) => textsOf(verdicts.filter(isPlayed));

/** @param {string[]} orders */
export const asText = (orders) => orders.map((order) => `${order}\n`).join("");

/** @param {string} text */
export const asOrders = (text) => text.split("\n").filter(Boolean);

/**
 * Gives a test that holds for each of the orders as many times as it is listed.
 * @param {string[]} orders
 */
export function tally(orders) {
  const left = Map.groupBy(orders, (order) => order);
  return (/** @type {string} */ order) => left.get(order)?.pop() !== undefined;
}

/**
 * The orders that are not among the others. Two builds may well be alike, so each counts.
 * @param {string[]} orders
 * @param {string[]} others
 */
export function without(orders, others) {
  const isAmong = tally(others);
  return orders.filter((order) => !isAmong(order));
}

/**
 * @param {string[]} orders
 * @param {string[]} others
 */
export const areSame = (orders, others) => orders.length === others.length && without(orders, others).length === 0;

/**
 * @param {Game} game
 * @param {string} text
 * @param {boolean} [withOdds]
 * @returns {Promise<Check>}
 */
export async function checkOrders(game, text, withOdds) {
  return {
    text,
    ...(await game.api.call("MovementService/CheckOrders", { file: { name: "orders", text }, withOdds })),
  };
}
