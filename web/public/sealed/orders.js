/** The Orders tab: the open turn's draft, its arrows, and the buttons that send it. */

/** @import { Layer } from "../map/marks.js" */
/** @import { Pending } from "../page/pending.js" */
/** @import { GameUi } from "../page/ui.js" */
/** @import { Change, Check } from "./checks.js" */

import { ask, fill, h } from "../core/dom.js";
import { backgroundRedraw } from "../core/misclicks.js";
import { notify, oneAtATime } from "../core/notices.js";
import { counted, size } from "../core/words.js";
import { pendingOf } from "../page/pending.js";
import { isFinished, isReady } from "../page/waiting.js";
import { add, remove } from "./adding.js";
import { Arrows } from "./arrows.js";
import { Draft } from "./draft.js";
import { Editor } from "./editor.js";
import { markReady, submit } from "./sending.js";
import { alerts, draftStatus, seatsOrders } from "./status.js";
import { template } from "./template.js";
import { unsentCards } from "./unsent.js";

/** @param {Change} change */
function tellOfChange({ added, removed }) {
  const counts = `${counted(added.length, "order")} added, and ${removed.length} taken out`;
  notify(`Your orders have been changed elsewhere: ${counts}. See Orders.`, "error");
}

/** How many troops the draft builds, by place. @param {Pending} pending */
function sites({ newcomers }) {
  const built = [...newcomers.values()].filter(({ origin }) => origin.startsWith("build "));
  const total = (/** @type {typeof built} */ units) => units.reduce((sum, unit) => sum + size(unit), 0);
  return new Map([...Map.groupBy(built, ({ at }) => at)].map(([place, units]) => [place, `+${total(units)}`]));
}

/** @param {GameUi} ui */
export function mountOrders(ui) {
  const { game, map } = ui;
  const [heading, state] = [h("h2"), h("p", { role: "status" })];
  const [offers, cards, troubles, seats] = [h("div"), h("div"), h("div"), h("div")];
  const [buttons, tools] = [h("div", { class: "row" }), h("div", { class: "row" })];
  const [barred, work] = [h("p", { class: "card muted" }), h("div")];
  const editor = new Editor(ui, (text) => draft.write(text));
  const [arrows, pending] = [new Arrows(ui), pendingOf(game)];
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
  const readies = [buttons, tools].map(() => h("button", { onclick: () => (isReady(game) ? unready() : ready()) }));

  function draw() {
    const [[tone, words], isBarred, { isSent }] = [draftStatus(draft), Boolean(game.blockedReason), draft];
    work.hidden = tools.hidden = isFinished(game);
    heading.textContent = work.hidden ? "No more orders" : `Orders for turn ${draft.turn}`;
    fill(barred, game.blockedReason).hidden = !isBarred;
    state.className = tone;
    const said = isReady(game) && !isBarred ? `${words} You are marked ready.` : words;
    if (state.textContent !== said) state.textContent = said;
    const unsaved = !draft.isSaved && "This browser has no room to keep the draft. Submit it before you leave.";
    fill(
      troubles,
      [draft.trouble, unsaved].filter(Boolean).map((text) => h("p", { class: "bad" }, text)),
    );
    const isEmptied = !isSent && !draft.text.trim();
    submitter.textContent = !draft.filed ? "Submit" : isEmptied ? "Withdraw orders" : "Submit changes";
    submitter.disabled = isBarred || isSent;
    discard.hidden = !draft.isEdited;
    warning.textContent = isSent ? "Orders have fallen" : draft.isInDoubt ? "Orders on their way" : "Orders not sent";
    warning.hidden = isSent && draft.fallen.length === 0;
    for (const button of readies) {
      [button.textContent, button.className] = isReady(game) ? ["Undo ready", ""] : ["Ready", "primary"];
      button.disabled = isBarred;
      button.dataset.about = String(draft.turn);
    }
    drawAlerts();
    fill(seats, seatsOrders(draft));
    editor.draw(draft);
    pending.update(work.hidden ? undefined : draft.check);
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
    next.layer = next.check && { labels: sites(pending), arrows: await arrows.of(next.check) };
    showPlan();
  }

  /** Plans would be taken for the moves of the report that is being read. */
  function showPlan() {
    map.setLayer("orders", ui.tab === "reports" || isFinished(game) ? undefined : plan.layer);
  }

  function offerUnsent() {
    fill(offers, unsentCards(draft, offerUnsent));
  }

  fill(buttons, submitter, readies[0], discard);
  fill(work, offers, state, cards, buttons, troubles, editor.element, seats, template(game));
  fill(ui.addTab("orders", "Orders"), heading, barred, work);
  ui.tools.append(fill(tools, warning, readies[1]));
  ui.giveOrder = (line, given = draft) => given.enqueue(() => add(given, line));
  pending.takeBack = (orders, given = draft) => given.enqueue(() => remove(given, orders));
  ui.on("tab", showPlan);

  game.on("turn", () => {
    if (game.turn === draft.turn) return;
    if (draft.isEdited && draft.text.trim() && !isFinished(game)) {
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
    showPlan();
  });
  addEventListener("storage", () => (draft.reload(), backgroundRedraw(offerUnsent)), { signal: ui.closed });
  offerUnsent();
  draw();
}
