/** What the scenario tells the player, and how the campaign is won. */

/** @import { Game } from "../core/game.js" */

import { h } from "../core/dom.js";

/** @param {string} text */
const prose = (text) => h("p", { class: "war-prose", dir: "auto" }, text);

/**
 * Empty if the campaign has neither a briefing nor a way to win.
 * @param {Game} game
 */
export function briefing(game) {
  const { briefing, factionBriefings = {}, waysToWin = [] } = game.status;
  const own = Object.entries(factionBriefings).flatMap(([id, text]) => [
    h("h3", {}, `For ${game.factionName(id)} alone`),
    prose(text),
  ]);
  const ways = waysToWin.map((way) => h("li", {}, way));
  return [
    ...(briefing ? [h("h3", {}, "Briefing"), prose(briefing)] : []),
    ...own,
    ...(ways.length > 0 ? [h("h3", {}, "Ways to win"), h("ul", {}, ways)] : []),
  ];
}
