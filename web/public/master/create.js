/** The forms that start a campaign: from a demo, a generated world, spreadsheets or a scenario file, or from an export. */

/** @import * as T from "#api" */
/** @import { Api } from "../core/api.js" */
/** @import { Outbox } from "../core/outbox.js" */
/** @import { Tell } from "./progress.js" */

import { fill, h } from "../core/dom.js";
import { sendable } from "../core/files.js";
import { checkbox, field, figure, form, group, menu, nameBox, tick, ticks, VERBATIM, wordsIn } from "./forms.js";
import { invitations } from "./invitation.js";
import { PICTURE_TYPES } from "./picture.js";
import { following, megabytes } from "./progress.js";
import { settingFields } from "./settings.js";
import { sheetFields } from "./sheets.js";
import { victoryFields } from "./victory.js";
import { welcome } from "./welcome.js";

/** @typedef {T.Received<"ListGamesResponse.Game">} BuiltIn */
/** @typedef {T.Sent<"CreateCampaignRequest">} Request */
/** @typedef {{api: Api, outbox: Outbox, onBegun: (card: HTMLElement) => Promise<void>}} Host */
/**
 * @typedef {object} Source
 * @property {string} label
 * @property {HTMLElement[]} controls
 * @property {() => boolean} isSealed False if that is not known.
 * @property {(tell: Tell, pressed: string) => Promise<Request | undefined>} request None while it has something to show.
 */

/** @type {[NonNullable<Request["mode"]>, string][]} */
const GOES = [
  ["MODE_UNSPECIFIED", "As its rules say"],
  ["MODE_IN_SEQUENCE", "One after another"],
  ["MODE_TOGETHER", "All at once"],
];

/** @param {BuiltIn[]} games */
function gameMenu(games) {
  const isSealed = (/** @type {BuiltIn} */ { mode }) => mode === "MODE_SEALED";
  const box = menu(games.map((game) => [game.id, `${game.name} (${isSealed(game) ? "sealed orders" : "live moves"})`]));
  const chosen = () => games[box.selectedIndex];
  return { box, chosen, isSealed: () => isSealed(chosen()) };
}

/** For a world whose factions are not known yet. */
function typedBots() {
  const box = h("input", VERBATIM);
  return { element: field("Bots play", box, "Ids, with commas between. You can also choose bots afterwards."), box };
}

/**
 * @param {Api} api
 * @param {HTMLInputElement} picker
 * @param {Tell} tell
 */
async function chosenFile(api, picker, tell) {
  const file = picker.files?.[0];
  return file && sendable(api, file, (sent) => tell(`Sending ${file.name}, ${megabytes(file.size)}`, sent, file.size));
}

/**
 * @param {BuiltIn[]} games
 * @returns {Source}
 */
function demo(games) {
  const [{ box, chosen, isSealed }, bots] = [gameMenu(games), ticks("Bots play")];
  const offer = () => bots.offer((chosen().demoFactions ?? []).map((id) => [id, id]));
  box.addEventListener("change", offer);
  offer();
  return {
    label: "A demo",
    controls: [field("Game", box), bots.element],
    isSealed,
    request: async () => ({ demo: box.value, bots: bots.ticked() }),
  };
}

/**
 * @param {BuiltIn[]} games
 * @returns {Source}
 */
function generated(games) {
  const [{ box, isSealed }, width, height, bots] = [gameMenu(games), figure(30, 1), figure(20, 1), typedBots()];
  const [factions, units, seed] = [figure(4, 1), figure(24, 0), figure(Math.floor(Math.random() * 1e6), 0)];
  const sizes = [field("Width", width), field("Height", height), field("Factions", factions)];
  return {
    label: "A generated world",
    controls: [
      field("Game", box),
      h("div", { class: "row" }, sizes, field("Units in all", units), field("World seed", seed)),
      bots.element,
    ],
    isSealed,
    request: async () => {
      const figures = Object.entries({ width, height, factions, units, seed });
      const recipe = Object.fromEntries(figures.map(([key, box]) => [key, box.valueAsNumber]));
      return { recipe: { ruleset: box.value, ...recipe }, bots: wordsIn(bots.box) };
    },
  };
}

/**
 * @param {Api} api
 * @param {BuiltIn[]} games
 * @returns {Source}
 */
function spreadsheets(api, games) {
  const { box } = gameMenu(games);
  const [sheets, bots] = [sheetFields(api, box), typedBots()];
  return {
    label: "Spreadsheets",
    controls: [sheets.element, bots.element],
    isSealed: () => false,
    request: async (tell, pressed) => {
      const request = await sheets.request(tell, pressed);
      return request && { ...request, bots: wordsIn(bots.box) };
    },
  };
}

