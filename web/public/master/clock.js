/** The open turn's clock: pausing, extending, and ending the turn. */

/** @import * as T from "#api" */
/** @import { Game } from "../core/game.js" */
/** @import { GameUi } from "../page/ui.js" */

import { ask, fill, h } from "../core/dom.js";
import { attempt } from "../core/notices.js";
import { counted } from "../core/words.js";
import { isMissing, isYetToPlay } from "./attendance.js";
import { button, checkbox, field, tick } from "./forms.js";
import { lengthBox } from "./length.js";
import { following, meter } from "./progress.js";
import { discard } from "./review.js";
import { live, section } from "./section.js";

const DEFAULTS =
  "Every question that is still open gets its default answer. Battles that have been put off go on waiting.";

/** @type {Partial<Record<T.State, string>>} */
const STATE_TEXTS = {
  CAMPAIGN_STATE_RESOLVING: "The turn is being played.",
  CAMPAIGN_STATE_WAITING: "The turn is waiting for answers.",
  CAMPAIGN_STATE_REVIEW: "The turn is waiting for you to publish it.",
  CAMPAIGN_STATE_PAUSED: "The clock is stopped. Orders are taken, but only you can end the turn.",
  CAMPAIGN_STATE_ENDED: "The campaign has ended.",
  CAMPAIGN_STATE_ARCHIVED: "The campaign is archived: nothing changes until you resume it.",
};

/** @param {Game} game */
async function resolve(game) {
  const { turn, seats = [], openPetitions } = game.status;
  const [missing, early] = [isMissing, isYetToPlay].map((is) =>
    seats.filter((seat) => is(game, seat)).map(({ id }) => id),
  );
  const defaults = checkbox();
  const body = [
    h("p", {}, "The turn ends now, for every faction."),
    missing.length > 0 && h("p", { class: "bad" }, `Nothing has come from ${missing.join(", ")}.`),
    early.length > 0 && h("p", { class: "bad" }, `The go of ${early.join(", ")} has not come, and is skipped.`),
    openPetitions ? h("p", { class: "bad" }, `You have ${counted(openPetitions, "petition")} to rule on.`) : undefined,
    tick("Give any questions their default answers", defaults),
  ];
  if (!(await ask({ title: `Resolve turn ${turn}?`, body, yes: "Resolve" }))) return;
  await attempt(game.change("TurnService/ResolveTurn", { turn, takeDefaults: defaults.checked }));
}

/** @param {Game} game */
async function resolveWithDefaults(game) {
  const { turn } = game.status;
  if (!(await ask({ title: `Finish turn ${turn}?`, body: h("p", {}, DEFAULTS), yes: "Resolve" }))) return;
  await attempt(game.change("TurnService/ResolveTurn", { turn, takeDefaults: true }));
}

/** @param {Game} game */
async function extend(game) {
  const [{ turn }, length, time] = [game.status, lengthBox("Extend by", 1), h("input", { type: "datetime-local" })];
  length.show("86400s");
  const choose = () => ([length.amount.required, length.amount.disabled] = [!time.value, Boolean(time.value)]);
  time.addEventListener("input", choose);
  choose();
  const until = field("Or until, in your time zone", time, "Later deadlines stay as they are.");
  const body = h("div", { class: "master stack" }, length.element, until);
  if (!(await ask({ title: "Extend the deadline", body, yes: "Extend" }))) return;
  const extension = time.value ? { until: new Date(time.value).toISOString() } : { by: length.read() };
  await attempt(game.change("CampaignService/ExtendDeadline", { turn, ...extension }));
}

/**
 * Shows how far the server has got, whenever it is playing a turn.
 * @param {GameUi} ui
 */
function playing({ game, closed }) {
  const element = h("div");
  /** @type {((value?: unknown) => void) | undefined} */
  let stop;
  live(game, () => {
    const isPlaying = game.status.state === "CAMPAIGN_STATE_RESOLVING";
    if (isPlaying === Boolean(stop)) return;
    stop?.();
    stop = undefined;
    const shown = isPlaying ? meter() : undefined;
    fill(element, shown?.element);
    if (shown) following(new Promise((resolve) => (stop = resolve)), game.api, shown.tell);
  });
  closed.addEventListener("abort", () => stop?.());
  return element;
}

/** @param {GameUi} ui */
export function clock(ui) {
  const [{ game }, content] = [ui, h("div")];
  const part = section("Turn", { open: true }, content, playing(ui));
  /** @param {T.Method} method */
  const call = (method) => () => attempt(game.change(method));
  live(game, () => {
    const { turn, state, deadline, heldBecause, notes = [] } = game.status;
    /** @param {RegExp} states */
    const is = (states) => states.test(state);
    const buttons = [
      is(/OPEN|PAUSED|HELD/) &&
        button("Resolve now", () => resolve(game), { class: "primary", "data-about": String(turn) }),
      is(/WAITING/) && button("Resolve with defaults", () => resolveWithDefaults(game)),
      is(/WAITING/) && button("Discard", () => discard(game)),
      is(/OPEN/) && button("Pause", call("CampaignService/PauseCampaign"), { "data-key": "clock" }),
      is(/PAUSED|HELD|ARCHIVED/) && button("Resume", call("CampaignService/ResumeCampaign"), { "data-key": "clock" }),
      (deadline !== undefined || is(/HELD/)) && button("Extend", () => extend(game)),
    ];
    part.classList.toggle("urgent", is(/HELD/));
    fill(
      content,
      heldBecause ? h("p", { class: "bad" }, heldBecause) : STATE_TEXTS[state] && h("p", {}, STATE_TEXTS[state]),
      deadline && h("p", {}, "Deadline: ", h("time", { datetime: deadline }, new Date(deadline).toLocaleString())),
      !deadline && is(/OPEN/) && h("p", { class: "muted" }, "There is no deadline. Settings has the schedule."),
      notes.map((note) => h("p", { class: "warning" }, note)),
      h("div", { class: "row" }, buttons),
    );
  });
  return part;
}
