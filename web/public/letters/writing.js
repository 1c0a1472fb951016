/** The form in which a letter is written. */

/** @import * as T from "#api" */
/** @import { GameUi } from "../page/ui.js" */

import { h } from "../core/dom.js";
import { field, form, ticks } from "../master/forms.js";
import { live, withFactions } from "../master/section.js";

/**
 * A box whose text outlasts a reload.
 * @param {GameUi} ui
 * @param {string} name What the text is kept under.
 */
export function keptText(ui, name) {
  const box = h("textarea", { rows: 4, required: true, class: "prose", dir: "auto" });
  box.value = ui.recall(name, "");
  box.addEventListener("input", () => ui.remember(name, box.value));
  /** Empties it once it has been used, unless more has been typed since. @param {string} sent */
  const clear = (sent) => box.value === sent && ui.remember(name, (box.value = ""));
  return { box, clear };
}

/**
 * @param {GameUi} ui
 * @param {number} thread The one that it is for, or 0 for a new one.
 * @param {(letter: T.Letter) => Promise<unknown>} sent
 */
export function letterForm(ui, thread, sent) {
  const { game } = ui;
  const [text, to] = [keptText(ui, `letter-${thread}`), ticks("To")];
  const [courier, button] = [h("small", { class: "muted" }), h("button", { class: "primary" }, "Send letter")];
  let [replyTo, isPrivate, areTicksEdited] = [0, true, false];
  // One that has been removed can still be answered.
  withFactions(game, (parties) => {
    const all = [...game.factions.keys()].map((id) => [id, game.factionName(id)]);
    to.offer((thread ? all : parties).filter(([id]) => id !== game.faction));
  });
  to.element.addEventListener("input", () => (areTicksEdited = true));
  // A letter goes out on the terms that were shown when it was begun.
  text.box.addEventListener("input", () => (isPrivate ||= !game.status.settings?.openLetters));
  live(game, () => {
    const { settings, ending } = game.status;
    courier.textContent = settings?.courier && !ending ? "It goes by courier, and arrives with the next report." : "";
    if (!text.box.value) isPrivate = !settings?.openLetters;
  });

  const send = async () => {
    const request = { turn: 0, to: to.ticked(), text: text.box.value, replyTo, onlyIfPrivate: isPrivate };
    if (request.to.length === 0) return h("p", { class: "bad", role: "alert" }, "Tick the factions that it is for.");
    if (isPrivate && game.status.settings?.openLetters) {
      isPrivate = false;
      const warning = "The game master can now read letters. Press Send letter again to send it all the same.";
      return h("p", { class: "bad", role: "alert" }, warning);
    }
    const { letter } = await game.change("LetterService/SendLetter", request);
    text.clear(request.text);
    await sent(letter);
    return undefined;
  };
  return {
    element: form(
      [to.element, field(thread ? "Reply" : "Letter", text.box), h("div", { class: "row" }, button, courier)],
      send,
    ),
    /** Makes it a reply to a letter, and to all the others on that one. @param {T.Letter} letter */
    answer({ id, from, to: others = [] }) {
      replyTo = id;
      // Whom it goes to must not change under the writer's hand.
      if (areTicksEdited || (text.box.value && to.ticked().length > 0)) return;
      for (const box of to.element.querySelectorAll("input")) box.checked = [from, ...others].includes(box.value);
    },
  };
}
