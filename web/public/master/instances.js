/** The running instances of the services, and moving a campaign between them. */

/** @import * as T from "#api" */
/** @import { Api } from "../core/api.js" */

import { fill, h } from "../core/dom.js";
import { attempt } from "../core/notices.js";
import { listed } from "../core/words.js";
import { button, field, form, menu, refill } from "./forms.js";
import { following } from "./progress.js";
import { section } from "./section.js";

/** @typedef {T.Received<"ListInstancesResponse.Instance">} Instance */

/** The services that keep campaigns. */
const KEEPERS = /** @type {const} */ (["orchestrator", "map", "reporting"]);

/** @param {Instance} instance */
const entry = ({ service, id, address, home, campaigns }) =>
  h(
    "li",
    {},
    h("strong", {}, `${service}${home ? " (home)" : ""} `),
    h("code", {}, id),
    h("span", { class: address ? "muted" : "bad" }, ` ${address ?? "not running"}`),
    campaigns && h("div", { class: "muted" }, `Keeps ${listed(campaigns, 12)}`),
  );

/**
 * Gives the form, and a function that fits its menus to the instances.
 * @param {Api} api
 * @param {() => Promise<unknown>} onMoved
 */
function mover(api, onMoved) {
  const [campaign, targets] = [menu([]), KEEPERS.map(() => menu([]))];
  const controls = [
    h("h3", {}, "Move a campaign"),
    field("Campaign", campaign),
    KEEPERS.map((service, at) => field(`To the ${service} instance`, targets[at])),
    h("div", {}, h("button", {}, "Move")),
  ];
  const element = form(controls, async (_, tell) => {
    const [name, request] = [campaign.value, Object.fromEntries(KEEPERS.map((key, at) => [key, targets[at].value]))];
    const about = api.about({ campaign: name });
    // It copies the whole campaign, and says nothing until it is done.
    const { moved } = await following(
      about.callOnce("CampaignService/MoveCampaign", request, { silences: 2 }),
      about,
      tell,
    );
    await onMoved();
    return h("p", { class: "good" }, moved ? `${name} has moved.` : `${name} is there already.`);
  });
  /** @param {Instance[]} all */
  const offer = (all) => {
    const names = [...new Set(all.flatMap(({ campaigns = [] }) => campaigns))].sort();
    const running = KEEPERS.map((keeper) => all.filter(({ service, address }) => service === keeper && address));
    refill(
      campaign,
      names.map((name) => [name, name]),
    );
    running.forEach((some, at) =>
      refill(targets[at], [["", "Where it is"], ...some.map(({ id = "", address }) => [id, `${id} at ${address}`])]),
    );
    element.hidden = names.length === 0 || running.every((some) => some.length < 2);
  };
  offer([]);
  return { element, offer };
}

/** @param {Api} api The host's. */
export function instances(api) {
  const list = h("ul", { class: "list" });
  const refresh = async () => {
    const answer = await attempt(api.call("CampaignService/ListInstances"));
    if (!answer) return;
    fill(list, answer.instances?.map(entry));
    move.offer(answer.instances ?? []);
  };
  const move = mover(api, refresh);
  const about = "A campaign can be moved once a second orchestrator, map or reporting instance is running.";
  const tools = h("p", { class: "row spread" }, h("span", { class: "muted" }, about), button("Refresh", refresh));
  const part = section("Instances", {}, list, tools, move.element);
  part.addEventListener("toggle", () => part.open && refresh());
  return part;
}