/**
 * @param {Api} api
 * @returns {Source}
 */
function uploaded(api) {
  const [scenario, ruleset] = [h("input", { type: "file", required: true }), h("input", { type: "file" })];
  const [picture, bots] = [h("input", { type: "file", accept: PICTURE_TYPES }), typedBots()];
  return {
    label: "A scenario file",
    controls: [
      field("Scenario", scenario),
      field("Ruleset, if it is not built in", ruleset),
      field("Map picture, if it has one", picture),
      bots.element,
    ],
    isSealed: () => false,
    request: async (tell) => ({
      scenario: await chosenFile(api, scenario, tell),
      ruleset: await chosenFile(api, ruleset, tell),
      picture: await chosenFile(api, picture, tell),
      bots: wordsIn(bots.box),
    }),
  };
}

/** The scenario's victory conditions hold, unless the host sets others or the campaign is open. */
function ownVictory() {
  const [isOwn, fields] = [checkbox(), victoryFields()];
  const hint = h("small", { class: "muted" }, "Any one of these wins. With none, the campaign lasts until you end it.");
  const conditions = h("fieldset", { class: "stack", "aria-label": "Victory conditions" }, hint, fields.controls);
  const reveal = () => (conditions.hidden = conditions.disabled = !isOwn.checked);
  isOwn.addEventListener("change", reveal);
  reveal();
  return {
    controls: [tick("Set my own victory conditions", isOwn), conditions],
    read: () => (isOwn.checked ? fields.read() : undefined),
  };
}

/**
 * Has the server make a campaign, and shows its links.
 * @template {"CampaignService/CreateCampaign" | "CampaignService/ImportCampaign"} M
 * @param {Host} host
 * @param {M} method
 * @param {T.Request<M>} request
 * @param {Tell} tell
 */
async function found({ api, outbox, onBegun }, method, request, tell) {
  const invite = await invitations(api);
  tell("Working");
  const sent = outbox.send(method, request);
  await onBegun(welcome(outbox, invite, await following(sent, api, tell, outbox.requestIds.at(-1))));
}

/**
 * @param {Host} host
 * @param {BuiltIn[]} games
 */
export function creation(host, games) {
  const [name, settings, victory, goes] = [nameBox(), settingFields(), ownVictory(), menu(GOES)];
  const [details, ofGoes] = [h("div", { class: "stack" }), field("Where moves are live, sides take their goes", goes)];
  const sources = [demo(games), generated(games), spreadsheets(host.api, games), uploaded(host.api)];
  let source = sources[0];
  const choices = sources.map((one) => {
    const onchange = () => fill(details, (source = one).controls);
    return tick(one.label, h("input", { type: "radio", name: "source", checked: one === source, onchange }));
  });
  const more = h("details", {}, h("summary", {}, "More settings"), h("div", { class: "stack" }, ofGoes, settings.more));
  // A browser cannot point at a wrong figure that is folded away.
  more.addEventListener("invalid", () => (more.open = true), { capture: true });
  const controls = [
    field("Name, in letters, digits and hyphens", name),
    group("Start from", choices),
    fill(details, source.controls),
    settings.usual,
    victory.controls,
    more,
    h("div", {}, h("button", { class: "primary" }, "Create campaign")),
  ];
  const element = form(controls, async (pressed, tell) => {
    const start = await source.request(tell, pressed);
    if (!start) return;
    const request = {
      name: name.value,
      mode: source.isSealed() ? undefined : GOES[goes.selectedIndex][0],
      settings: { ...settings.changes(), victory: victory.read() },
      ...start,
    };
    await found(host, "CampaignService/CreateCampaign", request, tell);
    name.value = "";
  });
  const fit = () => (ofGoes.hidden = source.isSealed());
  element.addEventListener("change", fit);
  fit();
  return element;
}

/** @param {Host} host */
export function restoration(host) {
  const [picker, name] = [h("input", { type: "file", required: true }), nameBox()];
  name.required = false;
  const controls = [
    h(
      "p",
      { class: "muted" },
      "The export is verified first. The campaign starts paused, with new links and no webhooks.",
    ),
    field("Exported file", picker),
    field("Import it as", name, "If empty, it keeps the name that it had."),
    h("div", {}, h("button", {}, "Import")),
  ];
  return form(controls, async (_, tell) => {
    const request = { name: name.value, export: await chosenFile(host.api, picker, tell) };
    await found(host, "CampaignService/ImportCampaign", request, tell);
    name.value = picker.value = "";
  });
}
