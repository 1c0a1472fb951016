/** The game's rules, as the campaign has them now: its troops' figures and its clauses. */

/** @import * as T from "#api" */
/** @import { Game } from "../core/game.js" */

import { h } from "../core/dom.js";
import { points } from "../core/words.js";
import { fold } from "../page/fold.js";
import { table } from "./table.js";

const FIGURES = /** @type {const} */ (["attack", "defence", "toughness", "moves", "weight", "carries", "price"]);

/** @param {T.Rules} rules */
function troopTable({ troops }) {
  const figures = FIGURES.filter((figure) => troops.some((troop) => troop[figure]));
  const rows = troops.map((troop) => [troop.word, ...figures.map((figure) => points(troop[figure]))]);
  return table("Types of troop", ["troop", ...figures], rows);
}

/** @param {T.Received<"Clause">} clause */
function clauseEntry({ id, says, house, housePart }) {
  const note = house ? "House rule." : housePart && `House rule: ${housePart}`;
  return h("li", {}, h("strong", {}, id), ` ${says} `, note && h("span", { class: "muted" }, note));
}

/** @param {Game} game */
export function rulebook(game) {
  const { element, refresh } = fold("Rulebook", () => [
    h("h3", {}, game.rules.name),
    h("ul", { class: "list", "aria-label": "Clauses" }, game.rules.clauses.map(clauseEntry)),
    h("h3", {}, "Troops"),
    troopTable(game.rules),
  ]);
  game.on("turn", refresh);
  return element;
}
