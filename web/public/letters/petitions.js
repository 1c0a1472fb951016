/** A faction's petitions, and the list of those that are closed, which the game master has too. */

/** @import * as T from "#api" */
/** @import { Child } from "../core/dom.js" */
/** @import { Game } from "../core/game.js" */
/** @import { GameUi } from "../page/ui.js" */

import { ask, h } from "../core/dom.js";
import { attempt } from "../core/notices.js";
import { button, field, form } from "../master/forms.js";
import { fetchWhileOpen, live, section, untilOver } from "../master/section.js";
import { petitionCard, written } from "../page/cards.js";
import { keptText } from "./writing.js";

const HINT = "For what the rules do not cover, such as burning a bridge. Only your faction and the game master see it.";

/**
 * A page of the petitions that are no longer open, the latest first, and a button for the next.
 * @param {Game} game
 * @param {number} [before]
 * @returns {Promise<HTMLElement[]>}
 */
export async function closedPetitions(game, before = 0) {
  const { petitions = [], nextBefore } = await game.api.call("PetitionService/ListPetitions", { before });
  const closed = petitions.filter(({ state }) => state !== "PETITION_STATE_OPEN").reverse();
  const grow = async () => more.replaceWith(...(await closedPetitions(game, nextBefore)));
  const more = button("Show earlier petitions", () => attempt(grow()));
  return [...closed.map((petition) => petitionCard(game, petition)), ...(nextBefore ? [more] : [])];
}

/** @param {Game} game */
export const openPetitions = async (game) =>
  (await game.api.call("PetitionService/ListPetitions", { onlyOpen: true })).petitions ?? [];

/**
 * Says how many are open, beside a section's heading.
 * @param {Game} game
 */
export function openCount(game) {
  const note = h("span", { class: "muted" });
  live(game, () => (note.textContent = game.status.openPetitions ? `${game.status.openPetitions} open` : ""));
  return note;
}

/** @param {GameUi} ui */
export function ownPetitions(ui) {
  const { game } = ui;
  const [text, content] = [keptText(ui, "petition"), h("div")];
  const send = async () => {
    const sent = text.box.value;
    const { petition } = await game.change("PetitionService/SubmitPetition", { text: sent });
    text.clear(sent);
    return h("p", { class: "good" }, `The game master has it, as ${petition.id}.`);
  };
  /** @param {T.Petition} petition */
  const withdraw = async ({ id, text }) => {
    if (await ask({ title: "Withdraw this petition?", body: written(text), yes: "Withdraw" }))
      await attempt(game.change("PetitionService/WithdrawPetition", { turn: 0, petition: id }));
  };
  /** @type {(petition: T.Petition) => Child} */
  const openCard = (petition) =>
    petitionCard(
      game,
      petition,
      game.isPlayer && button("Withdraw", () => withdraw(petition), { "data-key": petition.id }),
    );

  const controls = [field("Petition", text.box, HINT), h("div", {}, h("button", {}, "Submit petition"))];
  const writing = game.isPlayer && untilOver(game, form(controls, send));
  const part = section("Petitions", { note: openCount(game) }, writing, content);
  fetchWhileOpen(game, part, content, async () => {
    const [open, closed] = await Promise.all([openPetitions(game), closedPetitions(game)]);
    return [...open.reverse().map(openCard), ...closed];
  });
  return part;
}
