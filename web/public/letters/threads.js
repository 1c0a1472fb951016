/** The list of threads, and the one that is open. */

/** @import * as T from "#api" */
/** @import { GameUi } from "../page/ui.js" */

import { fill, h } from "../core/dom.js";
import { backgroundRedraw } from "../core/misclicks.js";
import { attempt, explain } from "../core/notices.js";
import { counted } from "../core/words.js";
import { button } from "../master/forms.js";
import { live } from "../master/section.js";
import { letterCard, names } from "../page/cards.js";
import { Mailbox } from "./mailbox.js";
import { letterForm } from "./writing.js";

/** What is shown in place of a thread. */
const [LIST, NEW] = [-1, 0];

/** @param {GameUi} ui */
export function threads(ui) {
  const { game } = ui;
  const mailbox = new Mailbox(game);
  const [readers, body, writing] = [h("p", { class: "muted readers" }), h("div"), h("div")];
  // A game master who views the campaign as a faction has no seat in it.
  const [mayWrite, mayMark] = [game.seat?.role === "ROLE_PLAYER", !game.faction || Boolean(game.seat?.faction)];
  /** @type {Map<number, ReturnType<typeof letterForm>>} By thread. */
  const forms = new Map();
  let shown = LIST;

  /** @param {number} thread */
  const show = (thread) => {
    shown = thread;
    draw();
    body.querySelector("button")?.focus();
  };
  /** @param {T.Letter} letter */
  const sent = (letter) => mailbox.reload().then(() => show(letter.thread));
  const back = () => button("‹ All letters", () => show(LIST));

  /** @param {T.Letter[]} letters */
  function summary(letters) {
    const [first, last] = [letters[0], letters[letters.length - 1]];
    const others = new Set(letters.flatMap(({ from, to = [] }) => [from, ...to]).filter((id) => id !== game.faction));
    const unread = letters.filter((letter) => letter.unread).length;
    const attributes = { class: unread ? "plain thread unread" : "plain thread", "data-key": `thread ${first.thread}` };
    return h(
      "li",
      {},
      h(
        "button",
        { ...attributes, onclick: () => show(first.thread) },
        h("strong", {}, names(game, [...others])),
        h("small", { class: unread ? "unread-count" : "muted" }, unread ? `${unread} unread` : `Turn ${last.turn}`),
        h("span", { class: "excerpt", dir: "auto" }, first.text?.slice(0, 200)),
        h("small", { class: "muted" }, counted(letters.length, "letter")),
      ),
    );
  }

  const earlier = () => mailbox.hasEarlier && button("Show earlier letters", () => attempt(mailbox.showEarlier()));

  function list() {
    const all = mailbox.threads;
    const none = game.faction && mayMark ? "There are no letters yet." : "There are no letters that you can read.";
    return [
      mayWrite && button("New letter", () => show(NEW), { class: "primary" }),
      all.length === 0 && h("p", { class: "muted" }, mailbox.isLoaded ? none : "Loading…"),
      h("ul", { class: "list", "aria-label": "Threads" }, all.map(summary)),
      earlier(),
    ];
  }

  /** @param {T.Letter[]} letters */
  function thread(letters) {
    const last = letters.findLast(({ from }) => from !== game.faction);
    const keepUnread = () => (show(LIST), last && attempt(mailbox.mark([last], true)));
    return [
      h("div", { class: "row" }, back(), mayMark && last && button("Mark as unread", keepUnread)),
      letters[0]?.id !== shown && earlier(),
      ...letters.map((letter) => letterCard(game, letter)),
    ];
  }

  function draw() {
    const letters = mailbox.letters.filter((letter) => letter.thread === shown);
    fill(body, shown === LIST ? list() : shown === NEW ? back() : thread(letters));
    if (mayWrite && shown !== LIST && !forms.has(shown)) forms.set(shown, letterForm(ui, shown, sent));
    const form = forms.get(shown);
    if (letters.length > 0) form?.answer(letters[letters.length - 1]);
    if (writing.firstChild !== form?.element) fill(writing, form?.element);
    const unread = letters.filter((letter) => letter.unread);
    if (unread.length > 0 && ui.tab === "letters" && !document.hidden) attempt(mailbox.mark(unread, false));
  }

  const refresh = () => {
    if (ui.tab !== "letters" || !game.online) return;
    mailbox
      .refresh()
      .catch((error) => fill(body, h("p", { class: "bad" }, explain(error)), button("Try again", refresh)));
  };
  mailbox.on("change", () => backgroundRedraw(draw));
  ui.on("tab", () => (draw(), refresh()));
  document.addEventListener("visibilitychange", draw, { signal: ui.closed });
  live(game, () => {
    readers.textContent = game.status.mailbox?.readers ?? "";
    refresh();
  });
  draw();
  return h("div", {}, h("h2", {}, "Letters"), body, writing, readers);
}
