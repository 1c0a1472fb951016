/** The game master's list of petitions, with a form for the ruling on each that is open. */

/** @import * as T from "#api" */
/** @import { GameUi } from "../page/ui.js" */

import { fill, h } from "../core/dom.js";
import { notify } from "../core/notices.js";
import { counted } from "../core/words.js";
import { field, form, textOrFile, VERBATIM } from "../master/forms.js";
import { invitations } from "../master/invitation.js";
import { paged } from "../master/lists.js";
import { fetchWhileOpen, live, section } from "../master/section.js";
import { petitionCard } from "../page/cards.js";
import { closedPetitions, openCount, openPetitions } from "./petitions.js";
import { keptText } from "./writing.js";

/**
 * @param {GameUi} ui
 * @param {T.Petition} petition
 * @param {HTMLElement} links Gets the invitation of any faction that the edits add.
 */
function rulingForm(ui, { id: petition }, links) {
  const { game } = ui;
  const [text, source] = [keptText(ui, `ruling-${petition}`), textOrFile("Edits", "One edit a line, or none")];
  const dice = h("input", { value: "2d6", required: true, size: 8, ...VERBATIM });
  const roll = async () => void (await game.change("PetitionService/RollForPetition", { petition, dice: dice.value }));

  /** @param {string} pressed */
  const rule = async (pressed) => {
    const [file, invite, validateOnly] = [await source.read(game.api), await invitations(game.api), pressed !== "rule"];
    const request = { petition, text: text.box.value, edits: file, validateOnly };
    const { edits = [], seats = [], dropped = [] } = await game.change("PetitionService/RuleOnPetition", request);
    if (validateOnly) {
      const count = h("p", { class: "good" }, `${counted(edits.length, "edit")} would be made.`);
      return [count, paged(edits, (sentence) => sentence)];
    }
    text.clear(request.text);
    for (const seat of seats.filter(({ token }) => token)) {
      const about = h("p", {}, h("strong", {}, `${seat.id} has a seat.`));
      links.append(h("div", { class: "card" }, about, invite.advice(), invite.box(game.status.name, seat)));
    }
    const fallen = dropped.length > 0 ? ` ${counted(dropped.length, "order")} on file can no longer be played.` : "";
    notify(`You have ruled on ${petition}.${fallen}`);
    return undefined;
  };
  const edits = h(
    "details",
    {},
    h("summary", {}, "With edits"),
    h("div", { class: "stack" }, source.controls, h("div", {}, h("button", {}, "Check edits"))),
  );
  return h(
    "div",
    { class: "stack" },
    form([h("div", { class: "row last" }, field("Dice", dice), h("button", {}, "Roll"))], roll),
    form(
      [field("Ruling", text.box), edits, h("div", {}, h("button", { class: "primary", value: "rule" }, "Rule"))],
      rule,
      source.text,
    ),
  );
}

/** @param {GameUi} ui */
export function rulings(ui) {
  const { game } = ui;
  const [content, links, earlier] = [h("div"), h("div"), h("div")];
  const closed = h("details", {}, h("summary", {}, "Ruled on or withdrawn"), earlier);
  const part = section("Petitions", { note: openCount(game) }, content, links, closed);
  /** @type {Map<string, {head: HTMLElement, item: HTMLElement}>} By petition, so that what is being written outlasts a refresh. */
  const drawn = new Map();
  let known = 0;
  live(game, () => {
    const { petitions = 0, openPetitions: open = 0 } = game.status;
    part.hidden = petitions === 0;
    part.classList.toggle("urgent", open > 0);
    if (open > known) part.open = true;
    known = open;
  });
  fetchWhileOpen(game, part, content, async () => {
    const open = await openPetitions(game);
    const items = open.map((petition) => {
      const { id } = petition;
      const head = drawn.get(id)?.head ?? h("div");
      const item =
        drawn.get(id)?.item ??
        h("div", { role: "group", "aria-label": `Ruling on ${id}` }, head, rulingForm(ui, petition, links));
      drawn.set(id, { head: fill(head, petitionCard(game, petition)), item });
      return item;
    });
    return items.length > 0 ? items : h("p", { class: "muted" }, "None is open.");
  });
  fetchWhileOpen(game, closed, earlier, () => closedPetitions(game));
  return part;
}
