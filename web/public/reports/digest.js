/** Events as news: without what is routine, and with like events in one sentence. */

/** @import * as T from "#api" */

import { listed } from "../core/words.js";

/** Events with the same key read as one sentence. @param {T.GameEvent} event */
export const foldOf = ({ fold }) => fold && JSON.stringify([fold.before, fold.after]);

/**
 * What to show for each event that is news. The first of a fold stands for them all, and has all their places.
 * @param {T.GameEvent[]} events
 * @returns {Map<T.GameEvent, T.GameEvent>}
 */
export function digest(events) {
  const news = events.filter(({ routine }) => !routine);
  const groups = [...Map.groupBy(news, (event) => foldOf(event) ?? event).values()].map((alike) => {
    const [first] = alike;
    if (alike.length === 1) return /** @type {const} */ ([first, first]);
    const { before = "", after = "" } = first.fold ?? {};
    const message = before + listed(alike.map(({ fold }) => fold?.item ?? "")) + after;
    const places = alike.flatMap((event) => event.places ?? []);
    return /** @type {const} */ ([first, { ...first, unit: undefined, message, places }]);
  });
  return new Map(groups);
}
