/** The Orders tab: the open turn's draft, its arrows, and sending it. */

/** @import { Table } from "../core/table.js" */
/** @import { Layer } from "../map/view.js" */
/** @import { Check } from "./draft.js" */

import { ask, fill, h } from "../core/dom.js";
import { attempt, notify } from "../core/notices.js";
import { counted } from "../core/words.js";
import { Arrows } from "./arrows.js";
import { Draft, isRefused } from "./draft.js";
import { Editor } from "./editor.js";
import { dropDraft, leftovers } from "./shelf.js";

/** Whether the server has what is on screen: a tone, and the words. @param {Draft} draft */
function standing({ isSending, isKnown, isSent, isChecked, filed, check }) {
  const onFile = counted(filed.split("\n").length - 1, "order");
  const refused = isChecked ? (check?.orders?.filter(isRefused).length ?? 0) : 0;
  if (isSending) return ["muted", "Sending…"];
  if (!isKnown) return ["muted", "Asking the server what it has…"];
  if (!isSent)
    return ["wary", `Not sent. The server has ${filed ? `an earlier version, with ${onFile}` : "no orders"}.`];
  if (refused > 0) return ["bad", `Sent, but ${counted(refused, "line")} refused. The server has ${onFile}.`];
  return filed ? ["good", `Sent. The server has what you see: ${onFile}.`] : ["muted", "The server has no orders yet."];
}

/** @param {Table} table */
export function mountOrders(table) {
  const { game, map } = table;
  const [heading, state] = [h("h2"), h("p", { role: "status" })];
  const [offers, troubles, buttons, tools] = [
    h("div"),
    h("div"),
    h("div", { class: "row" }),
    h("div", { class: "row" }),
  ];
  const editor = new Editor(table, (text) => draft.write(text));
  const arrows = new Arrows(table);
  let draft = new Draft(game, draw);
  /** @type {{check?: Check, layer?: Layer}} */
  let plan = {};

  const isReady = () => {
    const seat = game.seat?.faction ? game.seat : game.status.seats?.find(({ id }) => id === game.faction);
    return Boolean(seat?.ready);
  };

  /** The turn is the one whose orders were on screen at the click, whatever happens meanwhile. */
  async function markReady() {
    const [given, undo] = [draft, isReady()];
    const refused = undo || given.isSent ? [] : (await given.submit()).filter(isRefused);
    if (refused.length > 0) {
      table.show("orders");
      const body = refused.map(({ line, message }) => h("p", {}, `Line ${line}: ${message}`));
      const title = `${counted(refused.length, "line")} refused`;
      if (!(await ask({ title, body, yes: "Ready anyway", no: "Mend the orders" }))) return;
    }
    await game.api.change("TurnService/MarkReady", { turn: given.turn, undo });
  }

  async function revert() {
    const [given, body] = [draft, "The text goes back to the orders that the server has."];
    if (await ask({ title: "Discard your changes?", body, yes: "Discard" })) given.revert();
  }

  // These stay in place, since one that is replaced between press and release loses its click.
  const submit = h("button", { onclick: () => draft.isSending || attempt(draft.submit()) });
  const discard = h("button", { onclick: revert }, "Discard changes");
  const unsent = h("button", { class: "plain wary", onclick: () => table.show("orders") }, "Orders not sent");
  const readies = [buttons, tools].map(() => h("button", { onclick: () => attempt(markReady()) }));

  function draw() {
    const [[tone, words], isBarred] = [standing(draft), Boolean(game.hindrance)];
    heading.textContent = `Orders for turn ${draft.turn}`;
    state.className = tone;
    const said = isReady() ? `${words} You are marked ready.` : words;
    if (state.textContent !== said) state.textContent = said;
    const unkept = !draft.isKept && "This browser has no room to keep the draft. Submit it before you leave.";
    fill(
      troubles,
      [game.hindrance, draft.trouble, unkept].filter(Boolean).map((text) => h("p", { class: "bad" }, text)),
    );
    submit.textContent = draft.filed ? "Submit changes" : "Submit";
    submit.disabled = isBarred || draft.isSent;
    discard.hidden = unsent.hidden = draft.isSent;
    for (const ready of readies) {
      [ready.textContent, ready.className] = isReady() ? ["Not ready", ""] : ["Ready", "primary"];
      ready.disabled = isBarred;
    }
    editor.draw(draft);
    if (plan.check !== draft.check) plot();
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
    const cards = leftovers(game).map(({ turn, text }) => {
      const drop = () => (dropDraft(game, turn), offerLeftovers());
      const use = () => (draft.write([draft.text.trimEnd(), text].filter(Boolean).join("\n")), drop());
      return h(
        "div",
        { class: "card leftover" },
        h("p", { class: "wary" }, `Turn ${turn} ended before this draft was sent.`),
        h("pre", {}, text),
        h(
          "div",
          { class: "row" },
          h("button", { onclick: use }, `Use it for turn ${draft.turn}`),
          h("button", { onclick: drop }, "Throw it away"),
        ),
      );
    });
    fill(offers, cards);
  }

  fill(buttons, submit, readies[0], discard);
  fill(table.addTab("orders", "Orders"), heading, offers, state, buttons, troubles, editor.element);
  table.tools.append(fill(tools, unsent, readies[1]));
  table.give = (line) => draft.add(line);
  table.on("tab", showPlan);

  game.on("turn", () => {
    if (game.turn === draft.turn) return;
    if (!draft.isSent && draft.text.trim()) {
      notify(`Turn ${draft.turn} ended before your draft was sent. It is kept under Orders.`, "error");
    }
    draft = new Draft(game, draw);
    offerLeftovers();
    draw();
  });
  game.on("world", () => draft.turn === game.turn && draft.recheck());
  game.on("status", () => {
    if (game.online && draft.turn === game.turn) draft.refresh();
    draw();
  });
  addEventListener("storage", () => draft.reload(), { signal: table.closed });
  offerLeftovers();
  draw();
}
