/** Ending a campaign for good. */

/** @import { GameUi } from "../page/ui.js" */

import { ask, h } from "../core/dom.js";
import { listed } from "../core/words.js";
import { field, form, ticks } from "./forms.js";
import { section, untilOver, withFactions } from "./section.js";

const FOR_GOOD =
  "This cannot be undone. The open turn is not played, the fog is lifted for everyone, and the dice's seed is shown.";

/** @param {GameUi} ui */
export function ending(ui) {
  const { game } = ui;
  const [winners, because] = [ticks("Winners (nobody, if none is ticked)"), h("textarea", { rows: 2 })];
  withFactions(game, winners.offer);
  const end = async () => {
    const request = { turn: game.status.turn, winners: winners.ticked(), because: because.value.trim() };
    const names = listed(request.winners.map((id) => game.factionName(id))) || "nobody";
    const body = [h("p", {}, `It is won by ${names}.`), h("p", { class: "bad" }, FOR_GOOD)];
    if (!(await ask({ title: `End ${game.status.name}?`, body, yes: "End it", isRisky: true }))) return;
    await game.change("CampaignService/EndCampaign", request);
    ui.show("war");
  };
  const controls = [winners.element, field("What the players are told", because)];
  const part = section(
    "End the campaign",
    {},
    form([controls, h("div", {}, h("button", {}, "End the campaign"))], end),
  );
  return untilOver(game, part);
}
