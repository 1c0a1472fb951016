/** Changing the world by lines of edits, which the selected unit or place can start. */

/** @import * as T from "#api" */
/** @import { GameUi } from "../page/ui.js" */

import { fill, h } from "../core/dom.js";
import { counted, unitName } from "../core/words.js";
import { button, form, group, textOrFile } from "./forms.js";
import { invitations } from "./invitation.js";
import { paged, titled, verdicts } from "./lists.js";
import { section, untilOver } from "./section.js";

const KEYS = [
  "add unit ID faction ID at PLACE troops TROOP=N",
  'unit ID [at PLACE] [aboard UNIT] [ashore] [faction ID] [troops TROOP=N] [name "NAME"] [traits A -B] [values V=N]',
  "remove unit ID",
  "place PLACES [owner ID] [unowned] [terrain WORDS] [values V=N] [value N]",
  'unit ID|place PLACE [note "TEXT"] [secret_note "TEXT"]',
  "place TERRITORY position X,Y",
  "add|remove road PLACES",
  "add|remove river A B",
  "add|remove border A B",
  'add faction ID [name "NAME"]',
  'faction ID [name "NAME"] [stance ID allied|neutral|war] [traits A -B] [values V=N]',
  'faction ID colour "#1f4e9e"',
  "remove faction ID",
];

/**
 * The starters of a unit's or a place's notes, with the text that they have now.
 * @param {string} subject
 * @param {{note?: string, secretNote?: string}} [notes]
 */
function noteStarters(subject, { note = "", secretNote = "" } = {}) {
  const quoted = (/** @type {string} */ text) => text.replaceAll('"', '""').replace(/\s+/g, " ");
  return [
    ["Note", `${subject} note "${quoted(note)}`, '"'],
    ["Secret note", `${subject} secret_note "${quoted(secretNote)}`, '"'],
  ];
}

/**
 * The buttons that start a line: each a label, and the text before and after the caret.
 * @param {GameUi} ui
 * @returns {[string, string[][]][]} By what they are about.
 */
function starters({ game, selected }) {
  const unit = game.units.get(selected.unit ?? "");
  const place = selected.place ?? unit?.at;
  /** @param {T.Unit} unit */
  const ofUnit = ({ id, troops }) => [
    ["Move", `unit ${id} at `],
    [
      "Troops",
      `unit ${id} troops ${Object.entries(troops)
        .map((count) => count.join("="))
        .join(" ")}`,
    ],
    ["Hand over", `unit ${id} faction `],
    ...noteStarters(`unit ${id}`, unit),
    ["Remove", `remove unit ${id}`],
  ];
  /** @param {string} id */
  const ofPlace = (id) => {
    const owner = game.places.get(id)?.owner ?? game.parties[0];
    const ofTerritory = [
      ["Value", `place ${id} value `],
      ["Add a border", `add border ${id} `],
      ["Remove a border", `remove border ${id} `],
    ];
    return [
      ["Owner", `place ${id} owner `],
      ["Terrain", `place ${id} terrain `],
      ...noteStarters(`place ${id}`, game.places.get(id)),
      ["Add a unit", "add unit ", ` faction ${owner} at ${id} troops ${game.rules.troops[0].word}=1`],
      ...(game.places.get(id)?.territory ? ofTerritory : []),
    ];
  };
  /** @type {[string, string[][]][]} */
  const groups = [];
  if (unit) groups.push([unitName(unit), ofUnit(unit)]);
  if (place) groups.push([`Place ${game.placeName(place)}`, ofPlace(place)]);
  return groups;
}

/** @param {GameUi} ui */
export function edit(ui) {
  const { game } = ui;
  const [source, shortcuts, links] = [textOrFile("Edits", "One edit a line"), h("div", { class: "stack" }), h("div")];
  const { text } = source;
  text.required = true;

  /** @param {string[]} starter */
  const start = ([, before, after = ""]) => {
    const head = (text.value.trim() ? `${text.value.trimEnd()}\n` : "") + before;
    text.value = head + after;
    text.focus();
    text.setSelectionRange(head.length, head.length);
  };
  const offer = () => {
    const groups = starters(ui).map(([legend, lines]) =>
      group(
        legend,
        lines.map((line) => button(line[0], () => start(line))),
      ),
    );
    const hint = h("p", { class: "muted" }, "Pick a unit or a place on the map, to start a line about it.");
    fill(shortcuts, groups.length > 0 ? groups : hint);
  };
  ui.on("select", offer);
  game.on("world", offer);
  offer();

  /** @param {string} pressed */
  const send = async (pressed) => {
    const [file, validateOnly] = [await source.read(game.api), pressed !== "apply"];
    const invite = await invitations(game.api);
    const {
      edits = [],
      seats = [],
      dropped,
    } = await game.change("CorrectionService/EditWorld", { file, validateOnly });
    if (!validateOnly) source.clear(file);
    // Kept apart from the outcome, which the next check replaces.
    for (const seat of seats.filter(({ token }) => token)) {
      const about = h("p", {}, h("strong", {}, `${seat.id} has a seat.`));
      links.append(h("div", { class: "card" }, about, invite.advice(), invite.box(game.status.name, seat)));
    }
    return [
      h("p", { class: "good" }, `${counted(edits.length, "edit")} ${validateOnly ? "would be made" : "made"}.`),
      paged(edits, (sentence) => sentence),
      titled("Orders that fall", verdicts(game, dropped)),
    ];
  };
  const buttons = [h("button", {}, "Check"), h("button", { class: "primary", value: "apply" }, "Apply")];
  const editor = form([shortcuts, source.controls, h("div", { class: "row" }, buttons)], send, text);
  const help = h(
    "details",
    {},
    h("summary", {}, "What a line can say"),
    paged(KEYS, (line) => h("code", {}, line)),
  );
  return untilOver(game, section("Edit the world", {}, editor, links, help));
}
