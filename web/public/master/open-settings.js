/** The settings that let strangers join a campaign, and anyone read about it. */

/** @import * as T from "#api" */
/** @import { Setting } from "./setting-controls.js" */

import { h } from "../core/dom.js";
import { field, ticks, VERBATIM } from "./forms.js";
import { count, flag } from "./setting-controls.js";

/** @type {Record<keyof T.Sent<"Disclosure">, string>} */
const DISCLOSURES = { standings: "Standings", wars: "Wars", captures: "Captured bases", map: "The whole map" };
const IF_OPEN =
  "By default a player then loses the seat after 3 missed deadlines, and no turn is held for those who are missing. A campaign that starts open does not take its scenario's victory conditions.";

/** @returns {Setting<string>} */
function invitationCode() {
  const box = h("input", { minlength: 8, maxlength: 100, autocomplete: "off", ...VERBATIM });
  return {
    element: field("Invitation code", box, "8 characters or more. If empty, none is needed."),
    read: () => box.value.trim() || undefined,
    show: (value = "") => (box.value = value),
  };
}

/** @returns {Setting<T.Sent<"Disclosure">>} */
function disclosure() {
  const { element, ticked, offer } = ticks("Show the public, though fog may hide it from the players");
  offer(Object.entries(DISCLOSURES));
  return {
    element,
    read: () => (ticked().length > 0 ? Object.fromEntries(ticked().map((key) => [key, true])) : undefined),
    /** @param {Record<string, boolean | undefined>} value */
    show: (value = {}) => element.querySelectorAll("input").forEach((box) => (box.checked = Boolean(value[box.value]))),
  };
}

/**
 * A tick, and the settings that matter only while it is set.
 * @param {Setting<boolean>} main
 * @param {string} hint
 * @param {Record<string, {element: HTMLElement}>} others
 */
function dependent(main, hint, others) {
  const controls = Object.values(others).map(({ element }) => element);
  const rest = h("fieldset", { class: "stack dependent" }, h("small", { class: "muted" }, hint), controls);
  return { elements: [main.element, rest], fit: () => (rest.hidden = rest.disabled = !main.read()) };
}

/** `fit` shows just the controls that matter now. */
export function openSettings() {
  const [open, isPublic] = [flag("Open: strangers can join"), flag("Public: anyone can read its page and gazette")];
  const joining = {
    invitationCode: invitationCode(),
    approval: flag("I approve each newcomer"),
    confirmAddress: flag("Each newcomer must confirm a mail address (the server needs a mail account)"),
    mostFactions: count("Nobody joins while so many are playing", { min: 0, placeholder: 200 }),
    joinsPerHour: count("Most requests to join in an hour", { min: 1, max: 10_000, placeholder: 60 }),
    protection: count("Turns for which a newcomer is protected", { min: 0, max: 1000, placeholder: 10 }),
    fadeAfter: count("Turns until an abandoned or beaten faction is removed; 0 is never", { min: 0, placeholder: 5 }),
    holdLand: flag("Hold distant land back for newcomers", true),
  };
  const showing = { show: disclosure(), showAfter: count("Show that so many turns late", { min: 0, placeholder: 0 }) };
  const parts = [dependent(open, IF_OPEN, joining), dependent(isPublic, "Players can read the page too.", showing)];
  return {
    fields: { open, ...joining, public: isPublic, ...showing },
    elements: parts.flatMap(({ elements }) => elements),
    fit: () => parts.forEach(({ fit }) => fit()),
  };
}
