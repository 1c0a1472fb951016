/** The Orders tab: the open turn's draft, its arrows, and the buttons that send it. */

/** @import { Table } from "../core/table.js" */
/** @import { Layer } from "../map/view.js" */
/** @import { Check } from "./checks.js" */
/** @import { Change } from "./draft.js" */

import { ask, fill, h } from "../core/dom.js";
import { unasked } from "../core/guard.js";
import { alone, notify } from "../core/notices.js";
import { counted } from "../core/words.js";
import { add } from "./adding.js";
import { Arrows } from "./arrows.js";
import { Draft } from "./draft.js";
import { Editor } from "./editor.js";
import { leftoverCards } from "./leftovers.js";
import { markReady, submit } from "./sending.js";
import { alarms, seatsOrders, standing } from "./standing.js";

/** @param {Change} change */
function tellOfChange({ added, removed }) {
  const counts = `${counted(added.length, "order")} added, and ${removed.length} taken out`;
  notify(`Your orders have been changed elsewhere: ${counts}. See Orders.`, "error");
}

/** @param {Table} table */
export function mountOrders(table) {
  const { game, map } = table;
  const [heading, state] = [h("h2"), h("p", { role: "status" })];
  const [offers, cards, troubles, seats] = [h("div"), h("div"), h("div"), h("div")];
  const [buttons, tools] = [h("div", { class: "row" }), h("div", { class: "row" })];
  const editor = new Editor(table, (text) => draft.write(text));
  const arrows = new Arrows(table);
  let draft = begin();
  /** @type {{check?: Check, layer?: Layer}} */
  let plan = {};
  let [alarmed, fallen] = ["", 0];

  function begin() {
    const begun = new Draft(game, table.closed);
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
    const run = alone();
    return () => run((given = draft) => given.inTurn(() => work(given)));
  };
  const showOrders = () => table.show("orders");
  const ready = onDraft((given) => markReady(given, showOrders));
  const unready = onDraft(({ turn }) => game.change("TurnService/MarkReady", { turn, undo: true }));

  async function revert() {
    const [given, body] = [draft, "The text goes back to the orders that the server has."];
    if (await ask({ title: "Discard your changes?", body, yes: "Discard" })) given.revert();
  }

  // These stay in place, since one that is replaced between press and release loses its click.
  const submitter = h("button", { onclick: onDraft(submit) });
  const discard = h("button", { onclick: revert }, "Discard changes");
  const warning = h("button", { class: "plain wary", onclick: showOrders });
  const readies = [buttons, tools].map(() => h("button", { onclick: () => (isReady() ? unready() : ready()) }));

  function draw() {
    const [[tone, words], isBarred, { isSent }] = [standing(draft), Boolean(game.hindrance), draft];
    heading.textContent = `Orders for turn ${draft.turn}`;
    state.className = tone;
    const said = isReady() ? `${words} You are marked ready.` : words;
    if (state.textContent !== said) state.textContent = said;
    const unkept = !draft.isKept && "This browser has no room to keep the draft. Submit it before you leave.";
    fill(
      troubles,
      [game.hindrance, draft.trouble, unkept].filter(Boolean).map((text) => h("p", { class: "bad" }, text)),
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
    drawAlarms();
    fill(seats, seatsOrders(draft));
    editor.draw(draft);
    if (plan.check !== draft.check) plot();
  }

  function drawAlarms() {
    const now = JSON.stringify([draft.conflict, draft.fallen, draft.isSending]);
    if (now !== alarmed) fill(cards, alarms(draft));
    const { length } = draft.fallen;
    if (length > fallen) notify(`${counted(length, "order")} of yours can no longer be played. See Orders.`, "error");
    [alarmed, fallen] = [now, length];
  }

  async function plot() {
    const next = (plan = { check: draft.check, layer: plan.layer });
    next.layer = next.check && { arrows: await arrows.of(next.check) };
    showPlan();
  }

  /** Plans would be taken for the moves of the report that is being read. */
  function showPlan() {
    map.setLayer("orders", table.tab === "reports" ? undefined : plan.layer);
  }

  function offerLeftovers() {
    fill(offers, leftoverCards(draft, offerLeftovers));
  }

  fill(buttons, submitter, readies[0], discard);
  fill(table.addTab("orders", "Orders"), heading, offers, state, cards, buttons, troubles, editor.element, seats);
  table.tools.append(fill(tools, warning, readies[1]));
  table.give = (line, given = draft) => given.inTurn(() => add(given, line));
  table.on("tab", showPlan);

  game.on("turn", () => {
    if (game.turn === draft.turn) return;
    if (draft.isEdited && draft.text.trim()) {
      const fate = draft.isInDoubt ? "while your draft was on its way" : "before your draft was sent";
      notify(`Turn ${draft.turn} ended ${fate}. It is kept under Orders.`, "error");
    }
    draft = begin();
    offerLeftovers();
    draw();
  });
  game.on("world", () => draft.turn === game.turn && draft.refresh());
  game.on("status", () => {
    if (game.online && draft.turn === game.turn) draft.refresh();
    draw();
  });
  addEventListener("storage", () => (draft.reload(), unasked(offerLeftovers)), { signal: table.closed });
  offerLeftovers();
  draw();
}
