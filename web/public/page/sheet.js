/** The sheet of a battle that is to be fought on the table: who meets whom, on what ground. It is made to be printed. */

/** @import * as T from "#api" */
/** @import { Game } from "../core/game.js" */

import { ask, h } from "../core/dom.js";
import { troop as troopCount } from "../core/words.js";
import { decision, fighterName, sides } from "./battle.js";

/**
 * Who attacks whom. The rest of a battle's question says how to write out its result.
 * @param {T.Question} question
 */
export const occasion = ({ text }) => text.replace(/ Answer `.*$/s, "");

/**
 * @param {Game} game
 * @param {T.Question} question
 * @param {T.Battle} battle
 */
function sheet(game, question, battle) {
  const { terrain, owner } = game.places.get(battle.at) ?? {};
  const ground = terrain && `Ground: ${terrain.join(", ")}${owner ? `, held by ${game.factionName(owner)}` : ""}.`;
  const fighters = [...(battle.attackers ?? []), ...(battle.defenders ?? [])];
  const losses = fighters.flatMap((one) =>
    Object.entries(one.troops ?? {}).map(
      ([troop, count]) => `Lost by ${fighterName(one)}, of ${troopCount(count, troop)}`,
    ),
  );
  const blanks = ["Winner", ...losses, "The losers retreat to", "Agreed by"];
  const notes = [...(question.retreats ?? []), ...(question.proposals ?? [])];
  return h(
    "div",
    { class: "sheet" },
    h("p", { class: "muted" }, `${game.status.name}, turn ${battle.turn ?? game.turn}, ${question.id}`),
    h("p", {}, [occasion(question), ground, decision(battle)].filter(Boolean).join(" ")),
    sides(game, battle, { isFought: false }),
    notes.map(({ message }) => h("p", {}, message)),
    h(
      "div",
      { class: "sheet-result" },
      h("h3", {}, "The result, for the game master"),
      blanks.map((blank) => h("p", {}, `${blank}:`)),
    ),
  );
}

/**
 * A button that opens a question's sheet, if it has one.
 * @param {Game} game
 * @param {T.Question} question
 */
export function sheetButton(game, question) {
  const { id, sheet: battle } = question;
  if (!battle) return undefined;
  const title = `The battle of ${game.placeName(battle.at)}`;
  const others = [h("button", { type: "button", onclick: () => print() }, "Print")];
  const onclick = () => ask({ title, body: sheet(game, question, battle), yes: "Close", no: false, others });
  return h("button", { type: "button", class: "primary", "data-key": `sheet ${id}`, onclick }, "Battle sheet");
}
