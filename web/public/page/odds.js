/** How a battle is likely to go. */

/** @import * as T from "#api" */
/** @import { Game } from "../core/game.js" */
/** @import { GameUi } from "./ui.js" */

import { ApiError } from "../core/api.js";
import { listed, percent, points } from "../core/words.js";
import { decision } from "./battle.js";
import { pendingOf } from "./pending.js";

const NOT_COUNTED = "Not counted: a beaten unit that must retreat, and cannot, is destroyed.";

/**
 * One side's declaration is enough for a war.
 * @param {Game} game
 * @param {string} one
 * @param {string} other
 */
const atWar = ({ factions }, one, other) =>
  factions.get(one)?.stances?.[other] === "war" || factions.get(other)?.stances?.[one] === "war";

/**
 * @param {Game} game
 * @param {T.Unit} unit
 * @param {string} place
 */
export const seesEnemy = (game, unit, place) =>
  game.unitsAt(place).some((other) => atWar(game, unit.faction, other.faction));

/**
 * Nothing if there could be no such battle.
 * @param {Game} game
 * @param {T.Request<"CombatService/GetOdds">} matchup
 */
export async function fetchOdds(game, matchup) {
  try {
    return await game.api.call("CombatService/GetOdds", matchup);
  } catch (error) {
    if (error instanceof ApiError && !error.isTransient) return undefined;
    throw error;
  }
}

/**
 * The line that matters most comes first.
 * @param {T.Odds} odds
 */
export function oddsInWords(odds) {
  const { winChance = 0, drawChance = 0, attackerDamage = 0, defenderDamage = 0, exact, sheet } = odds;
  const strengths = sheet ? [decision(sheet)].filter(Boolean) : [];
  if (attackerDamage + defenderDamage > 0) {
    const damage = `Damage: ${points(defenderDamage)} dealt, ${points(attackerDamage)} taken`;
    return [`${damage}${winChance === 1 ? ". That wins" : ""}.`, ...strengths];
  }
  const draw = drawChance > 0 ? `, draw ${percent(drawChance)}` : "";
  const [own, theirs] = [odds.attackerLosses, odds.defenderLosses].map((mean = 0) => mean.toFixed(1));
  return [
    `Chance to win: ${percent(winChance)}${draw} (${exact ? "exact" : "estimated"})`,
    ...strengths,
    `Average losses: yours ${own}, theirs ${theirs}.`,
    NOT_COUNTED,
  ];
}

/**
 * Little enough to lie over a phone's map.
 * @param {T.Odds} odds
 */
export const inBrief = (odds) => oddsInWords(odds).slice(0, 2);

/**
 * What a line of order text would do after any draft, and the odds of the battles that it would bring about.
 * @param {Game} game
 * @param {string} text
 */
export async function foresee(game, text) {
  const { orders, battles } = await pendingOf(game).check([text], { withOdds: true });
  return { verdict: orders.at(0), battles };
}

/**
 * The odds of an order that starts a battle. A draft may have split or loaded those who fight, which only a check of
 * the whole reckons with.
 * @param {Game} game
 * @param {string} order
 * @param {T.Request<"CombatService/GetOdds">} matchup
 */
export async function oddsOf(game, order, matchup) {
  const foreseen = pendingOf(game).file && (await foresee(game, order)).battles.at(0);
  return foreseen ?? fetchOdds(game, matchup);
}

/** @param {T.Fighter[]} [fighters] */
const named = (fighters = []) =>
  listed(
    fighters.map(({ title, unit }) => title ?? unit),
    3,
  );

/**
 * The battles that lie ahead: who fights whom, and how each is likely to go. What holds for all is said once.
 * @param {Game} game
 * @param {T.Odds[]} battles
 */
export function prospects(game, battles) {
  const lines = battles.flatMap((odds) => {
    const { at = "", attackers, defenders } = odds.sheet ?? {};
    const who = `${named(attackers)} against ${named(defenders)}`;
    return [`⚔ ${who} at ${game.placeName(at)}, if the enemy stays.`, ...oddsInWords(odds)];
  });
  return [
    ...(battles.length > 1 ? [gistOf(battles)] : []),
    ...lines.filter((line, index) => line !== NOT_COUNTED || index === lines.lastIndexOf(line)),
  ];
}

/**
 * The one of those lines that matters most.
 * @param {T.Odds[]} battles
 */
export function gistOf(battles) {
  if (battles.length === 1) return oddsInWords(battles[0])[0];
  const chances = battles.map(({ sheet, winChance = 0 }) => `${named(sheet?.attackers)} ${percent(winChance)}`);
  return `${battles.length} battles, one after another. Chances to win: ${listed(chances, 3)}.`;
}

/**
 * Whether a unit that goes to a place may find an enemy there or beside it.
 * @param {GameUi} ui
 * @param {T.Unit} unit
 * @param {string} place
 */
export const nearsEnemy = ({ game, map }, unit, place) =>
  [place, ...map.neighbours(place)].some((near) => seesEnemy(game, unit, near));
