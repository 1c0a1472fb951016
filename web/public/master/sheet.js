/** The form for a battle that was fought on the table, made from its sheet. */

/** @import * as T from "#api" */
/** @import { GameUi } from "../page/ui.js" */

import { h } from "../core/dom.js";
import { troop as troopCount } from "../core/words.js";
import { field, figure, menu } from "./forms.js";

/**
 * Gives the controls, and a function that writes out what they say as an answer.
 * @param {GameUi} ui
 * @param {T.Battle} sheet
 * @param {string} text The question's.
 */
export function battleSheet({ game, map }, { at, attackers = [], defenders = [] }, text) {
  /** @type {Map<string, HTMLInputElement>} By `UNIT:TROOP`. */
  const losses = new Map();
  /** @param {T.Fighter[]} side */
  const names = (side) => [...new Set(side.map(({ faction }) => game.factionName(faction)))].join(" and ");
  /** @param {T.Fighter} fighter */
  const rows = ({ unit, title = unit, troops = {} }) =>
    Object.entries(troops).map(([troop, count], index) => {
      const lost = figure(0, 0, count);
      lost.ariaLabel = `${troop} lost by ${title}`;
      losses.set(`${unit}:${troop}`, lost);
      return h("tr", {}, h("td", {}, index === 0 && title), h("td", {}, troopCount(count, troop)), h("td", {}, lost));
    });
  /** @param {T.Fighter[]} side */
  const forces = (side) => {
    const heads = [names(side), "Troops", "Lost"].map((head) => h("th", { scope: "col" }, head));
    return h("table", { class: "forces" }, h("tr", {}, heads), side.flatMap(rows));
  };

  const sides = [attackers, defenders].map((side) => [`winner=${side[0].faction}`, names(side)]);
  const winner = menu([["", "Choose…"], ...sides, ["draw", "Nobody: a draw"]]);
  winner.required = true;
  const neighbours = map.neighbours(at).map((place) => [`retreat=${place}`, game.placeName(place)]);
  const retreat = menu([["", "Wherever the rules say"], ...neighbours]);

  const controls = [
    h("h3", {}, `Battle at ${game.placeName(at)}`),
    // The rest of the text says how to write out a result, which this form does.
    h("p", { class: "muted" }, text.split(/(?<=\.) /)[0]),
    forces(attackers),
    forces(defenders),
    field("Winner", winner),
    field("The losers retreat to", retreat),
  ];
  const read = () => {
    const lost = [...losses].filter(([, box]) => box.valueAsNumber > 0);
    return [winner.value, ...lost.map(([what, box]) => `${what}=${box.valueAsNumber}`), retreat.value].join(" ").trim();
  };
  return { controls, read };
}
