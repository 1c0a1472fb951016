/** The tab "Forces": what is selected, and giving orders from the map. */

/** @import { GameUi } from "../page/ui.js" */

import { fill, h } from "../core/dom.js";
import { isFinished } from "../page/waiting.js";
import { drafted } from "./drafted.js";
import { factionFacts, placeFacts, reinforcements, unitFacts, unitHeading, zoneFacts } from "./facts.js";
import { giftControls } from "./gifts.js";
import { warningSwitch } from "./give-order.js";
import { menu } from "./menu.js";
import { outcome } from "./outcome.js";
import { overlay } from "./overlay.js";
import { followMap } from "./picking.js";
import { Plan } from "./plan.js";
import { pool } from "./pool.js";
import { roster } from "./roster.js";

/** @param {GameUi} ui */
export function mount(ui) {
  const { game, unitTools } = ui;
  const [plan, units, countOrders] = [new Plan(ui), roster(ui), pool(ui)];
  const back = h("button", { class: "plain good forces-back", onclick: () => ui.select({}) }, "‹ All forces");
  const [subject, ground, settings] = [h("div", { tabindex: -1, class: "forces-subject" }), h("div"), h("div")];
  const [due, draft, figures] = [h("div"), h("div"), h("div", { class: "forces-figures" })];
  const gift = h("div");
  const orders = h("div", { class: "forces-orders" }, figures, unitTools, menu(plan), draft, gift);
  const panel = ui.addTab("forces", "Forces");
  panel.append(outcome(plan), back, subject, orders, ground, units.element, due, settings);

  plan.on("options", () => {
    const [{ unit }, { place }] = [plan, ui.selected];
    const isOverview = !unit && !place;
    [back.hidden, unitTools.hidden, units.element.hidden] = [isOverview, !unit, !isOverview];
    fill(subject, unit ? unitHeading(ui, unit) : place ? placeFacts(ui, place) : factionFacts(plan));
    fill(figures, unit && unitFacts(plan, unit));
    fill(draft, unit && drafted(plan, unit));
    fill(gift, giftControls(plan));
    fill(ground, unit && [zoneFacts(plan), ...placeFacts(ui, unit.at)]);
    fill(settings, isOverview && game.isPlayer && !game.isSealed && !isFinished(game) && warningSwitch());
    fill(due, isOverview && !isFinished(game) && reinforcements(ui));
    if (isOverview) units.draw();
  });
  ui.on("select", () => {
    const hadFocus = panel.contains(document.activeElement);
    plan.reset();
    // The button that was pressed is gone, and the keyboard carries on from what it selected.
    if (hadFocus) subject.focus({ preventScroll: true });
    if (!panel.hidden) panel.parentElement?.scrollTo(0, 0);
  });
  const refresh = () => {
    if (ui.selected.unit && !plan.unit) ui.select({});
    else plan.refresh();
    countOrders();
  };
  game.on("world", refresh);
  game.on("status", refresh);
  game.on("news", refresh);
  plan.pending.on("change", refresh);
  overlay(plan);
  followMap(plan);
  refresh();
}
