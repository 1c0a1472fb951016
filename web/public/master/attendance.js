/** Who has sent orders for the open turn, and what they are. */

/** @import * as T from "#api" */
/** @import { Game } from "../core/game.js" */
/** @import { GameUi } from "../page/ui.js" */

import { fill, h } from "../core/dom.js";
import { counted } from "../core/words.js";
import { verdicts } from "./lists.js";
import { fetchWhileOpen, live, section, untilOver } from "./section.js";

/** @param {T.Seat} seat */
const isAwaited = (seat) => seat.role === "ROLE_PLAYER" && seat.occupant === "OCCUPANT_PERSON" && !seat.out;

/** @param {T.Seat} seat */
const hasSent = ({ attendance }) => attendance === "ATTENDANCE_IN" || attendance === "ATTENDANCE_IN_ERROR";

/** Whether its go is still to come. @type {(game: Game, seat: T.Seat) => boolean} */
export const isYetToPlay = ({ status }, seat) =>
  status.mode === "MODE_IN_SEQUENCE" && isAwaited(seat) && !seat.ready && !hasSent(seat) && seat.faction !== status.go;

/** Whether a person could have sent orders, and has not. @type {(game: Game, seat: T.Seat) => boolean} */
export const isMissing = (game, seat) => isAwaited(seat) && !hasSent(seat) && !isYetToPlay(game, seat);

/**
 * A seat's part in the open turn, and the class of its colour.
 * @param {Game} game
 * @param {T.Seat} seat
 */
function state(game, seat) {
  const hasGoes = game.status.mode === "MODE_IN_SEQUENCE";
  if (seat.out) return ["out", "muted"];
  if (!isAwaited(seat)) return [seat.occupant === "OCCUPANT_BOT" ? "bot" : "open seat", "muted"];
  if (isYetToPlay(game, seat)) return [/WAITING|REVIEW/.test(game.status.state) ? "had no go" : "yet to play", "muted"];
  if (isMissing(game, seat)) return [hasGoes && seat.ready ? "missed its go" : "missing", ""];
  if (seat.attendance === "ATTENDANCE_IN_ERROR") return ["in error", "bad"];
  if (hasGoes) return [seat.ready ? "has played" : "playing now", "good"];
  return [seat.ready ? "ready" : "submitted", "good"];
}

/** @type {(game: Game, seat: T.Seat) => HTMLElement} */
function chip(game, seat) {
  const [words, colour] = state(game, seat);
  return h("span", { class: `chip ${colour}` }, words);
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
    return h(
      "li",
      { class: "row", "aria-label": id },
      swatch,
      h("span", { class: "grow" }, name),
      misses,
      chip(game, seat),
    );
  };
  live(game, () => {
    const players = game.status.seats?.filter((seat) => seat.role === "ROLE_PLAYER") ?? [];
    const people = players.filter(isAwaited);
    note.textContent = people.length > 0 ? `${people.filter(hasSent).length} of ${people.length} in` : "";
    fill(list, players.map(row));
  });
  // Collapsed at first, for a game master who would rather not know.
  const ordersSection = h("details", {}, h("summary", {}, "Their orders"), orders);
  fetchWhileOpen(game, ordersSection, orders, async () => {
    const listed = await game.api.call("TurnService/ListOrders");
    return verdicts(game, listed.orders) ?? h("p", { class: "muted" }, "None yet.");
  });
  return untilOver(game, section("Submissions", { open: true, note }, list, ordersSection));
}
