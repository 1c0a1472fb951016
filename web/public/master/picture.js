/** The picture under the map, the territories' places on it, and the map as a file. */

/** @import { GameUi } from "../page/ui.js" */
/** @import { Tell } from "./progress.js" */

import { ask, h } from "../core/dom.js";
import { download } from "../core/download.js";
import { sendable } from "../core/files.js";
import { counted } from "../core/words.js";
import { checkbox, field, form, tick } from "./forms.js";
import { placeTerritories } from "./placing.js";
import { megabytes } from "./progress.js";
import { live, section, untilOver } from "./section.js";

export const PICTURE_TYPES = "image/png,image/jpeg,image/webp";
const MOST_BYTES = 8 << 20;

/** @param {GameUi} ui */
export function picture(ui) {
  const { game } = ui;
  const [about, forAll] = [h("p"), checkbox()];
  const picker = h("input", { type: "file", accept: PICTURE_TYPES, required: true });
  picker.addEventListener("input", () => {
    const isLarge = (picker.files?.[0]?.size ?? 0) > MOST_BYTES;
    picker.setCustomValidity(isLarge ? "A picture may have 8 MiB at most. Scale it down, or save it as JPEG." : "");
  });
  const remove = h("button", { value: "remove", formnovalidate: true }, "Remove picture");

  /**
   * @param {string} pressed
   * @param {Tell} tell
   */
  const send = async (pressed, tell) => {
    const chosen = pressed === "remove" ? undefined : picker.files?.[0];
    const body = h("p", {}, "The server keeps no copy. The territories keep their positions.");
    if (!chosen && !(await ask({ title: "Remove the picture?", body, yes: "Remove", isRisky: true }))) return;
    const file =
      chosen &&
      (await sendable(game.api, chosen, (sent) => tell(`Sending ${megabytes(chosen.size)}`, sent, chosen.size)));
    await game.change("CampaignService/SetPicture", { file, forAll: forAll.checked });
    picker.value = "";
  };
  const controls = [
    field("Picture", picker, "PNG, JPEG or WebP, up to 8 MiB."),
    tick("Show it to the players even where fog hides the geography", forAll),
    h("div", { class: "row" }, h("button", {}, "Use this picture"), remove),
  ];
  live(game, () => {
    const { picture } = game.status;
    const who = picture?.forAll ? "Everyone sees it" : "Only you see it, since fog hides the geography";
    about.textContent = picture ? `It has ${picture.width} by ${picture.height} pixels. ${who}.` : "The map has none.";
    remove.hidden = !picture;
  });
  const parts = [about, form(controls, send), !game.rules.geometry && placing(ui)];
  return untilOver(game, section("Map picture", {}, h("div", { class: "stack" }, parts)));
}

/** @param {GameUi} ui */
function placing(ui) {
  /** @type {Map<string, number[]>} By territory. They outlast a save that fails, so that no work is lost. */
  const moved = new Map();
  const send = async () => {
    if (!ui.map.picture) return h("p", { class: "bad" }, "Give the map a picture first.");
    if (!(await placeTerritories(ui, ui.map.picture, moved)) || moved.size === 0) return;
    const lines = [...moved].map(([id, position]) => `place ${id} position ${position.join()}`);
    await ui.game.change("CorrectionService/EditWorld", { file: { name: "positions", text: lines.join("\n") } });
    moved.clear();
    return h("p", { class: "good" }, `${counted(lines.length, "position")} saved.`);
  };
  return form([h("div", {}, h("button", {}, "Place the territories"))], send);
}

/** @param {GameUi} ui */
export function savedMap({ game }) {
  const send = async () => {
    const { lines } = await game.api.call("ReportingService/RenderMap");
    const name = `${[game.status.name, game.faction, "turn", game.turn].filter(Boolean).join("-")}.svg`;
    download(name, new Blob([lines.join("\n"), "\n"], { type: "image/svg+xml" }));
  };
  const about = h("p", { class: "muted" }, "The map as you know it now, with its key, to print or to post.");
  return section("Map as a file", {}, form([about, h("div", {}, h("button", {}, "Save the map"))], send));
}
