/** The actions of ListActions, as buttons name them and as order text has them. */

/** @import * as T from "#api" */
/** @import { Game } from "../core/game.js" */

import { unitName } from "../core/words.js";

const PLACE = "{place}";
/** The amount that ends the template of an action with limits: `infantry=1`, or a bare count. */
const AMOUNT = / (?:(\S+)=)?(-?\d+)$/;

/** @param {string} word */
export const capital = (word) => word.charAt(0).toUpperCase() + word.slice(1).replaceAll("-", " ");

/** @param {T.Action} action */
export const isAimed = (action) => action.template.includes(PLACE);

/** @param {T.Action} action */
export const isMarch = (action) => Boolean(action.example.move ?? action.example.standingMove);

/**
 * The fields of the example that belong to its kind, such as `pace` or `passenger`.
 * @param {T.Action} action
 * @returns {T.OrderFields}
 */
export const particulars = (action) => Object.values(action.example).find((field) => typeof field === "object") ?? {};

/**
 * What an action is known by from one listing to the next, in which its amounts may differ.
 * @param {T.Action} action
 */
export function keyOf({ kind, example, template, limits }) {
  if (example.build) return kind;
  return limits ? template.replace(/-?\d+$/, "") : template;
}

/**
 * A landing and an assault are listed apart, but are one order with the places of both. So are the builds of each
 * class of troops, which one unit can mix.
 * @param {T.Action[]} actions
 * @returns {T.Action[]}
 */
export const joined = (actions) =>
  [...Map.groupBy(actions, keyOf).values()].map((alike) => ({
    ...alike[0],
    places: [...new Set(alike.flatMap((action) => action.places ?? []))],
    limits: alike[0].example.build ? alike.flatMap((action) => action.limits ?? []) : alike[0].limits,
  }));

/**
 * What tells an action from the others of its kind: `5 Paratroops`, `forced pace`.
 * @param {Game} game
 * @param {T.Action} action
 */
export function variant(game, action) {
  const { passenger, target, other, leader, toward, with: partner, stance, word, pace, from } = particulars(action);
  const id = passenger ?? target ?? other ?? leader;
  const unit = game.units.get(id ?? "");
  const words = [
    unit ? unitName(unit) : id,
    toward && `${game.factionName(toward)}: ${stance}`,
    partner && `sight with ${game.factionName(partner)}`,
    word,
    pace && `${pace} pace`,
    from && `from ${game.placeName(from)}`,
    !from && !action.example.build && action.limits?.map((limit) => limit.word).join(", "),
  ];
  return words.filter(Boolean).join(" ");
}

/**
 * @param {Game} game
 * @param {T.Action} action
 */
export const title = (game, action) => `${capital(action.kind)} ${variant(game, action)}`.trim();

/**
 * The example's own amount of one of the things that it has limits for. A build starts from nothing.
 * @param {T.Action} action
 * @param {string} word
 */
export function exampleAmount(action, word) {
  const [, named = word, amount] = action.template.match(AMOUNT) ?? [];
  return named === word && !action.example.build ? Number(amount) : 0;
}

/**
 * An action as a line of order text.
 * @param {T.Action} action
 * @param {string} [place]
 * @param {[string, number][]} [amounts] By the words of its limits.
 */
export function lineOf(action, place = "", amounts = []) {
  const line = action.template.replace(PLACE, () => place);
  if (!action.limits) return line;
  return line.replace(AMOUNT, (_, named) =>
    amounts.map(([word, amount]) => (named ? ` ${word}=${amount}` : ` ${amount}`)).join(""),
  );
}
