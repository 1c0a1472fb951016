/** The bar at the top: the turn, whose go it is, the deadline counting down, and the button that ends one's part. */

/** @import * as T from "#api" */
/** @import { Game } from "../core/game.js" */
/** @import { GameUi } from "./ui.js" */

import { fill, h } from "../core/dom.js";
import { here, link } from "../core/links.js";
import { oneAtATime } from "../core/notices.js";
import { counted } from "../core/words.js";
import { endTurn } from "./end-turn.js";

/** @type {Partial<Record<T.State, string>>} */
const STATES = {
  CAMPAIGN_STATE_RESOLVING: "Being played",
  CAMPAIGN_STATE_WAITING: "Waiting for answers",
  CAMPAIGN_STATE_REVIEW: "Under review",
  CAMPAIGN_STATE_PAUSED: "Paused",
  CAMPAIGN_STATE_HELD: "Held for the game master",
  CAMPAIGN_STATE_ARCHIVED: "Archived",
};

/** @param {Game} game */
function state(game) {
  const { ending, go, state } = game.status;
  if (!game.online) return "Offline: trying to reconnect";
  if (ending) return `Ended: won by ${ending.winners?.map((id) => game.factionName(id)).join(" and ") ?? "nobody"}`;
  if (game.isOut) return "Defeated";
  if (go && !STATES[state]) return go === game.faction ? "Your go" : `The go of ${game.factionName(go)}`;
  return STATES[state] ?? "Open";
}

/** @param {Game} game */
function alarm(game) {
  const left = !game.status.ending && !game.isOut && game.factions.get(game.faction)?.turnsLeft;
  return left ? h("strong", { class: "chip bad" }, `No base: take one within ${counted(left, "turn")}`) : undefined;
}

/** @param {string} deadline */
function timeLeft(deadline) {
  const seconds = Math.max(0, Math.ceil((Date.parse(deadline) - Date.now()) / 1000));
  const two = (/** @type {number} */ figure) => String(Math.floor(figure)).padStart(2, "0");
  const days = seconds >= 86_400 ? `${Math.floor(seconds / 86_400)}d ` : "";
  return `${days}${two((seconds / 3600) % 24)}:${two((seconds / 60) % 60)}:${two(seconds % 60)} left`;
}

/**
 * In a sealed game readiness goes with the draft, which must be sent first.
 * @param {Game} game
 * @param {ReturnType<typeof oneAtATime>} run
 */
function endButton(game, run) {
  if (game.isSealed || !game.isPlayer) return undefined;
  const own = game.seat?.faction ? game.seat : game.status.seats?.find((seat) => seat.faction === game.faction);
  const undo = Boolean(own?.ready) && !game.blockedReason;
  const { turn } = game.status;
  const onclick = () => run(() => (undo ? game.change("TurnService/MarkReady", { turn, undo }) : endTurn(game, turn)));
  const attributes = { class: !undo && "primary", disabled: Boolean(game.blockedReason), "data-key": "end", onclick };
  return h("button", { ...attributes, "data-about": turn }, undo ? "Not done yet" : "End turn");
}

/** @param {GameUi} ui */
export function bar({ game, tools, closed }) {
  const [summary, clock, end] = [h("div", { class: "row" }), h("span", { role: "timer" }), h("div")];
  const run = oneAtATime();
  const tick = () => {
    const { deadline } = game.status;
    clock.textContent = deadline ? timeLeft(deadline) : "";
    clock.title = deadline ? `Deadline: ${new Date(deadline).toLocaleString()}` : "";
  };
  const draw = () => {
    const { ending } = game.status;
    const when = ending ? (ending.turn ? `After turn ${ending.turn}` : "The start") : `Turn ${game.status.turn}`;
    const who = game.faction ? game.factionName(game.faction) : "Game master";
    fill(
      summary,
      h("h1", {}, game.status.name),
      h("span", { class: "muted" }, who),
      here().as && h("a", { href: link({ ...here(), as: undefined }) }, "Back to game master"),
      h("strong", {}, when),
      game.seasons.length > 0 && h("span", { class: "chip good" }, `Season: ${game.seasons.join(", ")}`),
      h("span", { class: game.online ? "chip" : "chip bad", "aria-live": "polite" }, state(game)),
      alarm(game),
      game.faction && game.status.notes?.map((note) => h("span", { class: "warning" }, note)),
    );
    fill(end, endButton(game, run));
    document.title = `${game.status.name}: ${when.toLowerCase()} · Daymarch`;
    tick();
  };
  const timer = setInterval(tick, 1000);
  closed.addEventListener("abort", () => clearInterval(timer));
  game.on("status", draw);
  draw();
  const home = h("a", { href: "#", "aria-label": "All your campaigns" }, h("img", { src: "icon.svg", alt: "" }));
  const element = h("header", { class: "bar" }, home, summary, clock, tools, end);
  // Notices lie below the bar, however many rows it takes.
  new ResizeObserver(() => document.body.style.setProperty("--bar-height", `${element.offsetHeight}px`)).observe(
    element,
  );
  return element;
}
