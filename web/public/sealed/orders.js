/** The Orders tab: the open turn's draft, its arrows, and the buttons that send it. */

/** @import { Layer } from "../map/marks.js" */
/** @import { GameUi } from "../page/ui.js" */
/** @import { Change, Check } from "./checks.js" */

import { ask, fill, h } from "../core/dom.js";
import { backgroundRedraw } from "../core/misclicks.js";
import { notify, oneAtATime } from "../core/notices.js";
import { counted } from "../core/words.js";
import { add } from "./adding.js";
import { Arrows } from "./arrows.js";
import { Draft } from "./draft.js";
import { Editor } from "./editor.js";
import { markReady, submit } from "./sending.js";
import { alerts, draftStatus, seatsOrders } from "./status.js";
import { unsentCards } from "./unsent.js";

/** @param {Change} change */
function tellOfChange({ added, removed }) {
  const counts = `${counted(added.length, "order")} added, and ${removed.length} taken out`;
  notify(`Your orders have been changed elsewhere: ${counts}. See Orders.`, "error");
}

/** @param {GameUi} ui */
export function mountOrders(ui) {
  const { game, map } = ui;
  const [heading, state] = [h("h2"), h("p", { role: "status" })];
  const [offers, cards, troubles, seats] = [h("div"), h("div"), h("div"), h("div")];
  const [buttons, tools] = [h("div", { class: "row" }), h("div", { class: "row" })];
  const editor = new Editor(ui, (text) => draft.write(text));
  const arrows = new Arrows(ui);
  let draft = begin();
  /** @type {{check?: Check, layer?: Layer}} */
  let plan = {};
  let [alerted, fallen] = ["", 0];

  function begin() {
    const begun = new Draft(game, ui.closed);
    begun.on("change", draw);
    begun.on("followed", tellOfChange);
    return begun;
  }

  /** A game master speaks for all of a faction's seats. */
  const isReady = () => {
    const people = game.status.seats?.filter(({ faction, role }) => faction === game.faction && role === "ROLE_PLAYER");
    const own = game.seat?.faction ? [game.seat] : (people ?? []);
    return own.length > 0 && own.every(({ ready }) => ready);
  };

  /**
   * A button's listener. The draft is the one that was on screen at the click, whatever happens meanwhile.
   * @param {(given: Draft) => Promise<unknown>} work
   */
  const onDraft = (work) => {
    const run = oneAtATime();
    return () => run((given = draft) => given.enqueue(() => work(given)));
  };
  const showOrders = () => ui.show("orders");
  const ready = onDraft((given) => markReady(given, showOrders));
  const unready = onDraft(({ turn }) => game.change("TurnService/MarkReady", { turn, undo: true }));

  async function revert() {
    const [given, body] = [draft, "The text goes back to the orders that the server has."];
    if (await ask({ title: "Discard your changes?", body, yes: "Discard" })) given.revert();
  }

  // These stay in place, since one that is replaced between press and release loses its click.
  const submitter = h("button", { onclick: onDraft(submit) });
  const discard = h("button", { onclick: revert }, "Discard changes");
  const warning = h("button", { class: "plain warning", onclick: showOrders });
  const readies = [buttons, tools].map(() => h("button", { onclick: () => (isReady() ? unready() : ready()) }));

  function draw() {
    const [[tone, words], isBarred, { isSent }] = [draftStatus(draft), Boolean(game.blockedReason), draft];
    heading.textContent = `Orders for turn ${draft.turn}`;
    state.className = tone;
    const said = isReady() ? `${words} You are marked ready.` : words;
    if (state.textContent !== said) state.textContent = said;
    const unsaved = !draft.isSaved && "This browser has no room to keep the draft. Submit it before you leave.";
    fill(
      troubles,
      [game.blockedReason, draft.trouble, unsaved].filter(Boolean).map((text) => h("p", { class: "bad" }, text)),
    );
    const isEmptied = !isSent && !draft.text.trim();
    submitter.textContent = !draft.filed ? "Submit" : isEmptied ? "Withdraw orders" : "Submit changes";
    submitter.disabled = isBarred || isSent;
    discard.hidden = !draft.isEdited;
    warning.textContent = isSent ? "Orders have fallen" : draft.isInDoubt ? "Orders on their way" : "Orders not sent";
    warning.hidden = isSent && draft.fallen.length === 0;
    for (const button of readies) {
      [button.textContent, button.className] = isReady() ? ["Not ready", ""] : ["Ready", "primary"];
      button.disabled = isBarred;
      button.dataset.about = String(draft.turn);
    }
    drawAlerts();
    fill(seats, seatsOrders(draft));
    editor.draw(draft);
    if (plan.check !== draft.check) plot();
  }

  function drawAlerts() {
    const now = JSON.stringify([draft.conflict, draft.fallen, draft.isSending]);
    if (now !== alerted) fill(cards, alerts(draft));
    const { length } = draft.fallen;
    if (length > fallen) notify(`${counted(length, "order")} of yours can no longer be played. See Orders.`, "error");
    [alerted, fallen] = [now, length];
  }

  async function plot() {
    const next = (plan = { check: draft.check, layer: plan.layer });
    next.layer = next.check && { arrows: await arrows.of(next.check) };
    showPlan();
  }

  /** Plans would be taken for the moves of the report that is being read. */
  function showPlan() {
    map.setLayer("orders", ui.tab === "reports" ? undefined : plan.layer);
  }

  function offerUnsent() {
    fill(offers, unsentCards(draft, offerUnsent));
  }

  fill(buttons, submitter, readies[0], discard);
  fill(ui.addTab("orders", "Orders"), heading, offers, state, cards, buttons, troubles, editor.element, seats);
  ui.tools.append(fill(tools, warning, readies[1]));
  ui.giveOrder = (line, given = draft) => given.enqueue(() => add(given, line));
  ui.on("tab", showPlan);

  game.on("turn", () => {
    if (game.turn === draft.turn) return;
    if (draft.isEdited && draft.text.trim()) {
      const fate = draft.isInDoubt ? "while your draft was on its way" : "before your draft was sent";
      notify(`Turn ${draft.turn} ended ${fate}. It is kept under Orders.`, "error");
    }
    draft = begin();
    offerUnsent();
    draw();
  });
  game.on("world", () => draft.turn === game.turn && draft.refresh());
  game.on("status", () => {
    if (game.online && draft.turn === game.turn) draft.refresh();
    draw();
  });
  addEventListener("storage", () => (draft.reload(), backgroundRedraw(offerUnsent)), { signal: ui.closed });
  offerUnsent();
  draw();
}
