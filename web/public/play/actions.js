/** The actions of ListActions, as buttons name them and as order text has them. */

/** @import * as T from "#api" */
/** @import { Game } from "../core/game.js" */

import { pendingOf } from "../page/pending.js";

/**
 * One with a `carrier` is that unit's, and is offered to its passenger. A build has the `sites` of each type of troop.
 * @typedef {T.Action & {carrier?: string, sites?: Map<string, string[]>}} Action
 */

/** @type {Record<string, string>} A carrier's orders, as their passenger sees them. */
const AS_PASSENGER = { load: "board", unload: "go ashore", airlift: "be airlifted", airdrop: "be airdropped" };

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
 * @param {Game} game
 * @param {T.Unit} unit
 */
const elements = ({ rules }, { troops }) =>
  rules.troops.filter(({ word }) => troops[word]).map(({ element }) => element);

/**
 * The server lists all that it would accept, of which some would do nothing, or spoil the draft.
 * @param {Game} game
 * @param {T.Action} action
 * @param {Map<string, unknown>} reach
 */
export function isOfUse(game, { example }, reach) {
  const pending = pendingOf(game);
  const [unit, quarry] = [example.unit, (example.pursue ?? example.standingPursue)?.target].map((id) =>
    pending.unit(id),
  );
  // A live unit stays where it is, unless it has a standing order.
  if (example.hold) return game.isSealed || Boolean(unit?.standing);
  if (example.go) return reach.size > 0;
  // A passenger takes one lift in a turn.
  const passenger = (example.load ?? example.airlift ?? example.airdrop)?.passenger;
  if (passenger) return pending.liftsOf(passenger).length === 0;
  // An army cannot follow a fleet, nor a fleet an army.
  if (unit && quarry)
    return reach.has(quarry.at) || elements(game, unit).some((one) => elements(game, quarry).includes(one));
  // Only allies see with each other's eyes.
  const ally = example.share?.with;
  const stances = game.factions.get(game.faction)?.stances;
  return !ally || stances?.[ally] === "allied" || pending.orders.includes(`stance ${ally} allied`);
}

/**
 * A landing and an assault are listed apart, but are one order with the places of both. So are the builds of each
 * class of troops, which one unit can mix.
 * @param {Action[]} actions
 * @returns {Action[]}
 */
export const joined = (actions) =>
  [...Map.groupBy(actions, keyOf).values()].map((alike) => ({
    ...alike[0],
    places: [...new Set(alike.flatMap((action) => action.places ?? []))],
    limits: alike[0].example.build ? alike.flatMap((action) => action.limits ?? []) : alike[0].limits,
    sites: new Map(
      alike.flatMap(({ limits = [], places = [], example }) =>
        example.build ? limits.map(({ word }) => [word, places]) : [],
      ),
    ),
  }));

/**
 * @param {T.Action} lift
 * @returns {Action}
 */
export const forPassenger = (lift) => ({
  ...lift,
  kind: AS_PASSENGER[lift.kind] ?? `${lift.kind} on it`,
  carrier: lift.example.unit,
});

/**
 * What tells an action from the others of its kind: `5 Paratroops`, `forced pace`.
 * @param {Game} game
 * @param {Action} action
 */
export function variant(game, action) {
  const { passenger, target, other, leader, toward, with: partner, stance, word, pace, from } = particulars(action);
  const id = action.carrier ?? passenger ?? target ?? other ?? leader;
  const { faction = game.faction } = game.units.get(id ?? "") ?? {};
  const words = [
    action.carrier && !action.example.load && (action.example.unload ? "from" : "by"),
    id && pendingOf(game).unitName(id),
    faction !== game.faction && `of ${game.factionName(faction)}`,
    toward && `${game.factionName(toward)}: ${stance}`,
    toward && stance === "war" && game.protectionOf(toward) && `(${game.protectionOf(toward)})`,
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
