/** What pointing at a place means for a carrier with cargo, which lands it, and for a passenger, which boards. */

/** @import * as T from "#api" */
/** @import { Intent, Offer, Preview } from "./intent.js" */

import { isTransient } from "../core/api.js";
import { explain } from "../core/notices.js";
import { listed, unitName } from "../core/words.js";
import { isRefused, read } from "../page/order-text.js";
import { cite } from "./intent.js";

/** @typedef {{berth: string, march: string[]}} Approach Where a carrier would lie, and any order that gets it there. */

/**
 * The ways to lie at or beside a shore in this turn, the least trouble first.
 * @param {Intent} intent
 * @param {T.Unit} carrier
 * @param {string} shore
 * @returns {Approach[]}
 */
function approaches({ ui, pending, reach }, carrier, shore) {
  const sailTo = (/** @type {string} */ berth) => ({ berth, march: [`${carrier.id} move ${berth}`] });
  if (reach.has(shore)) return [sailTo(shore)];
  const [around, end] = [ui.map.neighbours(shore), pending.endOf(carrier)];
  return [
    ...(around.includes(end) ? [{ berth: end, march: [] }] : []),
    ...(around.includes(carrier.at) && end !== carrier.at
      ? [{ berth: carrier.at, march: [`${carrier.id} hold`] }]
      : []),
    ...[...reach.keys()].filter((place) => around.includes(place) && place !== end).map(sailTo),
  ];
}

/**
 * Who could land after an approach, and why the first cannot.
 * @param {Intent} intent
 * @param {T.Unit} carrier
 * @param {string} shore
 * @param {Approach} approach
 */
async function tryLanding({ game, pending }, carrier, shore, { berth, march }) {
  const landings = pending.cargoOf(carrier).map((unit) => ({
    unit,
    line: `${carrier.id} unload ${unit.id} ${shore}`,
    replaced: pending.liftsOf(unit.id).filter((order) => read(game, order).verb === "unload"),
  }));
  const lines = [...march, ...landings.map(({ line }) => line)];
  const without = landings.flatMap(({ replaced }) => replaced);
  const { orders, battles } = await pending.check(lines, { withOdds: true, without });
  const verdicts = orders.slice(march.length);
  const able = landings.filter((_, at) => !isRefused(verdicts[at]) && (!verdicts[at].reason || verdicts[at].endsAt));
  return { berth, march, able, battles, refusal: verdicts[0] };
}

/**
 * The landing at a shore, with the voyage before it. Nothing if the carrier cannot get near in this turn.
 * @param {Intent} intent
 * @param {T.Unit} carrier
 * @param {string} shore
 * @returns {Promise<Preview | undefined>}
 */
async function landingAt(intent, carrier, shore) {
  const { game } = intent;
  const trials = await Promise.all(
    approaches(intent, carrier, shore).map((approach) => tryLanding(intent, carrier, shore, approach)),
  );
  if (trials.length === 0) return undefined;
  const { berth, march, able, battles, refusal } = trials.find(({ able }) => able.length > 0) ?? trials[0];
  const at = game.placeName(shore);
  if (able.length === 0)
    return { headline: `No landing at ${at}`, notes: [refusal.message, cite(game, refusal.rule)], barred: true };

  const sails = march.length > 0 && berth !== carrier.at;
  const names = (/** @type {typeof able} */ some) => listed(some.map(({ unit }) => unitName(unit)));
  /** @type {(some: typeof able) => Offer} */
  const offer = (some) => ({
    label: `${sails ? `Go to ${game.placeName(berth)} and land` : "Land"} ${names(some)}`,
    lines: [...march, ...some.map(({ line }) => line)],
    replaced: some.flatMap(({ replaced }) => replaced),
  });
  return {
    headline: `Land ${names(able)} at ${at}`,
    notes: [sails && `${unitName(carrier)} first goes to ${game.placeName(berth)}.`],
    goal: berth,
    endsAt: shore,
    battles,
    isOffersOnly: true,
    offers: [offer(able), ...(able.length > 1 ? able.map((one) => offer([one])) : [])],
  };
}

/**
 * The place beside a shore that a carrier gets to soonest, in however many turns.
 * @param {Intent} intent
 * @param {T.Unit} carrier
 * @param {string} shore
 */
async function nearestBerth({ game, ui }, carrier, shore) {
  const routes = ui.map.neighbours(shore).map((to) =>
    game.api.call("MovementService/GetRoute", { unit: carrier.id, to }).then(
      ({ cost = 0 }) => [{ to, cost }],
      (error) => (isTransient(error) ? Promise.reject(error) : []),
    ),
  );
  return (await Promise.all(routes)).flat().sort((one, other) => one.cost - other.cost)[0]?.to;
}

/**
 * An offer for each carrier at a place that could take the selected unit aboard.
 * @param {Pick<Intent, "actions" | "pending">} intent
 * @param {string} place
 * @returns {Offer[]}
 */
export const boardingsAt = ({ actions, pending }, place) =>
  actions
    .filter(({ carrier, example }) => example.load && pending.unit(carrier)?.at === place)
    .map(({ carrier = "", template }) => ({ label: `Board ${pending.unitName(carrier)}`, lines: [template] }));

/** @typedef {(intent: Intent, place: string) => Promise<Preview | undefined>} Previewer */

/**
 * A carrier with cargo lands it at a shore, or makes for one that is too far.
 * @param {Intent} intent
 * @param {T.Unit} carrier
 * @param {string} shore
 * @param {Preview} march What the place would mean to an empty carrier.
 * @param {Previewer} marchTo
 * @returns {Promise<Preview>}
 */
async function voyage(intent, carrier, shore, march, marchTo) {
  const landing = await landingAt(intent, carrier, shore);
  if (landing?.offers && intent.reach.has(shore))
    return { ...march, notes: [...march.notes, "It can unload there."], offers: landing.offers };
  if (landing?.offers) {
    const { route = [carrier.at] } = (await marchTo(intent, landing.goal ?? shore)) ?? {};
    return { ...landing, route: [...route, shore] };
  }
  if (march.route) return march;
  if (landing) return landing;
  const goal = await nearestBerth(intent, carrier, shore);
  const way = goal && (await marchTo(intent, goal));
  return way ? { ...way, goal, notes: ["That shore is too far for a landing in this turn.", ...way.notes] } : march;
}

/**
 * The preview of a place, with any boarding or landing that it may stand for.
 * @param {Intent} intent
 * @param {string} place
 * @param {Previewer} orderAt
 * @returns {Promise<Preview | undefined>}
 */
export async function withLifts(intent, place, orderAt) {
  const { game, mover, pending, reach } = intent;
  const plain = await orderAt(intent, place);
  if (!plain || !mover || !game.isPlayer || intent.chosen || intent.actionAt(place)) return plain;
  const offers = boardingsAt(intent, place);
  if (offers.length > 0)
    return reach.has(place)
      ? { ...plain, offers }
      : { headline: offers[0].label, notes: [], offers, isOffersOnly: true };
  if (pending.cargoOf(mover).length === 0 || !game.places.has(place)) return plain;
  return voyage(intent, mover, place, plain, orderAt).catch((error) => ({ ...plain, notes: [explain(error)] }));
}
