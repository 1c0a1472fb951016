/** Letters and petitions as they are shown, wherever that is. */

/** @import * as T from "#api" */
/** @import { Child } from "../core/dom.js" */
/** @import { Game } from "../core/game.js" */

import { h } from "../core/dom.js";
import { listed } from "../core/words.js";

/** Someone's own words. @param {string | undefined} text */
export const written = (text) => h("p", { class: "written", dir: "auto" }, text);

/** @type {(game: Game, factions?: string[]) => string} */
export const names = (game, factions = []) => listed(factions.map((id) => game.factionName(id)));

/** @param {string | false | undefined} text */
const chip = (text) => text && h("span", { class: "chip" }, text);

/**
 * @param {Game} game
 * @param {T.Letter} letter
 * @param {...Child} more
 */
export function letterCard(game, { from, to, text, turn = 0, time, inTransit, openToGameMaster }, ...more) {
  return h(
    "article",
    { class: from === game.faction ? "card letter own" : "card letter" },
    h("div", {}, h("strong", {}, game.factionName(from)), ` to ${names(game, to)}`),
    h(
      "div",
      { class: "row muted" },
      h("small", {}, `Turn ${turn} · ${new Date(time).toLocaleString()}`),
      chip(inTransit && "With the courier"),
      chip(openToGameMaster && "Open to the game master"),
    ),
    written(text),
    more,
  );
}

/** @param {T.Petition} petition */
export const rollLines = ({ rolls = [] }) =>
  rolls.map(({ dice, faces = [], total = 0 }) =>
    h("p", {}, `Rolled ${dice}: `, h("strong", {}, total), ` (${faces.join(", ")})`),
  );

/** @type {Partial<Record<T.Petition["state"], string>>} */
const STATES = { PETITION_STATE_OPEN: "Open", PETITION_STATE_RULED: "Ruled on", PETITION_STATE_WITHDRAWN: "Withdrawn" };

/**
 * @param {Game} game
 * @param {T.Petition} petition
 * @param {...Child} more
 */
export function petitionCard(game, petition, ...more) {
  const { id, faction, turn = 0, text, state, ruling, ruledIn = 0, edits = [] } = petition;
  const whose = game.faction ? "Your petition" : game.factionName(faction);
  return h(
    "article",
    { class: "card petition", "aria-label": `Petition ${id}` },
    h(
      "div",
      { class: "row" },
      h("strong", {}, whose),
      h("small", { class: "muted" }, `${id} · turn ${turn}`),
      chip(STATES[state]),
    ),
    written(text),
    rollLines(petition),
    ruling &&
      h("div", { class: "ruling" }, h("small", { class: "muted" }, `The ruling, in turn ${ruledIn}`), written(ruling)),
    edits.map((edit) => h("p", { class: "muted" }, edit)),
    more,
  );
}
