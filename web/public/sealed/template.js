/** The order template, as a reference for whoever types: each unit's steps, and the forms of the game's orders. */

/** @import { Game } from "../core/game.js" */

import { h } from "../core/dom.js";
import { fold } from "../page/fold.js";

/** @param {Game} game */
export function template(game) {
  const { element, refresh } = fold("How to write orders", async () => {
    const { lines = [] } = await game.api.call("ReportingService/GetOrderTemplate");
    return [h("pre", { class: "template" }, lines.join("\n"))];
  });
  game.on("world", refresh);
  return element;
}
