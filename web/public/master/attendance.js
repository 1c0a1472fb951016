/** Who has sent orders for the open turn, and what they are. */

/** @import * as T from "#api" */
/** @import { GameUi } from "../page/ui.js" */

import { fill, h } from "../core/dom.js";
import { counted } from "../core/words.js";
import { verdicts } from "./lists.js";
import { fetchWhileOpen, live, section } from "./section.js";

/** @param {T.Seat} seat */
const isAwaited = (seat) => seat.role === "ROLE_PLAYER" && seat.occupant === "OCCUPANT_PERSON" && !seat.out;

/** @param {T.Seat} seat */
export const isMissing = (seat) => isAwaited(seat) && seat.attendance === "ATTENDANCE_MISSING";

/** @param {T.Seat} seat */
function chip(seat) {
  if (seat.out) return h("span", { class: "chip muted" }, "out");
  if (!isAwaited(seat))
    return h("span", { class: "chip muted" }, seat.occupant === "OCCUPANT_BOT" ? "bot" : "open seat");
  if (isMissing(seat)) return h("span", { class: "chip" }, "missing");
  if (seat.attendance === "ATTENDANCE_IN_ERROR") return h("span", { class: "chip bad" }, "in error");
  return h("span", { class: "chip good" }, seat.ready ? "ready" : "submitted");
}

/** @param {GameUi} ui */
export function attendance({ game, map }) {
  const [note, list, orders] = [h("span", { class: "muted" }), h("ul", { class: "list" }), h("div")];
  /** @param {T.Seat} seat */
  const row = (seat) => {
    const { id, faction = "", missed } = seat;
    const swatch = h("span", { class: "faction-dot" });
    swatch.style.background = map.colourOf(faction).colour;
    const name = game.factionName(faction) + (id === faction ? "" : ` (${id})`);
    const misses = missed ? h("small", { class: "bad" }, `missed ${counted(missed, "deadline")}`) : undefined;
    return h("li", { class: "row", "aria-label": id }, swatch, h("span", { class: "grow" }, name), misses, chip(seat));
  };
  live(game, () => {
    const players = game.status.seats?.filter((seat) => seat.role === "ROLE_PLAYER") ?? [];
    const awaited = players.filter(isAwaited);
    note.textContent = `${awaited.filter((seat) => !isMissing(seat)).length} of ${awaited.length} in`;
    fill(list, players.map(row));
  });
  // Collapsed at first, for a game master who would rather not know.
  const ordersSection = h("details", {}, h("summary", {}, "Their orders"), orders);
  fetchWhileOpen(game, ordersSection, orders, async () => {
    const listed = await game.api.call("TurnService/ListOrders");
    return verdicts(game, listed.orders) ?? h("p", { class: "muted" }, "None yet.");
  });
  return section("Submissions", { open: true, note }, list, ordersSection);
}
