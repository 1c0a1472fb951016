/** The conditions that end a campaign. */

/** @import * as T from "#api" */
/** @import { GameUi } from "../page/ui.js" */

import { fill, h } from "../core/dom.js";
import { button, checkbox, field, form, tick, VERBATIM } from "./forms.js";
import { live, section, untilOver } from "./section.js";
import { count } from "./setting-controls.js";

/** A place on a grid has a comma within it, so only one at the end of a word separates. @param {string} text */
const placesIn = (text) => text.split(/,?[\s+]+|,$/).filter(Boolean);

export function victoryFields() {
  const [conquest, own] = [checkbox(), h("input", VERBATIM)];
  const places = count("Owning so many places, and more than any other", { min: 1 });
  const lastTurn = count("Owning the most places after this turn", { min: 1 });
  return {
    own,
    controls: [
      tick("Conquest: being the last faction or alliance left", conquest),
      places.element,
      lastTurn.element,
      field("Owning all of these places", own, "Their ids, with spaces between, such as “3,7 12,4” or “paris vienna”."),
    ],
    /** @returns {Required<T.Sent<"Victory">>} */
    read: () => ({
      conquest: conquest.checked,
      places: places.read() ?? 0,
      own: placesIn(own.value),
      lastTurn: lastTurn.read() ?? 0,
    }),
    /** @param {T.Received<"Victory">} [victory] */
    show(victory = {}) {
      [conquest.checked, own.value] = [victory.conquest ?? false, victory.own?.join(" ") ?? ""];
      places.show(victory.places);
      lastTurn.show(victory.lastTurn);
    },
  };
}

/** @param {GameUi} ui */
export function victory(ui) {
  const { game } = ui;
  const [fields, inForce, shortcut] = [victoryFields(), h("div"), h("div")];
  const entered = () => JSON.stringify(fields.read());
  let told = entered();
  live(game, () => {
    const ways = game.status.waysToWin?.map((way) => h("li", {}, way));
    fill(
      inForce,
      ways ? h("ul", {}, ways) : h("p", {}, "There is no way to win: the campaign lasts until you end it."),
    );
    if (entered() !== told) return;
    fields.show(game.status.settings?.victory);
    told = entered();
  });

  const offer = () => {
    const place = ui.selected.place ?? game.units.get(ui.selected.unit ?? "")?.at;
    if (!place) return fill(shortcut, h("small", { class: "muted" }, "Or pick a place on the map, to add it."));
    const add = () => (fields.own.value = [...new Set([...fields.read().own, place])].join(" "));
    return fill(shortcut, button(`Add ${game.placeName(place)}`, add));
  };
  ui.on("select", offer);
  offer();

  const save = async () => {
    const sent = entered();
    await game.change("CampaignService/UpdateCampaign", { settings: { victory: fields.read() } });
    told = sent;
    return h("p", { class: "good" }, "Saved.");
  };
  const about = h("p", { class: "muted" }, "Any one of these wins. They are judged after each turn.");
  const controls = [about, fields.controls, shortcut, h("div", {}, h("button", {}, "Save conditions"))];
  return untilOver(game, section("Victory", {}, inForce, form(controls, save)));
}
