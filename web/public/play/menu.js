/** The orders on offer: a button for each kind, its variants, and a form for its amounts and its target. */

/** @import * as T from "#api" */
/** @import { Plan } from "./plan.js" */

import { fill, h } from "../core/dom.js";
import { notify } from "../core/notices.js";
import { points } from "../core/words.js";
import { capital, exampleAmount, isAimed, isMarch, keyOf, title, variant } from "./actions.js";
import { giveAction, giveAt } from "./give-order.js";
import { lossesForm } from "./losses.js";

const MOST_TARGETS = 500;

/** @param {T.Action} action */
const needsMore = (action) => isAimed(action) || Boolean(action.limits);

/**
 * @param {Plan["game"]} game
 * @param {string} word
 */
const typeOf = ({ rules }, word) => rules.troops.find((troop) => troop.word === word);

/**
 * @param {Plan} plan
 * @param {T.Action} action
 * @param {T.Received<"Action.Limit">} limit
 */
function amountField({ game, typed }, action, { word, least = 0, most = 0 }) {
  const value = typed.get(word) ?? exampleAmount(action, word);
  const field = h("input", { type: "number", min: least, max: most, value, "data-key": `amount ${word}` });
  field.addEventListener("input", () => typed.set(word, field.value));
  const { price, attack = 0, defence = 0 } = (action.example.build && typeOf(game, word)) || {};
  const figures = attack + defence > 0 ? `. Attack ${attack}, defence ${defence}` : "";
  const range = `${least} to ${most}${price ? `, at ${price} each` : ""}${figures}`;
  return h("label", { class: "amount" }, field, h("span", {}, word), h("span", { class: "muted" }, range));
}

/**
 * What the amounts of a build come to.
 * @param {Plan} plan
 */
function bill({ game, amounts, money: { saved, funds, why } }) {
  const cost = amounts.reduce((sum, [word, amount]) => sum + amount * (typeOf(game, word)?.price ?? 0), 0);
  const { treasury = "", upkeep } = game.rules.building ?? {};
  const keep = upkeep ? ` Upkeep: ${points((cost * upkeep) / 100)} a turn.` : "";
  const coming = funds === saved ? "" : `, or ${funds} ${why}`;
  const excess = cost > funds && h("span", { class: "bad" }, ` That is ${cost - funds} too much.`);
  return [`Cost: ${cost}. ${capital(treasury)}: ${saved}${coming}.${keep}`, excess];
}

/**
 * @param {Plan} plan
 * @param {T.Action} action
 */
function targetOptions({ game, reach, targets }, action) {
  const options = targets.slice(0, MOST_TARGETS).map((place) => {
    const cost = isMarch(action) && reach.get(place)?.cost && `cost ${points(reach.get(place)?.cost)}`;
    const about = [game.places.get(place)?.terrain?.join(" "), cost].filter(Boolean).join(", ");
    return h("option", { value: place }, `${game.placeName(place)}${about && ` (${about})`}`);
  });
  return [h("option", { value: "" }, options.length > 0 ? "Choose…" : "No place takes all of these"), ...options];
}

/**
 * @param {Plan} plan
 * @param {T.Action} action
 */
const targetField = (plan, action) =>
  action.anywhere
    ? h("input", { required: true, size: 12, autocomplete: "off", "data-key": "target" })
    : h("select", { required: true, "data-key": "target" }, targetOptions(plan, action));

/**
 * The id of a place that has been typed, by its id or its name.
 * @param {Plan} plan
 * @param {string} text
 */
function placeCalled({ game }, text) {
  const wanted = text.trim().toLowerCase();
  const named = [...game.places.values()].find((place) => place.territory?.name?.toLowerCase() === wanted);
  return named?.id ?? wanted.replaceAll(/\s/g, "");
}

/**
 * @param {Plan} plan
 * @param {T.Action} action
 */
