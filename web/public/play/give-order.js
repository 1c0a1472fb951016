/** Giving an order: the warning before it, the choices where a click is not enough, and its verdict. */

/** @import * as T from "#api" */
/** @import { Plan } from "./plan.js" */
/** @import { Offer, Preview } from "./intent.js" */

import { ask, h } from "../core/dom.js";
import { attempt, notify } from "../core/notices.js";
import { plain, unitName } from "../core/words.js";
import { foresee, prospects, seesEnemy } from "../page/odds.js";
import { capital, lineOf, title } from "./actions.js";
import { AttackDialog } from "./attack-dialog.js";
import { cite, marchLine } from "./intent.js";
import { previewAt } from "./preview.js";

const WARNED = "daymarch.warned";
const FINAL = "Live moves are final: an order is played at once, and cannot be undone.";

/** @param {Preview} preview */
const noted = ({ notes }) => notes.map((note) => note && h("p", {}, note));

/** @param {Plan} plan */
const finality = ({ game }) => !game.isSealed && h("p", { class: "bad" }, FINAL);

/** The way to have the warning back, after "Do not ask again". */
export function warningSwitch() {
  const onchange = () => (box.checked ? localStorage.removeItem(WARNED) : localStorage.setItem(WARNED, "yes"));
  const box = h("input", { type: "checkbox", checked: !localStorage.getItem(WARNED), onchange });
  return h("label", { class: "muted" }, box, "Ask before each live order");
}

/**
 * A live order is asked about until the player has had enough of that. One that ends in a battle always is.
 * @param {Plan} plan
 * @param {Preview} preview
 */
async function confirm(plan, preview) {
  if (preview.battles?.length)
    return ask({ title: preview.headline, body: [...noted(preview), finality(plan)], yes: "Give the order" });
  if (plan.game.isSealed || localStorage.getItem(WARNED)) return true;
  const enough = h("input", { type: "checkbox" });
  const body = [...noted(preview), finality(plan), h("label", {}, enough, "Do not ask again")];
  const agreed = await ask({ title: preview.headline, body, yes: "Give the order" });
  if (agreed && enough.checked) localStorage.setItem(WARNED, "yes");
  return agreed;
}

/**
 * Says whether the order was taken.
 * @param {Plan} plan
 * @param {string} line
 */
async function send(plan, line) {
  const { game, ui } = plan;
  const verdict = await attempt(ui.giveOrder(line));
  const isRefused = verdict?.outcome === "OUTCOME_REFUSED";
  if (verdict) {
    const fate = game.isSealed && !isRefused ? "In your draft" : capital(plain(verdict.outcome, "OUTCOME"));
    const outcome = `${fate}: ${verdict.text ?? line}.`;
    const words = [outcome, verdict.message, verdict.reason && cite(game, verdict.rule), ...(verdict.warnings ?? [])];
    notify(words.filter(Boolean).join(" "), isRefused || verdict.warnings?.length ? "error" : "news");
  }
  // After a failure the choice and its amounts stay, to be mended.
  if (verdict && !isRefused) plan.choose();
  else plan.refresh();
  return Boolean(verdict) && !isRefused;
}

/**
 * Gives orders one after another, for as long as they are taken.
 * @param {Plan} plan
 * @param {Omit<Offer, "label">} offer
 */
async function sendAll(plan, { lines, replaced = [] }) {
  if (replaced.length > 0) await plan.pending.takeBack(replaced);
  for (const line of lines) if (!(await send(plan, line))) break;
}

/**
 * @param {Plan} plan
 * @param {string} headline
 * @param {string} line
 * @param {Pick<Preview, "notes" | "battles">} [outlook]
 */
export async function giveLine(plan, headline, line, { notes, battles } = { notes: [] }) {
  if (await confirm(plan, { headline, notes: [`Order: ${line}`, ...notes], battles })) await send(plan, line);
}

/**
 * Gives an action that needs no place.
 * @param {Plan} plan
 * @param {T.Action} action
 */
export async function giveAction(plan, action) {
  const [{ game, mover }, line] = [plan, lineOf(action, "", plan.amounts)];
  // Taking a status can start a battle with the enemies that are there already.
  const { battles = [] } =
    action.example.set && mover && seesEnemy(game, mover, mover.at) ? await foresee(game, line) : {};
  const notes = [action.terms, ...prospects(game, battles)];
  await giveLine(plan, title(game, action), line, { notes, battles });
}

/**
 * Asks what was meant by a click beyond the unit's reach, on a shore, or on another of the player's units.
 * @param {Plan} plan
 * @param {Preview} preview
 * @param {[string, () => unknown][]} choices The likeliest first.
 */
async function offer(plan, preview, [[yes, main], ...others]) {
  /** @type {(() => unknown) | undefined} */
  let picked;
  // Every button closes the dialog, and the one that has the focus gives nothing.
  const buttons = others.map(([label, act]) => h("button", { onclick: () => (picked = act) }, label));
  const body = [...noted(preview), finality(plan)];
  await ((await ask({ title: preview.headline, body, yes, isRisky: true, others: buttons })) ? main : picked)?.();
}

/**
 * Gives the order that a place stands for, and says whether there was one.
 * @param {Plan} plan
 * @param {string} place
 * @param {string} [friend] Another unit there, which the player may have meant to select.
 */
export async function giveAt(plan, place, friend) {
  const [{ ui, amounts, mover }, action] = [plan, plan.actionAt(place)];
  const stands = Boolean(plan.chosen?.example.standingMove);
  const preview = await previewAt(plan, place);
  if (plan.mover?.id !== mover?.id) return true;
  if (!preview || (preview.barred && !preview.mayStand)) return false;

  const { goal = place, offers = [] } = preview;
  const [move, standing] = [marchLine(plan, goal), marchLine(plan, goal, "standing move")];
  /** @type {[string, () => unknown][]} */
  const choices = offers.map((one) => [one.label, () => sendAll(plan, one)]);
  const other = plan.pending.unit(friend);
  if (!action && !stands && (preview.mayStand || other || offers.length > 0)) {
    if (!preview.barred && !preview.isOffersOnly)
      choices.unshift([preview.mayStand ? "Move as far as it goes" : "Move here", () => send(plan, move)]);
    if (preview.mayStand) choices.push(["Standing move: go on in later turns", () => send(plan, standing)]);
    if (other) choices.push([`Select ${unitName(other)}`, () => ui.select({ unit: other.id, place })]);
    await offer(plan, preview, choices);
  } else if (action && preview.fighter) {
    const dialog = new AttackDialog(ui, preview.fighter, place, lineOf(action, place));
    const lines = await dialog.ask(preview.headline, [action.terms && h("p", {}, action.terms), finality(plan)]);
    await sendAll(plan, { lines });
  } else if (await confirm(plan, preview)) {
    await send(plan, action ? lineOf(action, place, amounts) : stands ? standing : move);
  }
  return true;
}
