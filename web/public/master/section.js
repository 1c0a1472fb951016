/** The collapsible sections of the tab, and keeping them up to date. */

/** @import { Child } from "../core/dom.js" */
/** @import { Game } from "../core/game.js" */

import { fill, h } from "../core/dom.js";
import { explain } from "../core/notices.js";
import { isOver } from "../page/waiting.js";
import { button } from "./forms.js";

/**
 * @param {string} title
 * @param {{open?: boolean, urgent?: boolean, note?: Node}} look The note shows even while it is collapsed.
 * @param {...(Child | Child[])} children
 */
export function section(title, { open, urgent, note }, ...children) {
  const summary = h("summary", {}, h("h2", {}, title), note);
  return h("details", { open, class: urgent ? "part urgent" : "part", "aria-label": title }, summary, ...children);
}

/**
 * Draws now, and at every change of the status.
 * @param {Game} game
 * @param {() => void} draw
 */
export function live(game, draw) {
  game.on("status", draw);
  draw();
}

/**
 * Fills `target` from the server whenever the campaign has changed, but only while `details` can be seen.
 * @param {Game} game
 * @param {HTMLDetailsElement} details
 * @param {HTMLElement} target
 * @param {() => Promise<Child | Child[]>} load
 * @returns {() => Promise<void>} Fetches it again, after a change that the status does not show.
 */
export function fetchWhileOpen(game, details, target, load) {
  let [latest, shown] = [0, ""];
  const refresh = async () => {
    const { revision, state, turn, petitions, openPetitions } = game.status;
    const wanted = [revision, state, turn, petitions, openPetitions].join();
    if (!details.open || details.hidden || !game.online || wanted === shown) return;
    const mine = ++latest;
    shown = wanted;
    const content = await load().catch((error) => {
      if (mine === latest) shown = "";
      return [h("p", { class: "bad", role: "alert" }, explain(error)), button("Try again", refresh)];
    });
    if (mine === latest) fill(target, content);
  };
  const reload = () => ((shown = ""), refresh());
  details.addEventListener("toggle", () => (details.open ? refresh() : (shown = "")));
  live(game, refresh);
  return reload;
}

/**
 * Hides a part once no more turns will be played.
 * @param {Game} game
 * @param {HTMLElement} part
 */
export function untilOver(game, part) {
  live(game, () => (part.hidden = isOver(game)));
  return part;
}

/**
 * Gives each faction's id and name now, and again whenever they have changed.
 * @param {Game} game
 * @param {(factions: string[][]) => void} draw
 */
export function withFactions(game, draw) {
  let drawn = "";
  const check = () => {
    const factions = game.parties.map((id) => [id, game.factionName(id)]);
    if (JSON.stringify(factions) !== drawn) draw(factions);
    drawn = JSON.stringify(factions);
  };
  game.on("world", check);
  check();
}
