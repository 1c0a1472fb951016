/** The game master's tab, with what cannot wait at the top, and the host's lobby. */

/** @import { GameUi } from "../page/ui.js" */

import { fill } from "../core/dom.js";
import { attendance } from "./attendance.js";
import { audit } from "./audit.js";
import { clock } from "./clock.js";
import { edit } from "./edit.js";
import { message } from "./message.js";
import { questions } from "./questions.js";
import { rerun } from "./rerun.js";
import { review } from "./review.js";
import { seats } from "./seats.js";
import { settings } from "./settings.js";
import { viewAs } from "./view-as.js";

export { lobby } from "./lobby.js";

const SECTIONS = [questions, review, clock, attendance, viewAs, seats, rerun, edit, message, settings, audit];

/** @param {GameUi} ui */
export function mount(ui) {
  if (ui.game.faction) return;
  const panel = ui.addTab("campaign", "Campaign");
  panel.classList.add("master");
  fill(
    panel,
    SECTIONS.map((section) => section(ui)),
  );
}
