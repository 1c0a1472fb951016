/** Spreadsheets: starting a campaign from them, and writing a running one out. */

/** @import * as T from "#api" */
/** @import { Api } from "../core/api.js" */
/** @import { GameUi } from "../page/ui.js" */
/** @import { Tell } from "./progress.js" */

import { fill, h } from "../core/dom.js";
import { download } from "../core/download.js";
import { failure } from "../core/errors.js";
import { decode, sendable } from "../core/files.js";
import { checkbox, field, form, optionalFigure, tick } from "./forms.js";
import { defects, titled } from "./lists.js";
import { section } from "./section.js";

const WRITING =
  "The position as it is published, to keep or to change and start again from. It shows every force and secret note.";

/** @param {File} file */
const isPicture = (file) => file.type.startsWith("image/");

/**
 * The controls that turn sheets into a scenario. What was passed over is shown before a campaign is made of it.
 * @param {Api} api
 * @param {HTMLSelectElement} game
 */
export function sheetFields(api, game) {
  const [picker, ruleset] = [
    h("input", { type: "file", multiple: true, required: true }),
    h("input", { type: "file" }),
  ];
  const [turn, known] = [optionalFigure({ min: 1, max: 1_000_000, placeholder: 1 }), checkbox()];
  const remarks = h("div", { role: "status" });
  /** @type {string | undefined} That of the sheets as they are chosen now, once they have been read. */
  let scenario;
  const forget = () => ((scenario = undefined), fill(remarks));
  const element = h(
    "div",
    { class: "stack", onchange: forget },
    field("Sheets and picture", picker, "CSV files or a workbook of territories, forces and factions, and your map."),
    field("Game", game),
    field("Or a ruleset of your own", ruleset),
    h("div", { class: "row last" }, field("First turn", turn), tick("Everyone knows the geography", known)),
    h("div", {}, h("button", { value: "read", formnovalidate: true }, "Read the sheets")),
    remarks,
  );
  const chosen = () => [...(picker.files ?? [])];
  /** @param {File | undefined} file */
  const sent = (file) => file && sendable(api, file);

  /**
   * Gives whether there is anything to remark on.
   * @param {Tell} tell
   */
  async function read(tell) {
    const [pictures, sheets] = [chosen().filter(isPicture), chosen().filter((file) => !isPicture(file))];
    if (sheets.length === 0) throw failure("UNREADABLE", "Choose the sheets.");
    if (pictures.length > 1) throw failure("UNREADABLE", "A map has one picture. Choose only that.");
    tell("Reading the sheets");
    forget();
    const own = await sent(ruleset.files?.[0]);
    const { lines = [], warnings = [] } = await api.call("CampaignService/ConvertSheets", {
      sheets: await Promise.all(sheets.map((file) => sendable(api, file))),
      ...(own ? { ruleset: own } : { game: game.value }),
      firstTurn: turn.valueAsNumber || undefined,
      known: known.checked,
      picture: pictures[0]?.name,
    });
    const text = (scenario = lines.join("\n") + "\n");
    const save = h(
      "button",
      { type: "button", onclick: () => download("scenario.toml", new Blob([text])) },
      "Save the scenario",
    );
    fill(
      remarks,
      titled("Passed over, guessed or added", defects(warnings)),
      h("p", { class: "good" }, "The sheets make a scenario. Create the campaign when you are content with it."),
      save,
    );
    return warnings.length > 0;
  }

  return {
    element,
    /**
     * Nothing if there is only something to read, for now.
     * @param {Tell} tell
     * @param {string} pressed
     * @returns {Promise<T.Sent<"CreateCampaignRequest"> | undefined>}
     */
    async request(tell, pressed) {
      if (pressed === "read") return void (await read(tell));
      if (scenario === undefined && (await read(tell))) return undefined;
      return {
        scenario: { name: "the sheets' scenario", text: scenario },
        ruleset: await sent(ruleset.files?.[0]),
        picture: await sent(chosen().find(isPicture)),
      };
    },
  };
}

/** @param {GameUi} ui */
export function writingOut({ game }) {
  const buttons = h(
    "div",
    { class: "row" },
    h("button", { value: "workbook" }, "Download a workbook"),
    h("button", { value: "scenario" }, "Download a scenario"),
  );
  const element = form([h("p", { class: "muted" }, WRITING), buttons], async (pressed) => {
    const format = pressed === "workbook" ? "POSITION_FORMAT_WORKBOOK" : "POSITION_FORMAT_SCENARIO";
    const { parts = [], notes = [] } = await game.api.call("ReportingService/GetPosition", { format });
    const names = [...new Set(parts.map(({ name = "" }) => name))];
    for (const name of names) {
      download(name, new Blob(parts.filter((part) => part.name === name).map(({ data = "" }) => decode(data))));
    }
    const remarks = notes.map((note) => h("p", { class: "muted" }, note));
    return [h("p", { class: "good" }, `Saved ${names.join(", ")}.`), ...remarks];
  });
  return section("Write out", {}, element);
}
