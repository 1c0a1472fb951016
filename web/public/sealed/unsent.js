/** Drafts whose turns have ended without them, offered for the open one. */

/** @import { Draft } from "./draft.js" */

import { ask, h } from "../core/dom.js";
import { takeDraft, unsentDrafts } from "./saved.js";

/**
 * @param {Draft} draft
 * @param {() => void} redraw
 */
export function unsentCards(draft, redraw) {
  const { game } = draft;
  return unsentDrafts(game).map(({ turn, text, sending }) => {
    const use = () => {
      draft.reload();
      draft.write([draft.text.trimEnd(), takeDraft(game, turn)].filter(Boolean).join("\n"));
      redraw();
    };
    const drop = async () => {
      const [title, body] = [`Throw away the draft of turn ${turn}?`, h("p", {}, "Nothing else has a copy of it.")];
      if (await ask({ title, body, yes: "Throw it away", isRisky: true })) takeDraft(game, turn);
      redraw();
    };
    const fate =
      sending === text
        ? "while this draft was on its way. Its report lists the orders that were played"
        : "before this draft was sent";
    return h(
      "div",
      { class: "card unsent" },
      h("p", { class: "warning" }, `Turn ${turn} ended ${fate}.`),
      h("pre", {}, text),
      h(
        "div",
        { class: "row" },
        h("button", { onclick: use }, `Use it for turn ${draft.turn}`),
        h("button", { onclick: drop }, "Throw it away"),
      ),
    );
  });
}
