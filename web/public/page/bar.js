/** The bar at the top: the turn, what it waits for, the deadline counting down, and the button that ends one's part. */

/** @import { Game } from "../core/game.js" */
/** @import { GameUi } from "./ui.js" */

import { fill, h } from "../core/dom.js";
import { here, link } from "../core/links.js";
import { oneAtATime } from "../core/notices.js";
import { counted } from "../core/words.js";
import { endTurn } from "./end-turn.js";
import { explainWaiting, isFinished, isReady, standing } from "./waiting.js";

/** @param {Game} game */
function stateButton(game) {
  const { state, waits, isYours } = standing(game);
  const attributes = { class: `turn-state${isYours ? " yours" : ""}`, "aria-haspopup": "dialog", "data-key": "state" };
  const words = [h("strong", { class: !game.online && "bad" }, state), waits && ` · ${waits}`];
  return h("button", { ...attributes, onclick: () => explainWaiting(game) }, h("span", {}, words));
}

/** @param {Game} game */
function alarm(game) {
  const left = !isFinished(game) && game.factions.get(game.faction)?.turnsLeft;
  return left ? h("strong", { class: "chip bad" }, `No base: take one within ${counted(left, "turn")}`) : undefined;
}

/** @param {string} deadline */
function timeLeft(deadline) {
  const seconds = Math.max(0, Math.ceil((Date.parse(deadline) - Date.now()) / 1000));
  if (seconds === 0) return "Time is up";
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
  if (game.isSealed || !game.isPlayer || isFinished(game)) return undefined;
  const undo = isReady(game) && !game.blockedReason;
  const { turn } = game.status;
  const onclick = () => run(() => (undo ? game.change("TurnService/MarkReady", { turn, undo }) : endTurn(game, turn)));
  const attributes = { class: !undo && "primary", disabled: Boolean(game.blockedReason), "data-key": "end", onclick };
  return h("button", { ...attributes, "data-about": turn }, undo ? "Not done yet" : "End turn");
}

/** @param {GameUi} ui */
export function bar({ game, tools, closed }) {
  const [summary, remarks] = [h("div", { class: "turn" }), h("div", { class: "turn-remarks" })];
  const [clock, end] = [h("span", { role: "timer" }), h("div")];
  const spoken = h("span", { class: "turn-spoken", "aria-live": "polite" });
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
    const heading = [h("h1", {}, game.status.name), h("span", { class: "muted" }, who), h("strong", {}, when), clock];
    fill(summary, h("div", { class: "turn-heading" }, heading), stateButton(game));
    fill(
      remarks,
      here().as && h("a", { href: link({ ...here(), as: undefined }) }, "Back to game master"),
      game.seasons.length > 0 && !ending && h("span", { class: "chip good" }, `Season: ${game.seasons.join(", ")}`),
      alarm(game),
      game.faction ? game.status.notes?.map((note) => h("span", { class: "warning" }, note)) : undefined,
    );
    // A live region must outlast its changes, as the button does not.
    const { state, isYours } = standing(game);
    if (spoken.textContent !== state) spoken.textContent = state;
    fill(end, endButton(game, run));
    document.title = `${isYours ? "● " : ""}${game.status.name}: ${when.toLowerCase()} · Daymarch`;
    tick();
  };
  const timer = setInterval(tick, 1000);
  closed.addEventListener("abort", () => clearInterval(timer));
  game.on("status", draw);
  draw();
  const home = h("a", { href: "#", "aria-label": "All your campaigns" }, h("img", { src: "icon.svg", alt: "" }));
  return h("header", { class: "bar" }, home, summary, remarks, tools, end, spoken);
}
