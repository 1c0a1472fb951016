/** The tab "War": the aim, the standings, defeat and the end. */

/** @import { Game } from "../core/game.js" */
/** @import { GameUi } from "../page/ui.js" */

import { fill, h } from "../core/dom.js";
import { explain, notify } from "../core/notices.js";
import { readStored, writeStored } from "../core/storage.js";
import { briefing } from "./briefing.js";
import { rulebook } from "./rulebook.js";
import { standings } from "./standings.js";

/**
 * A heading and a text, once the campaign has ended or the caller's faction is out.
 * @param {Game} game
 */
function fate(game) {
  const { ending } = game.status;
  if (!ending) return game.isOut ? ["Defeat", "Your faction is out of the game. You can still follow the war."] : [];
  const { winners = [], turn = 0, because = "" } = ending;
  const names = winners.map((id) => game.factionName(id)).join(" and ") || "Nobody";
  const own = winners.includes(game.faction) ? "Victory" : "Defeat";
  return [game.faction && winners.length > 0 ? own : "The war is over", `${names} won after turn ${turn}. ${because}`];
}

/**
 * Puts the briefing at the top of the tab that the page opens on, until it has been read.
 * @param {GameUi} ui
 */
function greet(ui) {
  const [key, content] = [`briefed/${ui.game.owner}`, briefing(ui.game)];
  if (content.length === 0 || readStored(key, false)) return;
  const onclick = () => {
    writeStored(key, true);
    card.remove();
  };
  const button = h("button", { class: "primary", onclick }, "To the field");
  const card = h("div", { class: "card", role: "group", "aria-label": "Briefing" }, content, button);
  ui.element.querySelector(`#panel-${ui.tab}`)?.prepend(card);
  ui.on("select", () => card.remove());
}

/**
 * Tells of each other faction that goes out while the page is open.
 * @param {Game} game
 */
function tellOfFalls(game) {
  let known = game.status.out ?? [];
  game.on("status", () => {
    const { out = [] } = game.status;
    for (const id of out)
      if (id !== game.faction && !known.includes(id)) notify(`The faction ${game.factionName(id)} is out of the game.`);
    known = out;
  });
}

/** @param {GameUi} ui */
export function mount(ui) {
  const { game } = ui;
  const [outcome, ranks, aim] = [h("div", { role: "alert" }), h("div"), h("div")];
  ui.addTab("war", "War").append(outcome, ranks, aim, rulebook(game));

  const unveiled = h("p", { class: "muted", hidden: !game.isUnveiled }, "The fog is lifted: this is the final map.");
  game.on("unveiled", () => {
    unveiled.hidden = false;
    ui.select({});
  });

  let [latest, told] = [0, ""];
  const draw = async () => {
    if (ui.tab !== "war") return;
    const asked = ++latest;
    fill(aim, briefing(game));
    const content = await game.api.call("ReportingService/GetStandings").then(
      (answer) => standings(ui, answer),
      (error) => [h("p", { class: "bad" }, explain(error))],
    );
    if (asked === latest) fill(ranks, content);
  };
  const announce = () => {
    const [heading, text = ""] = fate(game);
    if (text === told) return;
    told = text;
    fill(outcome, heading && h("div", { class: "card war-fate" }, h("h2", {}, heading), h("p", {}, text), unveiled));
    if (heading && game.faction) ui.show("war");
  };
  ui.on("tab", draw);
  game.on("turn", draw);
  game.on("world", draw);
  game.on("status", announce);
  game.on("unveiled", draw);
  if (game.faction) greet(ui);
  tellOfFalls(game);
  announce();
}
