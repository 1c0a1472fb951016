/** Playing the last turn again with mended orders, once its difference has been seen. */

/** @import * as T from "#api" */
/** @import { GameUi } from "../page/ui.js" */

import { h } from "../core/dom.js";
import { changes } from "./changes.js";
import { checkbox, field, form, linesBox, tick } from "./forms.js";
import { paged, passedOver, titled, verdicts } from "./lists.js";
import { isOver, live, section } from "./section.js";

const UNSETTLED =
  "This is not the result: the re-run will wait for answers, and the trial has used stand-ins for them.";

/** @param {GameUi} ui */
export function rerun({ game }) {
  const [text, amend, askAgain] = [linesBox("faction ID\nORDER\nORDER"), checkbox(), checkbox()];
  const [about, run] = [h("p", { class: "muted" }), h("button", { class: "primary", value: "run" }, "Re-run")];
  /** @returns {T.Request<"CorrectionService/RerunTurn">} */
  const request = () => ({
    turn: game.status.turn,
    file: text.value.trim() ? { name: "mended orders", text: text.value } : undefined,
    amend: amend.checked,
    askAgain: askAgain.checked,
  });
  let tried = "";
  const allow = () => (run.disabled = JSON.stringify(request()) !== tried);

  /** @param {string} pressed */
  const send = async (pressed) => {
    const [asked, validateOnly] = [request(), pressed !== "run"];
    const answer = await game.change("CorrectionService/RerunTurn", { ...asked, validateOnly });
    tried = validateOnly ? JSON.stringify(asked) : "";
    allow();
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
    field("Mended orders", text),
    tick("Keep the orders of units that are not named", amend),
    tick("Ask every question again", askAgain),
    h("div", { class: "row" }, h("button", {}, "Try it first"), run),
  ];
  const part = section("Re-run", {}, about, form(controls, send, text));
  part.addEventListener("input", allow);
  amend.checked = true;
  live(game, () => {
    part.hidden = isOver(game) || (game.status.turn === 1 && !/REVIEW|WAITING|RESOLVING/.test(game.status.state));
    const which = game.status.state === "CAMPAIGN_STATE_REVIEW" ? "turn under review" : "last turn";
    about.textContent = `Plays the ${which} again, with the same dice. Put each faction's orders under its own line.`;
    allow();
  });
  return part;
}
