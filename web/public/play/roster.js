/** The list of the faction's units, or for a game master of all, with a filter. */

/** @import { GameUi } from "../page/ui.js" */

import { fill, h } from "../core/dom.js";
import { byId, troops, unitName } from "../core/words.js";
import { unitButton } from "./facts.js";

const MOST_LISTED = 60;

/** @param {GameUi} ui */
export function roster(ui) {
  const { game } = ui;
  const filter = h("input", { type: "search", placeholder: "Filter", "aria-label": "Filter units", oninput: draw });
  const [list, note] = [h("ul", { class: "list", "aria-label": "Units" }), h("p", { class: "muted" })];

  function draw() {
    const words = filter.value.toLowerCase().split(/\s+/);
    const found = [...game.units.values()].filter((unit) => {
      if (game.faction && unit.faction !== game.faction) return false;
      const owner = game.faction ? "" : game.factionName(unit.faction);
      const text = `${unitName(unit)} ${troops(unit.troops)} ${game.placeName(unit.at)} ${owner}`.toLowerCase();
      return words.every((word) => text.includes(word));
    });
    const listed = found.sort(byId).slice(0, MOST_LISTED);
    const entries = listed.map((unit) => h("li", {}, unitButton(ui, unit)));
    const more = found.length - listed.length;
    fill(list, entries);
    fill(note, found.length === 0 && "No units.", more > 0 && `${more} more: filter by name, troops or place.`);
  }

  return { element: h("div", {}, h("div", { class: "row spread" }, h("h3", {}, "Units"), filter), list, note), draw };
}
