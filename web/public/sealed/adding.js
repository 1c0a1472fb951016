/** Putting an order from the map or a button into the draft, or taking one out, without spoiling the lines that are there. */

/** @import * as T from "#api" */
/** @import { Check } from "./checks.js" */
/** @import { Draft } from "./draft.js" */

import { builtBy, isRefused } from "../page/order-text.js";
import { checkOrders, tally } from "./checks.js";
import { renamed, withChange, withOrder } from "./lines.js";

const SPLIT = /^(\S+) split (\S+)(.*)$/;

/**
 * The order, and if it is a split the same under each further name. A refused line may hold the name that is offered.
 * @param {string} order
 * @param {Check} check Of the text so far.
 * @returns {Generator<string, void>}
 */
function* namings(order, { orders = [], positions = [] }) {
  const [, parent, offered, troops] = SPLIT.exec(order) ?? [];
  if (!parent) return yield order;
  const parts = orders.flatMap(({ text = "" }) => SPLIT.exec(text)?.slice(1, 3).join("-") ?? []);
  const taken = new Set([...parts, ...positions.map(({ unit }) => unit)].map((id) => id.toLowerCase()));
  for (let number = parseInt(offered, 36); ; number++) {
    const suffix = number.toString(36);
    if (!taken.has(`${parent.toLowerCase()}-${suffix}`)) yield `${parent} split ${suffix}${troops}`;
  }
}

/** The id of the unit that each line builds. @param {Check} check */
const builds = ({ orders = [] }) => new Map(orders.map((verdict) => [verdict.line, builtBy(verdict)]));

/**
 * Builds are numbered by their text, so a new one can take an earlier one's id. Gives the new id for each old one.
 * @param {Check} before
 * @param {Check} after
 * @returns {Map<string, string>}
 */
function renumbering(before, after) {
  const ids = builds(after);
  const pairs = [...builds(before)].map(([line, id]) => [id, ids.get(line)]);
  return new Map(pairs.flatMap(([was, is]) => (was && is && was !== is ? [[was, is]] : [])));
}

/**
 * A warning for each earlier line that has another outcome beside the new one.
 * @param {Check} before
 * @param {Check} after
 * @param {Map<string, string>} ids
 */
function sideEffects(before, after, ids) {
  const [was, is] = [renamed(before.text, ids).split("\n"), after.text.split("\n")];
  const verdicts = new Map(before.orders?.map((verdict) => [verdict.line, verdict]));
  return (after.orders ?? []).flatMap(({ line = 0, text, outcome, reason, endsAt, message }) => {
    const earlier = was[line - 1] === is[line - 1] && verdicts.get(line);
    const isChanged =
      earlier && (earlier.outcome !== outcome || earlier.reason !== reason || earlier.endsAt !== endsAt);
    return isChanged ? `This changes line ${line}, “${text}”: ${message}` : [];
  });
}

/**
 * The verdict on one more order, and the text with it.
 * @param {Draft} draft
 * @param {Check} before
 * @param {string} order
 * @returns {Promise<{verdict: T.Verdict, text: string}>}
 */
async function tryOut({ game }, before, order) {
  const { text, line, replaced } = withOrder(game, before.text, order);
  let after = await checkOrders(game, text);
  const ids = renumbering(before, after);
  if (ids.size > 0) after = await checkOrders(game, renamed(text, ids));

  const message = "The end of the draft is not read as orders. Take out its signature or quoted mail.";
  const verdict = after.orders?.find((one) => one.line === line) ?? {
    outcome: "OUTCOME_REFUSED",
    text: order,
    message,
  };
  const warnings = [
    ...(verdict.warnings ?? []),
    ...[...ids]
      .filter((pair) => renamed(text, new Map([pair])) !== text)
      .map(([was, is]) => `This changes the id ${was} to ${is}, in every earlier line.`),
    ...sideEffects(before, after, ids),
  ];
  const said = [verdict.message, ...replaced.map((earlier) => `It replaces “${earlier}”.`)].filter(Boolean).join(" ");
  return { verdict: isRefused(verdict) ? verdict : { ...verdict, message: said, warnings }, text: after.text };
}

/**
 * Puts an order into the text, unless it is refused, and gives its verdict.
 * @param {Draft} draft
 * @param {string} order
 * @returns {Promise<T.Verdict | undefined>}
 */
export async function add(draft, order) {
  const before = await checkOrders(draft.game, draft.text);
  for (const naming of namings(order, before)) {
    const { verdict, text } = await tryOut(draft, before, naming);
    if (verdict.reason === "ID_TAKEN" && SPLIT.test(order)) continue;
    if (isRefused(verdict)) return verdict;
    // More may have been typed meanwhile.
    if (draft.text !== before.text) return add(draft, order);
    await draft.rewrite(text);
    return verdict;
  }
}

/**
 * Takes orders out of the text. The lines of later builds keep to their units, whose ids change.
 * @param {Draft} draft
 * @param {string[]} orders In the server's words.
 * @returns {Promise<void>}
 */
export async function remove(draft, orders) {
  const before = await checkOrders(draft.game, draft.text);
  const isRemoved = tally(orders);
  const gone = new Set(before.orders?.filter(({ text = "" }) => isRemoved(text)).map(({ line }) => line));
  const blanked = before.text.split("\n").map((line, index) => (gone.has(index + 1) ? "" : line));
  const ids = renumbering(before, await checkOrders(draft.game, blanked.join("\n")));
  if (draft.text !== before.text) return remove(draft, orders);
  await draft.rewrite(renamed(withChange(before, { added: [], removed: orders }), ids));
}
