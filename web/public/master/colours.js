/** Giving the factions colours of their own. */

/** @import { GameUi } from "../page/ui.js" */

import { fill, h } from "../core/dom.js";
import { form } from "./forms.js";
import { section, untilOver, withFactions } from "./section.js";

/** @param {GameUi} ui */
export function colours({ game, map }) {
  const list = h("div", { class: "row" });
  /** @type {Map<string, HTMLInputElement>} */
  const boxes = new Map();
  /** @type {Set<string>} The factions whose colour has been picked, and not yet saved. */
  const picked = new Set();
  const refresh = () => boxes.forEach((box, id) => picked.has(id) || (box.value = map.colourOf(id).colour));
  withFactions(game, (factions) => {
    const labels = factions.map(([id, name]) => {
      const box = boxes.get(id) ?? h("input", { type: "color", oninput: () => picked.add(id) });
      boxes.set(id, box);
      box.ariaLabel = `Colour of ${name}`;
      return h("label", { class: "tick" }, box, name);
    });
    fill(list, labels);
    refresh();
  });
  game.on("world", refresh);

  const send = async () => {
    if (picked.size === 0) return h("p", { class: "muted" }, "No colour has been changed.");
    const text = [...picked].map((id) => `faction ${id} colour "${boxes.get(id)?.value}"`).join("\n");
    await game.change("CorrectionService/EditWorld", { file: { name: "colours", text } });
    picked.clear();
    return h("p", { class: "good" }, "The colours are saved.");
  };
  return untilOver(game, section("Colours", {}, form([list, h("div", {}, h("button", {}, "Save colours"))], send)));
}
