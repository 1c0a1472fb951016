/** What an order aimed at a place would do, in words: its route and cost, its odds, or why it cannot be. */

/** @import * as T from "#api" */
/** @import { Action } from "./actions.js" */
/** @import { Intent, Preview } from "./intent.js" */

import { ApiError } from "../core/api.js";
import { explain } from "../core/notices.js";
import { counted, percent, points } from "../core/words.js";
import { fetchOdds, foresee, gistOf, inBrief, nearsEnemy, oddsOf, prospects, seesEnemy } from "../page/odds.js";
import { lineOf, particulars, title } from "./actions.js";
import { withLifts } from "./carriage.js";
import { cite, marchLine } from "./intent.js";

const UNEXPLORED_NOTE = "A standing move heads for unexplored ground, and goes round what it finds.";

/**
 * @param {Intent} intent
 * @param {T.Unit} unit
 * @param {string} place
 * @returns {Promise<Preview>}
 */
async function march(intent, unit, place) {
  const { game, pace, pending, reach } = intent;
  // Routes are those of the world as it is, so a way that only the draft opens has none.
  const isOpenedByDraft = pending.newcomers.has(unit.id) || (reach.has(place) && !reach.get(place)?.cost);
  const { steps = [{ place }], cost } = isOpenedByDraft
    ? {}
    : await game.api.call("MovementService/GetRoute", { unit: unit.id, to: place, pace });
  const { orders, flanked, chance } = steps.at(-1) ?? {};
  const price = `: total cost ${points(cost)}${orders ? `, ${counted(orders, "order")}` : ""}`;
  const headline = `To ${game.placeName(place)}${isOpenedByDraft ? "" : price}`;
  const route = [unit.at, ...steps.map((step) => step.place)];
  const risk = "The way passes between foreign forces, and the commander may refuse it.";
  const flankNote = flanked && `${risk} Chance to get through: ${percent(chance ?? 0)}.`;
  const isReached = reach.has(place);
  if (isReached && !(game.isPlayer && nearsEnemy(intent.ui, unit, place)))
    return { headline, route, endsAt: place, notes: [flankNote] };
  if (!game.isPlayer) return { headline, route, notes: ["Beyond the reach of one move."] };

  // Where moves cost orders, one line may be several moves, and so arrive beyond the reach.
  const { verdict, battles } = await foresee(game, marchLine(intent, place));
  const { endsAt = unit.at, message, rule } = verdict ?? {};
  if (isReached || endsAt === place) return { headline, route, endsAt: place, notes: [flankNote], battles };
  const barred = endsAt === unit.at;
  const notes = barred
    ? ["No movement possible this turn.", message, cite(game, rule)]
    : [`Beyond reach: this turn it gets as far as ${game.placeName(endsAt)}.`, flankNote];
  return { headline, route, endsAt, notes, barred, mayStand: true, battles: barred ? [] : battles };
}

/**
 * @param {Intent} intent
 * @param {Action} action
 * @param {string} place
 * @returns {Promise<Preview>}
 */
async function strike({ game, pending, amounts }, action, place) {
  const mover = pending.unit(action.example.unit);
  const headline = `${title(game, action)} at ${game.placeName(place)}`;
  const barred = (/** @type {Preview["notes"]} */ ...notes) => ({
    headline: `${headline}: not possible`,
    notes,
    barred: true,
  });
  if (action.limits && amounts.length === 0) return barred("Enter an amount other than 0.");
  const isListed = action.anywhere || action.places?.includes(place);
  const { attack, unload, build } = action.example;
  const way = mover && { route: [pending.endOf(mover), place], endsAt: place };
  const fights = isListed && mover && Boolean(attack ?? unload) && seesEnemy(game, mover, place);
  const fighter = fights ? pending.unit(particulars(action).passenger ?? mover.id) : undefined;
  if (fighter) {
    const odds = await oddsOf(game, lineOf(action, place), { unit: fighter.id, at: place });
    return { headline, notes: [...(odds ? inBrief(odds) : []), action.terms], fighter, ...way };
  }
  const { verdict, battles } = await foresee(game, lineOf(action, place, amounts));
  // A place is listed if any of the troops can be built there.
  if (verdict?.reason && (!isListed || build)) return barred(verdict.message, cite(game, verdict.rule));
  if (!isListed) return barred("Pick one of the lit places.");
  // A check knows the price of this very place and amount.
  const notes = build ? [verdict?.message] : (verdict?.warnings ?? [action.terms]);
  return { headline, notes, battles, ...way };
}

/**
 * @param {Intent} intent
 * @param {string} place
 * @returns {Promise<Preview | undefined>}
 */
async function orderAt(intent, place) {
  const [{ game, mover }, action] = [intent, intent.actionAt(place)];
  try {
    if (action) return await strike(intent, action, place);
    return mover && mover.at !== place ? await march(intent, mover, place) : undefined;
  } catch (error) {
    const refusal = error instanceof ApiError && !error.isTransient ? error : undefined;
    const mayStand = !action && refusal?.reason === "UNEXPLORED";
    if (mayStand && intent.chosen?.anywhere)
      return { headline: `Towards ${game.placeName(place)}`, notes: [UNEXPLORED_NOTE] };
    const headline = refusal && !action ? "No movement possible" : "No preview";
    const notes = [explain(error), cite(game, refusal?.rule), mayStand && UNEXPLORED_NOTE];
    return { headline, notes, barred: true, mayStand };
  }
}

/**
 * An order that ends in a battle has its odds. So has a march towards an enemy, as if they met.
 * @param {Intent} intent
 * @param {string} place
 * @returns {Promise<Preview | undefined>}
 */
export async function previewAt(intent, place) {
  const { game, mover } = intent;
  const mayMeet = mover && !intent.actionAt(place) && seesEnemy(game, mover, place);
  const [preview, odds] = await Promise.all([
    withLifts(intent, place, orderAt),
    // If the server is out of reach, the rest of the preview says so.
    mayMeet && fetchOdds(game, { unit: mover.id, at: place }).catch(() => undefined),
  ]);
  if (preview?.battles?.length)
    return {
      ...preview,
      notes: [...preview.notes, ...prospects(game, preview.battles)],
      gist: gistOf(preview.battles),
    };
  if (!odds || preview?.isOffersOnly) return preview;
  const { headline = `At ${game.placeName(place)}`, notes = [], ...rest } = preview ?? { barred: true };
  const [chance, ...more] = inBrief(odds);
  const gist = `If it attacked the enemy there now: ${chance}`;
  return { ...rest, headline, notes: [...notes, gist, ...more], gist };
}
