/** Playing the last turn again with mended orders, once its difference has been seen. */

/** @import * as T from "#api" */
/** @import { GameUi } from "../page/ui.js" */
/** @import { Outlook } from "./outlook.js" */
/** @import { Tell } from "./progress.js" */

import { h } from "../core/dom.js";
import { isOver } from "../page/waiting.js";
import { changes } from "./changes.js";
import { checkbox, form, textOrFile, tick } from "./forms.js";
import { paged, passedOver, titled, verdicts } from "./lists.js";
import { following } from "./progress.js";
import { live, section } from "./section.js";

const UNSETTLED =
  "This is not the result: the re-run will wait for answers, and the trial has used stand-ins for them.";

/**
 * @param {GameUi} ui
 * @param {Outlook} outlook
 */
export function rerun({ game }, outlook) {
  const [source, amend, askAgain] = [textOrFile("Mended orders", "faction ID\nORDER\nORDER"), checkbox(), checkbox()];
  const [about, run] = [h("p", { class: "muted" }), h("button", { class: "primary", value: "run" }, "Re-run")];
  let [edits, tried, settled] = [0, "", game.status];
  /** What a trial holds for: the form as it is, and this run of this turn. */
  const subject = () => [edits, settled.turn, settled.state === "CAMPAIGN_STATE_REVIEW", settled.hash].join();
  const dropStaleTrial = () => {
    run.disabled = subject() !== tried;
    if (run.disabled) outlook.trial(undefined);
  };

  /**
   * @param {string} pressed
   * @param {Tell} tell
   */
  const send = async (pressed, tell) => {
    const [asked, validateOnly] = [subject(), pressed !== "run"];
    const options = { turn: game.status.turn, amend: amend.checked, askAgain: askAgain.checked, validateOnly };
    const played = game.change("CorrectionService/RerunTurn", { ...options, file: await source.read(game.api) });
    const answer = await following(played, game.api, tell);
    tried = validateOnly ? asked : "";
    if (validateOnly) outlook.trial(answer);
    dropStaleTrial();
    const isWaiting = !validateOnly && answer.state === "CAMPAIGN_STATE_WAITING";
    const done = `Turn ${answer.turn} has been played again${isWaiting ? ", and is waiting for answers" : ""}.`;
    const { defaulted } = answer;
    const standIn = (/** @type {T.Question} */ { text, choices = [] }) => [
      text.split(/(?<=\.) /)[0],
      h("div", { class: "muted" }, `The trial took “${game.placeName(choices[0])}”.`),
    ];
    const difference = changes(game, answer.changes) ?? h("p", {}, "The world comes out the same.");
    return [
      h("p", { class: "good" }, validateOnly ? `Turn ${answer.turn} was only tried: nothing has changed yet.` : done),
      titled("Mended orders", verdicts(game, answer.orders)),
      titled("Passed over: these are not read as orders", passedOver(answer.passedOver)),
      defaulted && h("p", { class: "bad" }, UNSETTLED),
      titled("Questions that the re-run will ask", paged(defaulted, standIn)),
      !isWaiting && titled(defaulted ? "Difference, if those get their defaults" : "Difference", difference),
      titled("Orders for the next turn that fall", verdicts(game, answer.dropped)),
    ];
  };
  const controls = [
    ...source.controls,
    tick("Keep the orders of units that are not named", amend),
    tick("Ask every question again", askAgain),
    h("div", { class: "row" }, h("button", {}, "Try it first"), run),
  ];
  const part = section("Re-run", {}, about, form(controls, send, source.text));
  part.addEventListener("input", () => (edits++, dropStaleTrial()));
  amend.checked = run.disabled = true;
  live(game, () => {
    part.hidden =
      isOver(game) ||
      (game.status.turn === game.status.firstTurn && !/REVIEW|WAITING|RESOLVING/.test(game.status.state));
    const which = game.status.state === "CAMPAIGN_STATE_REVIEW" ? "turn under review" : "last turn";
    about.textContent = `Plays the ${which} again, with the same dice. Put each faction's orders under its own line.`;
    // The campaign is resolving during a trial too, and is then as it was.
    if (game.status.state !== "CAMPAIGN_STATE_RESOLVING") settled = game.status;
    dropStaleTrial();
  });
  return part;
}
