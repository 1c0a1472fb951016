/** The game master's tab, with what cannot wait at the top; the parts of it that players have too; and the lobby. */

/** @import { GameUi } from "../page/ui.js" */
/** @typedef {(ui: GameUi, outlook: Outlook) => HTMLElement} Section */

import { fill, h } from "../core/dom.js";
import { attendance } from "./attendance.js";
import { audit } from "./audit.js";
import { clock } from "./clock.js";
import { colours } from "./colours.js";
import { edit } from "./edit.js";
import { ending } from "./ending.js";
import { fairness } from "./fairness.js";
import { keeping } from "./keeping.js";
import { mail } from "./mail.js";
import { message } from "./message.js";
import { openWorld } from "./open-world.js";
import { orders } from "./orders.js";
import { Outlook } from "./outlook.js";
import { picture, savedMap } from "./picture.js";
import { questions, waitingBattles } from "./questions.js";
import { rerun } from "./rerun.js";
import { review } from "./review.js";
import { rules } from "./rules.js";
import { seats } from "./seats.js";
import { settings } from "./settings.js";
import { writingOut } from "./sheets.js";
import { victory } from "./victory.js";
import { viewAs } from "./view-as.js";
import { webhooks } from "./webhooks.js";

export { lobby } from "./lobby.js";

/** @type {(rulings: Section) => [string, Section[]][]} Each with its caption. */
const groups = (rulings) => [
  ["", [questions, review, rulings, clock, waitingBattles, attendance]],
  ["Players", [viewAs, orders, message, seats, openWorld]],
  ["Corrections", [rerun, edit]],
  ["Set-up", [settings, victory, picture, colours, rules, mail, webhooks]],
  ["Records", [savedMap, audit, fairness, writingOut, keeping, ending]],
];

/** @param {Section} rulings The list of petitions, which a later layer draws. */
export const campaignTab = (rulings) => ({
  /** @param {GameUi} ui */
  mount(ui) {
    if (ui.game.faction) return;
    const [panel, outlook] = [ui.addTab("campaign", "Campaign"), new Outlook(ui)];
    panel.classList.add("master");
    for (const [caption, sections] of groups(rulings)) {
      const parts = sections.map((section) => section(ui, outlook));
      panel.append(h("div", { class: "parts" }, caption && h("p", { class: "caption" }, caption), parts));
    }
  },
});

/** The last tab of a player or a watcher. */
export const extras = {
  /** @param {GameUi} ui */
  mount(ui) {
    if (!ui.game.faction) return;
    const parts = [savedMap(ui), mail(ui), webhooks(ui), fairness(ui), audit(ui)];
    fill(ui.addTab("more", "More"), parts).classList.add("master");
  },
};
