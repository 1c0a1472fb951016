/** The open turn's news as it comes, and the game master's messages. */

/** @import * as T from "#api" */
/** @import { Game } from "../core/game.js" */
/** @import { GameUi } from "../page/ui.js" */

import { fill, h } from "../core/dom.js";
import { notify } from "../core/notices.js";
import { petitionCard } from "../page/cards.js";
import { digest } from "./digest.js";
import { Why } from "./why.js";

/**
 * @param {Game} game
 * @param {T.Received<"ReportMessage">[]} messages
 */
export const messageCards = (game, messages) =>
  messages.map(({ turn = 0, text, petition }) =>
    petition
      ? petitionCard(game, petition)
      : h("div", { class: "card message" }, h("div", { class: "muted" }, `From the game master, turn ${turn}`), text),
  );

/** @param {GameUi} ui */
export function messages({ game }) {
  const element = h("div");
  let known = new Set(game.messages.map((message) => JSON.stringify(message)));
  game.on("status", () => {
    const now = new Set(game.messages.map((message) => JSON.stringify(message)));
    const isNews = [...now].some((message) => !known.has(message));
    if (isNews && game.faction) notify("The game master has written to you: see Reports.");
    if (isNews || now.size !== known.size) fill(element, messageCards(game, game.messages));
    known = now;
  });
  return fill(element, messageCards(game, game.messages));
}

/** @param {GameUi} ui */
export function news(ui) {
  const { game } = ui;
  const [heading, list] = [h("h2"), h("ul", { class: "list news", "aria-label": "News" })];
  const element = h("div", {}, heading, list);
  const why = new Why(ui);
  /** Verdicts bear no turn, so the open turn's items are those after the last report's. */
  let after = 0;
  let listed = 0;

  const append = () => {
    const items = game.items.filter(({ number }) => Number(number) > after);
    const events = items.flatMap(({ event }) => event ?? []);
    // The latest come first. Entries are only added, so that an open one stays open.
    const fresh = items.slice(listed);
    const told = digest(fresh.flatMap(({ event }) => event ?? []));
    for (const { event, order } of fresh) {
      const entry = event && told.get(event);
      if (entry) list.prepend(why.event(entry, events));
      if (order) list.prepend(why.verdict(order));
    }
    listed = items.length;
    heading.textContent = `Turn ${game.turn} so far`;
    element.hidden = list.childElementCount === 0;
  };
  /** @param {number} number */
  const startAfter = (number) => {
    [after, listed] = [number, 0];
    fill(list);
    append();
  };
  game.on("news", append);
  append();
  return { element, startAfter };
}
