/** Where strangers find the campaign, and those of them who wait to join. */

/** @import * as T from "#api" */
/** @import { Game } from "../core/game.js" */
/** @import { GameUi } from "../page/ui.js" */

import { ask, fill, h } from "../core/dom.js";
import { link, publicPage, publicPath } from "../core/links.js";
import { attempt } from "../core/notices.js";
import { button } from "./forms.js";
import { copyBox } from "./invitation.js";
import { fetchWhileOpen, live, section } from "./section.js";

/**
 * @param {Game} game
 * @param {T.Received<"Applicant">} applicant
 */
function row(game, { faction, name, approved, unconfirmed }) {
  const who = name || game.factionName(faction);
  const decide = (/** @type {boolean} */ approve) =>
    attempt(game.change("SeatService/DecideApplicant", { faction, approve }));
  const decline = async () => {
    const body = h("p", {}, "Their link will never work. They can ask again.");
    if (await ask({ title: `Decline: ${who}?`, body, yes: "Decline" })) await decide(false);
  };
  const facts = [
    name ? "a new faction" : "a takeover",
    approved && (unconfirmed ? "approved" : "approved, and waits for the next turn or for room"),
    unconfirmed && "has not confirmed their mail address yet",
  ];
  const buttons = [
    !approved && button("Approve", () => decide(true), { "aria-label": `Approve: ${faction}` }),
    button("Decline", decline, { "aria-label": `Decline: ${faction}` }),
  ];
  return h(
    "li",
    { "aria-label": faction },
    h(
      "p",
      {},
      h("strong", {}, h("bdi", {}, who)),
      " ",
      h("span", { class: "muted" }, facts.filter(Boolean).join(" · ")),
    ),
    h("div", { class: "row" }, buttons),
  );
}

/** @param {GameUi} ui */
export function openWorld({ game }) {
  const [note, list, joinLink] = [h("span", { class: "chip bad" }), h("ul", { class: "list" }), h("div")];
  const ofJoining = h("div", {}, h("p", { class: "muted" }, "Strangers join at this address:"), joinLink);
  const ofPublic = h("p", {}, h("a", { href: publicPath(game.status.name) }, "Public page"));
  const part = section("Open world", { note }, list, ofJoining, ofPublic);
  live(game, () => {
    const { applicants = [], settings } = game.status;
    const undecided = applicants.filter(({ approved }) => !approved).length;
    fill(
      list,
      applicants.map((applicant) => row(game, applicant)),
    );
    fill(note, `${undecided} to approve`).hidden = undecided === 0;
    [ofJoining.hidden, ofPublic.hidden] = [!settings?.open, !settings?.public];
    part.hidden = !settings?.open && !settings?.public && applicants.length === 0;
  });
  /** @type {HTMLElement | undefined} */
  let box;
  fetchWhileOpen(game, part, joinLink, async () => {
    if (box) return box;
    const { publicUrl } = await game.api.about({}).call("CampaignService/GetCaller");
    return (box = copyBox("address for joining", publicPage(publicUrl) + link({ join: game.status.name })));
  });
  return part;
}
