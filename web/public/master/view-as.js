/** Links to the campaign as each faction has it. */

/** @import { GameUi } from "../page/ui.js" */

import { fill, h } from "../core/dom.js";
import { here, link } from "../core/links.js";
import { section, withFactions } from "./section.js";

const WHAT_FOR = "You see just what it knows, and can give its orders. The audit log notes that you did.";

/** @param {GameUi} ui */
export function viewAs({ game }) {
  const links = h("ul", { class: "list" });
  /** @param {string[]} faction */
  const entry = ([id, name]) => h("li", {}, h("a", { href: link({ ...here(), as: id }) }, `View as ${name}`));
  withFactions(game, (factions) => fill(links, factions.map(entry)));
  return section("View as a faction", {}, h("p", { class: "muted" }, WHAT_FOR), links);
}
