/** What the previews of orders have in common: what they are told, and what they give. */

/** @import * as T from "#api" */
/** @import { Game } from "../core/game.js" */
/** @import { Pending } from "../page/pending.js" */
/** @import { GameUi } from "../page/ui.js" */
/** @import { Action } from "./actions.js" */

/**
 * @typedef {object} Intent What a preview needs to know of the order that is being put together.
 * @property {Game} game
 * @property {GameUi} ui
 * @property {Pending} pending
 * @property {Action[]} actions
 * @property {T.Unit | undefined} mover
 * @property {string} pace
 * @property {Map<string, T.Received<"Waypoint">>} reach
 * @property {T.Action | undefined} chosen
 * @property {[string, number][]} amounts
 * @property {(place: string) => T.Action | undefined} actionAt
 */

/**
 * @typedef {object} Offer Orders, other than a march alone, that a place may stand for.
 * @property {string} label
 * @property {string[]} lines
 * @property {string[]} [replaced] The draft's orders that they take the place of.
 */

/**
 * @typedef {object} Preview
 * @property {string} headline
 * @property {(string | false | undefined)[]} notes
 * @property {string} [gist] The note that matters most, if that is not the first. A phone shows no other over its map.
 * @property {boolean} [barred] Whether the order would get nowhere now.
 * @property {string[]} [route] From the unit's own place.
 * @property {string} [endsAt] How far along the route it gets this turn.
 * @property {boolean} [mayStand] Whether a standing move could do what a move cannot.
 * @property {T.Odds[]} [battles] Those in which the order would end, if it starts none itself.
 * @property {Offer[]} [offers]
 * @property {boolean} [isOffersOnly] Whether the unit cannot march there itself.
 * @property {string} [goal] Where the march is bound, if not for the place itself.
 * @property {T.Unit} [fighter] The unit that would start a battle.
 */

/**
 * @param {Game} game
 * @param {string | undefined} rule
 */
export function cite(game, rule) {
  const clause = game.clause(rule);
  return clause && `${clause.id}: ${clause.says}`;
}

/**
 * @param {Intent} intent
 * @param {string} place
 */
export const marchLine = ({ mover, pace }, place, kind = "move") =>
  `${mover?.id} ${kind} ${place}${pace && ` pace=${pace}`}`;
