/** The form that creates a campaign from a demo, a generated world or a scenario file. */

/** @import * as T from "#api" */
/** @import { Api } from "../core/api.js" */
/** @import { Outbox } from "../core/outbox.js" */

import { fill, h } from "../core/dom.js";
import { sendable } from "./files.js";
import { factionTicks, field, figure, form, menu, nameBox, tick } from "./forms.js";
import { scheduleFields } from "./settings.js";

/** @typedef {T.Received<"ListGamesResponse.Game">} BuiltIn */
/** @typedef {{label: string, controls: HTMLElement[], request: () => Promise<T.Sent<"CreateCampaignRequest">>}} Source */

const BOTS_LATER = "You can hand factions to bots as soon as it is created.";

/** @param {BuiltIn[]} games */
const gameMenu = (games) =>
  menu(games.map(({ id, name, mode }) => [id, `${name} (${mode === "MODE_SEALED" ? "sealed orders" : "live moves"})`]));

/**
 * @param {BuiltIn[]} games
 * @returns {Source}
 */
function demo(games) {
  const [game, bots] = [gameMenu(games), factionTicks("Bots play")];
  const offer = () => bots.offer((games[game.selectedIndex].demoFactions ?? []).map((id) => [id, id]));
  game.addEventListener("change", offer);
  offer();
  return {
    label: "A demo",
    controls: [field("Game", game), bots.element],
    request: async () => ({ demo: game.value, bots: bots.ticked() }),
  };
}

/**
 * @param {BuiltIn[]} games
 * @returns {Source}
 */
function generated(games) {
  const [game, width, height] = [gameMenu(games), figure(30, 1), figure(20, 1)];
  const [factions, units, seed] = [figure(4, 1), figure(24, 0), figure(Math.floor(Math.random() * 1e6), 0)];
  const sizes = [field("Width", width), field("Height", height), field("Factions", factions)];
  return {
    label: "A generated world",
    controls: [
      field("Game", game),
      h("div", { class: "row" }, sizes, field("Units in all", units), field("World seed", seed)),
      h("p", { class: "muted" }, BOTS_LATER),
    ],
    request: async () => {
      const figures = Object.entries({ width, height, factions, units, seed });
      const recipe = Object.fromEntries(figures.map(([key, box]) => [key, box.valueAsNumber]));
      return { recipe: { ruleset: game.value, ...recipe } };
    },
  };
}

/**
 * @param {Api} api
 * @returns {Source}
 */
function uploaded(api) {
  const [scenario, ruleset] = [h("input", { type: "file", required: true }), h("input", { type: "file" })];
  /** @param {HTMLInputElement} box */
  const chosen = (box) => box.files?.[0] && sendable(api, box.files[0]);
  return {
    label: "A scenario file",
    controls: [
      field("Scenario", scenario),
      field("Ruleset, if it is not built in", ruleset),
      h("p", { class: "muted" }, BOTS_LATER),
    ],
    request: async () => ({ scenario: await chosen(scenario), ruleset: await chosen(ruleset) }),
  };
}

/**
 * @param {Api} api
 * @param {Outbox} outbox
 * @param {BuiltIn[]} games
 * @param {(created: T.Received<"CreateCampaignResponse">) => Promise<void>} onCreated
 */
export function creation(api, outbox, games, onCreated) {
  const [name, turns, details] = [nameBox(), scheduleFields(), h("div", { class: "stack" })];
  const sources = [demo(games), generated(games), uploaded(api)];
  let source = sources[0];
  const choices = sources.map((one) => {
    const onchange = () => fill(details, (source = one).controls);
    return tick(one.label, h("input", { type: "radio", name: "source", checked: one === source, onchange }));
  });
  const controls = [
    field("Name, in letters, digits and hyphens", name),
    h("fieldset", { class: "row" }, h("legend", {}, "Start from"), choices),
    fill(details, source.controls),
    turns.controls,
    h("div", {}, h("button", { class: "primary" }, "Create campaign")),
  ];
  return form(controls, async () => {
    const request = { name: name.value, settings: turns.read(), ...(await source.request()) };
    const created = await outbox.send("CampaignService/CreateCampaign", request);
    name.value = "";
    await onCreated(created);
  });
}
