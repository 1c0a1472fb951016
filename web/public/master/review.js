/** A turn that has been played and held back: what it did, and publishing or discarding it. */

/** @import { Game } from "../core/game.js" */
/** @import { GameUi } from "../page/ui.js" */
/** @import { Outlook } from "./outlook.js" */

import { ask, fill, h } from "../core/dom.js";
import { attempt } from "../core/notices.js";
import { counted } from "../core/words.js";
import { changes } from "./changes.js";
import { button } from "./forms.js";
import { battles, verdicts } from "./lists.js";
import { fetchWhileOpen, live, section } from "./section.js";

const DISCARDING =
  "What was played is dropped. The turn is open again, and paused, with its orders on file. " +
  "A re-run gives way to the run before it.";

/** @param {Game} game */
export async function discard(game) {
  const { turn } = game.status;
  if (!(await ask({ title: "Discard this run of the turn?", body: h("p", {}, DISCARDING), yes: "Discard" }))) return;
  await attempt(game.change("CorrectionService/DiscardTurn", { turn }));
}

/**
 * @param {GameUi} ui
 * @param {Outlook} outlook
 */
export function review(ui, outlook) {
  const [{ game }, content] = [ui, h("div")];
  const publish = () => attempt(game.change("CorrectionService/PublishTurn"));
  const buttons = [button("Publish", publish, { class: "primary" }), button("Discard", () => discard(game))];
  const part = section("Review", { open: true, urgent: true }, h("div", { class: "row" }, buttons), content);
  /** @type {Record<string, boolean>} Which lists the game master has opened, so that a refresh leaves them so. */
  const opened = { Battles: true };
  /**
   * @param {string} title
   * @param {unknown[] | undefined} items
   * @param {HTMLElement | undefined} list
   */
  const folded = (title, items, list) => {
    const ontoggle = (/** @type {ToggleEvent} */ event) => (opened[title] = event.newState === "open");
    const summary = h("summary", { "data-key": title }, `${title} (${items?.length ?? 0})`);
    return h("details", { open: opened[title], ontoggle }, summary, list);
  };
  const isDue = () => game.status.state === "CAMPAIGN_STATE_REVIEW";
  part.hidden = true;
  live(game, () => {
    buttons.forEach((control) => (control.disabled = !isDue()));
    // A review outlasts a trial of a re-run, during which the campaign is resolving.
    if (game.status.state === "CAMPAIGN_STATE_RESOLVING") return;
    // It opens for each turn, since the map is drawn from what it fetches.
    if (part.hidden) part.open = true;
    part.hidden = !isDue();
    if (isDue()) return;
    fill(content);
    outlook.review(undefined);
  });
  let requests = 0;
  fetchWhileOpen(game, part, content, async () => {
    const request = ++requests;
    if (!isDue()) return [...content.children];
    const played = await game.api.call("CorrectionService/ReviewTurn");
    if (request === requests && !part.hidden) outlook.review(played);
    return [
      h(
        "p",
        { class: "muted" },
        `Turn ${played.turn} is played. Players see ${game.isSealed ? "none of it" : "nothing of its end"} until you publish it.`,
      ),
      played.openPetitions
        ? h("p", { class: "bad" }, `You have ${counted(played.openPetitions, "petition")} to rule on.`)
        : undefined,
      folded("Orders", played.orders, verdicts(game, played.orders)),
      folded("Battles", played.battles, battles(ui, played.battles)),
      folded("Changes", played.changes, changes(game, played.changes)),
    ];
  });
  return part;
}
