/** Showing that the dice were fair: the seed's proof, and replaying every turn. */

/** @import * as T from "#api" */
/** @import { Game } from "../core/game.js" */
/** @import { GameUi } from "../page/ui.js" */

import { fill, h } from "../core/dom.js";
import { counted } from "../core/words.js";
import { form } from "./forms.js";
import { copyBox } from "./invitation.js";
import { paged } from "./lists.js";
import { following } from "./progress.js";
import { live, section } from "./section.js";

/** Whether the caller may verify the campaign, and read its audit log. @param {Game} game */
export const mayAudit = (game) => !game.faction || game.status.ending !== undefined;

/** Undefined on a page that was not served over HTTPS, where a browser does not hash. @param {string} text */
async function sha256(text) {
  const digest = await crypto.subtle?.digest("SHA-256", new TextEncoder().encode(text));
  return digest && [...new Uint8Array(digest)].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** @param {T.Received<"SeedProof">} [proof] */
function seedProof({ commitment, salt = "", seed } = {}) {
  /** @type {(name: string, value?: string) => HTMLElement} */
  const figure = (name, value) => h("p", {}, h("span", { class: "muted" }, name), h("br"), h("code", {}, value));
  const promise = figure("Salted hash of the seed, fixed before the first order", commitment);
  if (!seed)
    return [promise, h("p", {}, "When the campaign ends, the seed is shown, and anyone in it can check the dice.")];
  const verdict = h("p");
  sha256(salt + seed).then((hash) => {
    if (!hash) return;
    verdict.className = hash === commitment ? "good" : "bad";
    verdict.textContent = `This browser has hashed the salt and the seed: they ${hash === commitment ? "match" : "do not match"}.`;
  });
  return [
    promise,
    figure("Salt", salt),
    figure("Seed", seed),
    verdict,
    h("p", { class: "muted" }, "To check it in a terminal:"),
    copyBox("command", `printf %s ${salt} ${seed} | sha256sum`),
  ];
}

/** @param {T.Response<"CampaignService/VerifyCampaign">} answer */
function findings({ verified, turns = [] }) {
  const faulty = turns.filter(({ fault }) => fault);
  const replayed = turns.filter(({ fault, replayed }) => replayed && !fault).length;
  const sound = `Of ${counted(turns.length, "turn")}, ${turns.length - faulty.length} verified: ${replayed} from their orders, and all from their events.`;
  return [
    !verified && h("p", { class: "bad", role: "alert" }, "The campaign's record does not agree with itself."),
    h("p", { class: verified && "good" }, sound),
    paged(faulty, ({ turn = 0, hash, fault }) => [`Turn ${turn} was published as `, h("code", {}, hash), `. ${fault}`]),
  ];
}

/** @param {GameUi} ui */
export function fairness({ game }) {
  const proof = h("div");
  const controls = [
    h("p", { class: "muted" }, "Verifying plays every turn again, and compares it with the hash that was published."),
    h("div", {}, h("button", {}, "Verify")),
  ];
  const verifier = form(controls, async (_, tell) =>
    findings(await following(game.api.call("CampaignService/VerifyCampaign"), game.api, tell)),
  );
  let drawn = "";
  live(game, () => {
    verifier.hidden = !mayAudit(game);
    if (drawn !== JSON.stringify(game.status.seed)) fill(proof, seedProof(game.status.seed));
    drawn = JSON.stringify(game.status.seed);
  });
  return section("Fair dice", {}, proof, verifier);
}
