/** The form for the result of a battle on the table, which a player proposes and the game master enters. */

/** @import * as T from "#api" */
/** @import { Game } from "../core/game.js" */

import { fill, h } from "../core/dom.js";
import { troop as troopCount } from "../core/words.js";
import { fighterName } from "./battle.js";

/** @param {string[][]} choices Each a value and its label. */
const options = (choices) => choices.map(([value, label]) => h("option", { value }, label));

/**
 * Gives the controls, a function that writes out what they say as an answer, and one that offers other retreats.
 * @param {Game} game
 * @param {T.Battle} sheet
 * @param {T.Question["retreats"]} retreats
 */
export function resultForm(game, { attackers = [], defenders = [] }, retreats) {
  /** @type {Map<string, HTMLInputElement>} By `UNIT:TROOP`. */
  const losses = new Map();
  /** @param {T.Fighter[]} side */
  const names = (side) => [...new Set(side.map(({ faction }) => game.factionName(faction)))].join(" and ");
  /** @param {T.Fighter} fighter */
  const rows = (fighter) =>
    Object.entries(fighter.troops ?? {}).map(([troop, count], index) => {
      const lost = h("input", { type: "number", required: true, value: 0, min: 0, max: count });
      lost.ariaLabel = `${troop} lost by ${fighterName(fighter)}`;
      losses.set(`${fighter.unit}:${troop}`, lost);
      const cells = [index === 0 && fighterName(fighter), troopCount(count, troop), lost];
      return h(
        "tr",
        {},
        cells.map((cell) => h("td", {}, cell)),
      );
    });
  /** @param {T.Fighter[]} side */
  const forces = (side) => {
    const heads = [names(side), "Troops", "Lost"].map((head) => h("th", { scope: "col" }, head));
    return h("table", {}, h("tr", {}, heads), side.flatMap(rows));
  };

  const sides = [attackers, defenders].map((side) => [`winner=${side[0].faction}`, names(side)]);
  const outcomes = options([["", "Choose…"], ...sides, ["draw", "Nobody: a draw"]]);
  const winner = h("select", { required: true, onchange: () => offer(retreats) }, outcomes);
  const [retreat, about] = [h("select"), h("p", { class: "muted" })];
  const whereTo = h("label", {}, h("span", {}, "The losers retreat to"), retreat);

  /** Only the places that are open to those who lose by the chosen result. @param {typeof retreats} now */
  function offer(now) {
    retreats = now;
    const [{ places = [], message = "" }, chosen] = [
      now?.find(({ result }) => result === winner.value) ?? {},
      retreat.value,
    ];
    const open = places.map((place) => [`retreat=${place}`, game.placeName(place)]);
    fill(retreat, options([["", "Wherever the rules say"], ...open]));
    retreat.value = open.some(([value]) => value === chosen) ? chosen : "";
    [whereTo.hidden, about.hidden, about.textContent] = [open.length === 0, open.length > 0 || !message, message];
  }
  offer(retreats);

  const who = h("label", {}, h("span", {}, "Winner"), winner);
  const element = h("div", { class: "stack result" }, forces(attackers), forces(defenders), who, whereTo, about);
  const read = () => {
    const lost = [...losses].filter(([, box]) => box.valueAsNumber > 0);
    return [winner.value, ...lost.map(([what, box]) => `${what}=${box.valueAsNumber}`), retreat.value].join(" ").trim();
  };
  return { element, read, offer };
}
