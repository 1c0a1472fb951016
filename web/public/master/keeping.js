/** Keeping a campaign: exporting, archiving and deleting it, in its own tab or from the lobby. */

/** @import * as T from "#api" */
/** @import { Api } from "../core/api.js" */
/** @import { Outbox } from "../core/outbox.js" */
/** @import { GameUi } from "../page/ui.js" */
/** @import { Tell } from "./progress.js" */

import { failedFor } from "../core/api.js";
import { ask, fill, h } from "../core/dom.js";
import { download } from "../core/download.js";
import { decode } from "../core/files.js";
import { link } from "../core/links.js";
import { field, form, VERBATIM } from "./forms.js";
import { megabytes } from "./progress.js";
import { live, section } from "./section.js";

const ARCHIVING =
  "It is frozen: no turn is played and no order is taken, until you bring it back. It can still be read.";
const DELETING = "Its world, orders, reports and seats are gone for good. Only an export can restore it.";

/**
 * Each piece becomes a blob, which a browser can keep on disk. Nothing is saved unless the last has come.
 * @param {Api} api
 * @param {string} campaign
 * @param {Tell} tell
 */
async function exportCampaign(api, campaign, tell) {
  const [pieces, name] = [/** @type {Blob[]} */ ([]), `${campaign}.export`];
  let size = 0;
  for await (const { data = "" } of api.stream("CampaignService/ExportCampaign", { campaign })) {
    const piece = new Blob([decode(data)]);
    pieces.push(piece);
    tell(`Received ${megabytes((size += piece.size))}`);
  }
  download(name, new Blob(pieces, { type: "application/octet-stream" }));
  const saved = `Exported as ${name}, ${megabytes(size)}. It holds the seed, every order and every letter: keep it from the players.`;
  return h("p", { class: "good" }, saved);
}

/** @param {string} campaign */
function confirmDeletion(campaign) {
  const box = h("input", { required: true, autocomplete: "off", ...VERBATIM });
  box.addEventListener("input", () => box.setCustomValidity(box.value.trim() === campaign ? "" : `Type ${campaign}.`));
  const body = [
    h("p", { class: "bad" }, DELETING),
    h("div", { class: "master" }, field(`To go on, type ${campaign}`, box)),
  ];
  return ask({ title: `Delete ${campaign}?`, body, yes: "Delete for good", isRisky: true });
}

/**
 * Gives the form, and a function that fits its buttons to the campaign's state.
 * @param {{campaign: string, api: Api, outbox: Outbox, isHost: boolean}} subject
 * @param {(isDeleted: boolean) => unknown} onChange
 */
export function keepingForm({ campaign, api, outbox, isHost }, onChange) {
  const [buttons, hint] = [h("div", { class: "row" }), h("small", { class: "muted" })];
  const element = form([buttons, hint], async (pressed, tell) => {
    if (pressed === "export") return exportCampaign(api, campaign, tell);
    if (pressed === "resume") await outbox.send("CampaignService/ResumeCampaign", { campaign });
    else if (pressed === "archive") {
      if (!(await ask({ title: `Archive ${campaign}?`, body: h("p", {}, ARCHIVING), yes: "Archive" }))) return;
      await outbox.send("CampaignService/ArchiveCampaign", { campaign });
    } else if (pressed === "delete") {
      if (!(await confirmDeletion(campaign))) return;
      // If the first answer was lost, the repeat finds no campaign.
      await outbox.send("CampaignService/DeleteCampaign", { campaign }).catch((error) => {
        if (!failedFor(error, "UNKNOWN_CAMPAIGN")) throw error;
      });
    }
    await onChange(pressed === "delete");
  });
  /** @param {T.State} [state] None if the campaign cannot be served. */
  const offer = (state) => {
    const isRunning = state !== undefined && !/ENDED|ARCHIVED/.test(state);
    const [value, label] = state === "CAMPAIGN_STATE_ARCHIVED" ? ["resume", "Bring back"] : ["archive", "Archive"];
    fill(
      buttons,
      isHost && h("button", { value: "export" }, "Export"),
      h("button", { value, "data-key": "archive" }, label),
      isHost && h("button", { value: "delete", class: "bad", disabled: isRunning }, "Delete"),
    );
    hint.hidden = isHost && !isRunning;
    hint.textContent = isHost ? "To delete it, end or archive it first." : "Only the host can export or delete it.";
  };
  return { element, offer };
}

/** @param {GameUi} ui */
export function keeping({ game }) {
  const { api, outbox, status } = game;
  const subject = { campaign: status.name, api, outbox, isHost: !game.seat };
  const { element, offer } = keepingForm(subject, (isDeleted) => isDeleted && location.replace(link({ seat: "host" })));
  live(game, () => offer(game.status.state));
  return section(subject.isHost ? "Export, archive or delete" : "Archive", {}, element);
}
