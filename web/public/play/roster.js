/** The list of the faction's units, or for a game master of all, with filters. */

/** @import * as T from "#api" */
/** @import { GameUi } from "../page/ui.js" */

import { fill, h } from "../core/dom.js";
import { byId, troops, unitName } from "../core/words.js";
import { pendingOf } from "../page/pending.js";
import { unitButton } from "./facts.js";

const MOST_LISTED = 60;

/** @param {GameUi} ui */
export function roster(ui) {
  const { game } = ui;
  const filter = h("input", { type: "search", placeholder: "Filter", "aria-label": "Filter units", oninput: draw });
  const pending = pendingOf(game);
  const idleOnly = h("input", { type: "checkbox", onchange: draw });
  const idleLabel = h(
    "label",
    { class: "muted" },
    idleOnly,
    game.isSealed ? "Only those without orders" : "Only those that can still move",
  );
  const [list, note] = [h("ul", { class: "list", "aria-label": "Units" }), h("p", { class: "muted" })];

  /** @param {T.Unit} unit */
  const isIdle = ({ id, aboard, locked, standing, groupPoints, points }) =>
    !aboard &&
    !locked &&
    (game.isSealed
      ? !standing && pending.ordersOf(id).length + pending.liftsOf(id).length === 0
      : (groupPoints ?? points));

  function draw() {
    idleLabel.hidden = Boolean(game.blockedReason);
    const words = filter.value.toLowerCase().split(/\s+/);
    const found = [...game.units.values(), ...pending.newcomers.values()].filter((unit) => {
      if (game.faction && unit.faction !== game.faction) return false;
      if (idleOnly.checked && !idleLabel.hidden && !isIdle(unit)) return false;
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

  return {
    element: h("div", {}, h("div", { class: "row spread" }, h("h3", {}, "Units"), filter), idleLabel, list, note),
    draw,
  };
}
