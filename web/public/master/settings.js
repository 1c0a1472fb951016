/** How a campaign is run: its schedule, its reviews, and what happens when players are missing. */

/** @import * as T from "#api" */
/** @import { GameUi } from "../page/ui.js" */
/** @import { Setting } from "./setting-controls.js" */

import { h } from "../core/dom.js";
import { checkbox, field, form, menu, optionalFigure, tick } from "./forms.js";
import { lengthBox } from "./length.js";
import { openSettings } from "./open-settings.js";
import { live, section, untilOver } from "./section.js";
import { count, flag } from "./setting-controls.js";

/** @typedef {Required<Omit<T.Sent<"Settings">, "victory">>} Values */

/** The largest threshold for table battles, which none exceeds. */
const NEVER = 2 ** 32 - 1;
const SCHEDULES = "Such as “Saturdays 21:00, Europe/Berlin” or “every 2 days”. Leave it empty for no deadlines.";
/** @type {[Values["fallback"], string][]} */
const FALLBACKS = [
  ["FALLBACK_NONE", "Keeps its seat"],
  ["FALLBACK_BOT", "Has a bot stand in"],
  ["FALLBACK_OPEN_SEAT", "Loses its seat"],
];

/** @returns {Setting<string>} */
function schedule() {
  const box = h("input");
  const read = () => box.value.trim().replace(/^none$/i, "");
  return { element: field("Schedule", box, SCHEDULES), read, show: (value = "") => (box.value = value) };
}

/** @returns {Setting<Values["fallback"]>} */
function fallback() {
  const box = menu([["", ""], ...FALLBACKS]);
  return {
    element: field("A player who keeps missing the deadline", box),
    read: () => FALLBACKS[box.selectedIndex - 1]?.[0],
    show: (value) => (box.value = value ?? ""),
    showDefault: (isOpen) => (box.options[0].text = `By default: ${isOpen ? "loses" : "keeps"} its seat`),
  };
}

/** @returns {Setting<number>} */
function tableAbove() {
  const [box, never] = [optionalFigure({ min: 0 }), checkbox()];
  never.addEventListener("input", () => (box.disabled = never.checked));
  const label = "Where the game has table battles, a die settles those of up to so many troops";
  return {
    element: h("div", {}, field(label, box), tick("Never fight a battle on the table", never)),
    read: () => (never.checked ? NEVER : box.value === "" ? undefined : box.valueAsNumber),
    show(value) {
      box.disabled = never.checked = value === NEVER;
      box.value = never.checked ? "" : String(value ?? "");
    },
  };
}

/** @type {(label: string, blank: string) => Setting<string>} */
function length(label, blank) {
  const { element, read, show } = lengthBox(label, 0);
  return { element: h("div", {}, element, h("small", { class: "muted" }, blank)), read, show };
}

/** `holdAbove` as the proto spells it: `hold_above`. @param {string} key */
const fieldName = (key) => key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

/** @type {(one: unknown, other: unknown) => boolean} */
const isSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);

/** Every setting but the victory conditions: the `usual` controls, for when a turn ends and who is let in, and `more`. */
export function settingFields() {
  const world = openSettings();
  /** @type {{[Key in keyof Values]: Setting<Values[Key]>}} The type check fails if the API has one that is not here. */
  const fields = {
    schedule: schedule(),
    resolveWhenReady: flag("End a turn early once every player is ready"),
    review: flag("Hold each turn back for my review"),
    fallback: fallback(),
    fallbackAfter: count("After so many misses in a row", { min: 1, placeholder: 2 }, 3),
    holdAbove: count(
      "Hold the turn if more than this percentage is missing",
      { min: 0, max: 100, placeholder: 50 },
      "never",
    ),
    answerWithin: length("Time to answer a question", "If empty, until the schedule's next time. 0 is no limit."),
    reminder: length("Webhooks and mail remind before a deadline", "If empty, up to 2 hours before. 0 is never."),
    grace: length("Extra time after an outage", "If empty, up to an hour."),
    tableAbove: tableAbove(),
    putOffBattles: flag("Put off every table battle, so that no turn stops for one"),
    courier: flag("Letters go by courier, and arrive with the next report"),
    openLetters: flag("The game master can read the letters that are written from now on (players are told)"),
    ...world.fields,
  };
  /** @type {[string, Setting<unknown>][]} */
  const all = Object.entries(fields);
  const elements = all.filter(([key]) => !(key in world.fields)).map(([, { element }]) => element);
  const fit = () => {
    world.fit();
    all.forEach(([, setting]) => setting.showDefault?.(Boolean(fields.open.read())));
  };
  world.elements.forEach((element) => element.addEventListener("input", fit));
  fit();
  /** @type {Record<string, unknown>} What each control was last told. */
  const told = Object.fromEntries(all.map(([key, setting]) => [key, setting.read()]));
  const edited = () => all.filter(([key, setting]) => !isSame(setting.read(), told[key]));
  return {
    usual: [...elements.slice(0, 3), ...world.elements],
    more: [...elements.slice(3), h("small", { class: "muted" }, "A figure that is left empty has its default.")],
    /** Only what has been edited, since a schedule sets a new deadline. One that has been emptied is undefined. */
    changes: () => Object.fromEntries(edited().map(([key, setting]) => [key, setting.read()])),
    /**
     * A control that is being edited is left alone.
     * @param {Record<string, unknown>} [now]
     * @param {Record<string, unknown>} [saved] The changes that have just been made.
     */
    show(now = {}, saved = {}) {
      Object.assign(told, saved);
      for (const [key, setting] of all.filter(([key, setting]) => isSame(setting.read(), told[key]))) {
        setting.show(now[key]);
        told[key] = setting.read();
      }
      fit();
    },
  };
}

/** @param {GameUi} ui */
export function settings({ game }) {
  const fields = settingFields();
  live(game, () => fields.show(game.status.settings));
  const save = async () => {
    const changes = fields.changes();
    if (Object.keys(changes).length === 0) return h("p", { class: "muted" }, "Nothing has changed.");
    const reset = Object.keys(changes).flatMap((key) => (changes[key] === undefined ? fieldName(key) : []));
    const { status } = await game.change("CampaignService/UpdateCampaign", { settings: changes, reset });
    fields.show(status.settings, changes);
    return h("p", { class: "good" }, "Saved.");
  };
  const controls = [fields.usual, fields.more, h("div", {}, h("button", {}, "Save settings"))];
  return untilOver(game, section("Settings", {}, form(controls, save)));
}
