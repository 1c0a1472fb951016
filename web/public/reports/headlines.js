/** The few events of a turn that matter most. */

/** @import * as T from "#api" */
/** @import { Why } from "./why.js" */

import { h } from "../core/dom.js";
import { digest } from "./digest.js";
import { kindOf } from "./steps.js";

const MOST_HEADLINES = 8;

/** @param {T.GameEvent} event */
const isOfGround = (event) => ["captured", "abandoned"].includes(kindOf(event));

/**
 * The weightiest come first: factions that come or go, bases, battles, gifts, other units destroyed, and other places.
 * @param {T.GameEvent[]} events
 * @param {Why} why
 */
export function headlines(events, why) {
  const fighters = events.flatMap(({ battle }) => [...(battle?.attackers ?? []), ...(battle?.defenders ?? [])]);
  const fallen = new Set(fighters.filter(({ destroyed }) => destroyed).map(({ unit }) => unit));
  /** @type {((event: T.GameEvent) => boolean)[]} */
  const ranks = [
    (event) => kindOf(event) === "out" || (kindOf(event) === "edited" && !event.places),
    // A base has a sentence to itself.
    (event) => isOfGround(event) && !event.fold,
    (event) => Boolean(event.battle) || kindOf(event) === "battle put off",
    (event) => kindOf(event) === "given",
    (event) => kindOf(event) === "destroyed" && !fallen.has(event.unit ?? ""),
    (event) => isOfGround(event) && Boolean(event.fold),
  ];
  const news = [...digest(events).values()];
  const all = ranks.flatMap((isOfRank) => news.filter(isOfRank));
  const entries = all.slice(0, MOST_HEADLINES).map((event) => why.event(event, events));
  const more = all.length - entries.length;
  if (all.length === 0) return [];
  return [
    h("h3", {}, "Headlines"),
    h("ul", { class: "list", "aria-label": "Headlines" }, entries),
    more > 0 && h("p", { class: "muted" }, `The whole turn, below, has ${more} more.`),
  ];
}