function form(plan, action) {
  const target = isAimed(action) ? targetField(plan, action) : undefined;
  if (target) {
    target.value = plan.target;
    target.addEventListener("input", () => (plan.target = target.value));
    target.addEventListener("change", () => {
      const place = placeCalled(plan, target.value);
      if (plan.game.places.has(place)) plan.ui.map.reveal(place);
      plan.point(place);
    });
  }
  const give = async () => {
    if (action.limits && plan.amounts.length === 0) return notify("Enter an amount other than 0.", "error");
    if (!target) return giveAction(plan, action);
    const place = placeCalled(plan, target.value);
    if (!(await giveAt(plan, place))) plan.point(place);
  };
  const onsubmit = (/** @type {SubmitEvent} */ event) => (event.preventDefault(), plan.oneAtATime(give));
  const unlisted = (action.places?.length ?? 0) - MOST_TARGETS;
  const rank = (/** @type {{word: string}} */ limit) =>
    plan.game.rules.troops.findIndex(({ word }) => word === limit.word);
  const cost = action.example.build && h("output", {}, bill(plan));
  const oninput = (/** @type {InputEvent} */ event) => {
    if (!cost || event.target === target) return;
    fill(cost, bill(plan));
    if (target) fill(target, targetOptions(plan, action)).value = plan.targets.includes(plan.target) ? plan.target : "";
    plan.emit("amounts", undefined);
  };
  return h(
    "form",
    { class: "stack", onsubmit, oninput },
    action.limits?.toSorted((one, other) => rank(one) - rank(other)).map((limit) => amountField(plan, action, limit)),
    cost ?? (action.terms && h("p", { class: "muted" }, action.terms)),
    target && h("label", {}, "Target", target),
    unlisted > 0 && h("p", { class: "muted" }, `${unlisted} more are lit on the map.`),
    h(
      "div",
      { class: "row order-footer" },
      h("button", { class: "primary" }, "Give order"),
      h("button", { type: "button", onclick: () => plan.choose() }, "Cancel"),
    ),
  );
}

/**
 * A button that chooses an action, or gives it if there is no more to say.
 * @param {Plan} plan
 * @param {T.Action} action
 * @param {string} label
 */
function actionButton(plan, action, label) {
  const attributes = needsMore(action)
    ? { "aria-pressed": String(plan.chosen === action), onclick: () => plan.choose(action.kind, action) }
    : { onclick: () => plan.oneAtATime(() => giveAction(plan, action)) };
  // The price is the button's description, and no part of its name.
  const price = !needsMore(action) && action.terms;
  const tag = price && h("small", { class: "price", "aria-hidden": "true" }, price);
  return h("button", { "data-key": keyOf(action), "aria-description": price, ...attributes }, label, tag);
}

/**
 * @param {Plan} plan
 * @param {string} kind
 * @param {T.Action[]} actions
 */
function kindButton(plan, kind, actions) {
  const [first] = actions;
  if (actions.length === 1 && !needsMore(first) && !first.example.lose)
    return actionButton(plan, first, title(plan.game, first));
  const isOpen = plan.kind === kind;
  const onclick = () => (isOpen ? plan.choose() : plan.choose(kind, needsMore(first) ? first : undefined));
  return h("button", { "aria-pressed": String(isOpen), "data-key": kind, onclick }, `${capital(kind)}…`);
}

/**
 * The name of the variant that has no particulars.
 * @param {T.Action} action
 */
const plainLabel = (action) => (isMarch(action) ? "usual pace" : isAimed(action) ? "to a place" : "to any place");

/** @param {Plan} plan */
function choice(plan) {
  const { game, chosen, kind } = plan;
  const actions = plan.actions.filter((action) => action.kind === kind);
  if (actions[0]?.example.lose)
    return h("div", { class: "card stack" }, h("strong", {}, "Sequence of losses"), lossesForm(plan, actions));
  const label = (/** @type {T.Action} */ action) => variant(game, action) || plainLabel(action);
  const variants = actions.length > 1 && actions.map((action) => actionButton(plan, action, label(action)));
  return h(
    "div",
    { class: "card stack" },
    h("strong", {}, chosen ? title(game, chosen) : capital(kind)),
    variants && h("div", { class: "row" }, variants),
    chosen && form(plan, chosen),
  );
}

/** @param {Plan} plan */
export function menu(plan) {
  const element = h("div", { role: "group", "aria-label": "Orders on offer" });
  let [drawn, opened] = ["", ""];
  const draw = () => {
    const { actions, kind, chosen, trouble, game } = plan;
    // Most news changes none of this, and must not shut a list that is open.
    const state = JSON.stringify([
      actions,
      kind,
      chosen?.template,
      trouble,
      game.blockedReason,
      [...plan.reach.values()],
    ]);
    if (state === drawn) return;
    drawn = state;
    const offered = game.blockedReason ? [] : actions;
    const kinds = [...Map.groupBy(offered, (action) => action.kind)].map((group) => kindButton(plan, ...group));
    fill(
      element,
      game.blockedReason && h("p", { class: "card muted" }, game.blockedReason),
      trouble && h("p", { class: "bad" }, trouble, " ", h("button", { onclick: () => plan.refresh() }, "Try again")),
      kinds.length > 0 && [h("h3", {}, "Orders"), h("div", { class: "row" }, kinds)],
      kind && kinds.length > 0 && choice(plan),
    );
    if (kind && kind !== opened) element.lastElementChild?.scrollIntoView({ block: "nearest" });
    opened = kind;
  };
  plan.on("options", draw);
  return element;
}
