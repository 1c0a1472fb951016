/** How a campaign is run: its schedule, its reviews, and what happens when players are missing. */

/** @import { GameUi } from "../page/ui.js" */

import { h } from "../core/dom.js";
import { checkbox, field, form, menu, tick } from "./forms.js";
import { live, section } from "./section.js";

const SCHEDULES = "Such as “Saturdays 21:00, Europe/Berlin” or “every 2 days”. Leave it empty for no deadlines.";
const FALLBACKS = [
  ["FALLBACK_NONE", "Keeps its seat"],
  ["FALLBACK_BOT", "Has a bot stand in"],
  ["FALLBACK_OPEN_SEAT", "Loses its seat"],
];

/** @param {HTMLInputElement | HTMLSelectElement} box */
function valueOf(box) {
  if (box instanceof HTMLSelectElement) return box.value;
  if (box.type === "number") return box.value === "" ? undefined : box.valueAsNumber;
  return box.type === "checkbox" ? box.checked : box.value.trim();
}

/**
 * @param {HTMLInputElement | HTMLSelectElement} box
 * @param {unknown} value
 */
function show(box, value) {
  if (box instanceof HTMLSelectElement) box.value = String(value ?? box.options[0].value);
  else if (box.type === "checkbox") box.checked = Boolean(value);
  else box.value = String(value ?? "");
}

/** `holdAbove` as the proto spells it: `hold_above`. @param {string} key */
const fieldName = (key) => key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

/** The settings that say when a turn ends, which a new campaign is asked for too. */
export function scheduleFields() {
  const boxes = { schedule: h("input"), resolveWhenReady: checkbox(), review: checkbox() };
  const controls = [
    h("div", {}, field("Schedule", boxes.schedule), h("small", { class: "muted" }, SCHEDULES)),
    tick("End a turn early once every player is ready", boxes.resolveWhenReady),
    tick("Hold each turn back for my review", boxes.review),
  ];
  const read = () => Object.fromEntries(Object.entries(boxes).map(([key, box]) => [key, valueOf(box)]));
  return { boxes, controls, read };
}

/** @param {GameUi} ui */
export function settings({ game }) {
  const turns = scheduleFields();
  const more = {
    fallback: menu(FALLBACKS),
    fallbackAfter: h("input", { type: "number", min: 1, placeholder: 2 }),
    holdAbove: h("input", { type: "number", min: 0, max: 100, placeholder: 50 }),
    tableAbove: h("input", { type: "number", min: 0, placeholder: "The game's" }),
  };
  const boxes = Object.entries({ ...turns.boxes, ...more });
  /** @type {Record<string, unknown>} What each box was last told. Only what differs is sent, since a schedule sets a new deadline. */
  const told = {};
  /** A box that is being edited is left alone. @param {Record<string, unknown>} [now] */
  const showAll = (now = {}) => {
    for (const [key, box] of boxes.filter(([key, box]) => !(key in told) || valueOf(box) === told[key])) {
      show(box, now[key]);
      told[key] = valueOf(box);
    }
  };
  live(game, () => showAll(game.status.settings));
  const controls = [
    turns.controls,
    field("A player who keeps missing the deadline", more.fallback),
    field("After so many misses in a row", more.fallbackAfter),
    field("Hold the turn if more than this percentage is missing", more.holdAbove),
    field("Where the game has table battles, a die settles those of up to so many troops", more.tableAbove),
    h("small", { class: "muted" }, "A figure that is left empty has its default."),
    h("div", {}, h("button", {}, "Save settings")),
  ];
  const save = async () => {
    const values = boxes.map(([key, box]) => /** @type {const} */ ([key, valueOf(box)]));
    const changed = values.filter(([key, value]) => value !== told[key]);
    if (changed.length === 0) return h("p", { class: "muted" }, "Nothing has changed.");
    const reset = changed.flatMap(([key, value]) => (value === undefined ? fieldName(key) : []));
    const { status } = await game.change("CampaignService/UpdateCampaign", {
      settings: Object.fromEntries(changed),
      reset,
    });
    Object.assign(told, Object.fromEntries(changed));
    showAll(status.settings);
    return h("p", { class: "good" }, "Saved.");
  };
  return section("Settings", {}, form(controls, save));
}
