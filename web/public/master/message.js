/** Writing to some factions, or to all. */

/** @import { GameUi } from "../page/ui.js" */

import { h } from "../core/dom.js";
import { field, form, ticks } from "./forms.js";
import { section, withFactions } from "./section.js";

/** @param {GameUi} ui */
export function message({ game }) {
  const [text, to] = [h("textarea", { rows: 3, required: true }), ticks("To (everyone, if none is ticked)")];
  withFactions(game, to.offer);
  const send = async () => {
    const [factions, sent] = [to.ticked(), text.value];
    await game.change("CorrectionService/SendMessage", { factions, text: sent });
    if (text.value === sent) text.value = "";
    const names = factions.map((id) => game.factionName(id)).join(", ");
    return h("p", { class: "good" }, `Sent to ${names || "every faction"}.`);
  };
  const controls = [to.element, field("Text", text), h("div", {}, h("button", {}, "Send message"))];
  return section("Message", {}, form(controls, send));
}
