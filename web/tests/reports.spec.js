/** Reports: stepping through a turn, the "why" of its events, news and messages. */

import { readFileSync } from "node:fs";
import { BORDER } from "./drafting.js";
import { demo, expect, press, test } from "./fixtures.js";

const HOSTILE = "<img src=x onerror=alert(1)></div><script>alert(2)</script>&lt;";

const panel = (page) => page.locator("#panel-reports");
const heading = (page, name) => panel(page).getByRole("heading", { name, exact: true });
const events = (page) => page.getByRole("list", { name: "Events" });

/** Opens the tab, and notes each scene that the map is given from then on. */
async function openSeat(page, server, campaign, token) {
  await server.open(page, campaign, token);
  await page.getByRole("tab", { name: "Reports" }).click();
  await page.evaluate(async () => {
    const { map } = (await import("/main.js")).current();
    const show = map.show.bind(map);
    map.show = (scene) => show((globalThis.scene = scene));
  });
}

/** The units of the scene on the map, by id; nothing while it shows the present. */
const shown = (page) => page.evaluate(() => globalThis.scene && Object.fromEntries(globalThis.scene.units));
const mode = (page) => page.evaluate(async () => (await import("/main.js")).current().mode);

/** Presses Next until a step is shown. */
async function stepTo(page, title) {
  const steps = Number(await page.getByRole("slider", { name: "Step" }).getAttribute("max"));
  for (let step = 0; step <= steps && !(await heading(page, title).isVisible()); step++) await press(page, "Next");
  await expect(heading(page, title)).toBeVisible();
}

test("a turn of Medokh is stepped through round by round, and says why", async ({ page, server }) => {
  const { name: campaign, tokens } = await server.create(demo("medokh"));
  await openSeat(page, server, campaign, tokens.marches);
  const text = "1 go se ne se\n2 go nw n pace=cautious\n4 split a regiment=3\n4-a go n s";
  await server.call("TurnService/SubmitOrders", { campaign, file: { text } }, tokens.marches);
  await server.call("TurnService/ResolveTurn", { campaign });
  await expect(page.locator("#notices")).toContainText("The report of turn 1 is out");
  await expect(heading(page, "The whole turn")).toBeVisible();

  await stepTo(page, "Start of the turn");
  expect(await shown(page)).toMatchObject({ 1: { at: "3,7" }, 4: { troops: { regiment: 12 } } });
  expect(await mode(page)).toBe("report");
  await stepTo(page, "Round 1");
  expect(await shown(page)).toMatchObject({
    1: { at: "4,8" },
    2: { at: "11,6" },
    4: { at: "3,2", troops: { regiment: 9 } },
    "4-a": { at: "3,1", troops: { regiment: 3 } },
  });
  await expect(events(page)).toContainText("Vanguard (2) reports that it has too few points left.");
  await press(page, "Next");
  expect(await shown(page)).toMatchObject({ 1: { at: "5,7" }, 2: { at: "11,6" }, "4-a": { at: "3,2" } });
  await press(page, "Previous");
  expect(await shown(page)).toMatchObject({ 1: { at: "4,8" } });

  const { clauses } = await server.call("MapService/GetRules", { campaign });
  const { says } = clauses.find(({ id }) => id === "KM-3");
  await events(page).getByText("Host of the Marches (1) moved from 3,7 to 6,8.").click();
  await expect(events(page).getByRole("definition")).toHaveText(["ordered", "3,7 → 4,8 → 5,7 → 6,8", "9", says]);
  const orders = page.getByRole("list", { name: "Orders" });
  await orders.getByText("2 go nw n pace=cautious").click();
  await expect(orders.getByRole("definition")).toHaveText(["out of points", says]);

  await press(page, "Play");
  await expect(heading(page, "End of the turn")).toBeVisible();
  expect(await shown(page)).toMatchObject({ 1: { at: "6,8" } });
  await press(page, "Back to the present");
  expect([await shown(page), await mode(page)]).toEqual([undefined, undefined]);

  await page.getByLabel("Report of").selectOption("The start");
  await expect(heading(page, "Nothing was seen to happen")).toBeVisible();
  await stepTo(page, "Start of the campaign");
  expect(await shown(page)).toMatchObject({ 1: { at: "3,7" } });
  await page.getByRole("tab", { name: "Orders" }).click();
  expect([await shown(page), await mode(page)]).toEqual([undefined, undefined]);
});

test("a battle shows its sides, and a turn that is played again is marked", async ({ page, server }) => {
  const { name: campaign, tokens } = await server.create(BORDER, { settings: { tableAbove: 99 } });
  await server.call("TurnService/SubmitOrders", { campaign, file: { text: "1 move poland" } }, tokens.france);
  await server.call("TurnService/ResolveTurn", { campaign, takeDefaults: true });
  await openSeat(page, server, campaign, tokens.france);
  await stepTo(page, "Battle at poland");
  await events(page)
    .getByText(/ beat .* in the /)
    .click();
  await expect(events(page).getByRole("row", { name: "Infantry (1) of france" })).toContainText("9 infantry");
  await expect(events(page).getByRole("row", { name: "Infantry (2) of russia" })).toContainText("8 infantry");
  await expect(events(page)).toContainText(/The attackers' chance was [\d.]+%, and the roll [\d.]+%/);
  const [seen, truth] = [await shown(page), await server.units(campaign)];
  expect([seen[1]?.troops, seen[2]?.troops]).toEqual([truth[1]?.troops, truth[2]?.troops]);

  await server.call("CorrectionService/RerunTurn", { campaign, file: { text: "faction france\n1 hold" } });
  await expect(panel(page)).toContainText("Revised");
  await expect(events(page)).not.toContainText(/ beat .* in the /);
  expect(await mode(page)).toBeUndefined();
});

test("a battle from an earlier release shows its troops, its losses and its roll", async ({ page, server }) => {
  const { name: campaign, tokens } = await server.create(BORDER, { settings: { tableAbove: 99 } });
  await server.call("TurnService/SubmitOrders", { campaign, file: { text: "1 move poland" } }, tokens.france);
  await server.call("TurnService/ResolveTurn", { campaign, takeDefaults: true });
  const newer = ["resolver", "attack", "defence", "dice", "strength", "modifiers", "destroyed"];
  await page.route("**/GetReport", async (route) => {
    const text = await (await route.fetch()).text();
    await route.fulfill({ json: JSON.parse(text, (key, value) => (newer.includes(key) ? undefined : value)) });
  });
  await openSeat(page, server, campaign, tokens.france);
  await stepTo(page, "Battle at poland");
  await events(page)
    .getByText(/ beat .* in the /)
    .click();
  await expect(events(page).getByRole("columnheader")).toHaveText(
    ["Attackers", "Defenders"].flatMap((side) => [side, "Went in with", "Lost"]),
  );
  await expect(events(page)).toContainText(/battle: [\d.]+%/);
  await expect(events(page)).not.toContainText(/Decided by|undefined|NaN/);
});

test("each of a turn's battles has its own die", async ({ page, server }) => {
  const { name: campaign, tokens } = await server.create(demo("napoleonic"), { settings: { tableAbove: 99 } });
  const text = "1 move bavaria\n3 move venetia\n2 move hesse\n18 move tyrol";
  await server.call("TurnService/SubmitOrders", { campaign, file: { text } }, tokens.france);
  await server.call("TurnService/ResolveTurn", { campaign, takeDefaults: true });
  const report = await server.call("ReportingService/GetReport", { campaign, turn: 1 }, tokens.france);
  const dice = report.events.filter(({ roll }) => roll?.purpose === "battle");
  expect(dice).toHaveLength(3);
  await openSeat(page, server, campaign, tokens.france);
  for (const { places, roll, message } of dice) {
    await stepTo(page, `Battle at ${places[0][0].toUpperCase()}${places[0].slice(1)}`);
    await expect(events(page).getByText("a roll of")).toHaveText([message]);
    await events(page)
      .getByText(/ beat .* in the /)
      .click();
    // The die has a million sides.
    await expect(events(page).getByText("chance was")).toContainText(
      `the roll ${Number((roll.rolled / 10_000).toFixed(2))}%`,
    );
  }
});

test("a live game's news comes as it happens, and its events are stepped through singly", async ({ page, server }) => {
  const scenario = demo("peoples-tactics");
  const { name: campaign, tokens } = await server.create(scenario);
  const { status } = await server.call("CampaignService/GetCampaign", { campaign });
  const token = tokens[status.go];
  const unit = Object.values(await server.units(campaign)).find(({ faction }) => faction === status.go);
  const { places } = await server.call("MovementService/GetReach", { campaign, unit: unit.id }, token);
  await openSeat(page, server, campaign, token);
  const text = `${unit.id} move ${places[0].place}`;
  await server.call("TurnService/SubmitOrders", { campaign, file: { text } }, token);
  const march = `${unit.title} moved from ${unit.at} to ${places[0].place}.`;
  const news = page.getByRole("list", { name: "News" });
  await expect(news).toContainText(march);

  await server.call("TurnService/ResolveTurn", { campaign });
  await expect(events(page)).toContainText(march);
  await expect(panel(page).getByText(march)).toHaveCount(1);
  await stepTo(page, "Event 1");
  await expect(events(page).getByRole("listitem")).toHaveCount(1);
});

test("names and messages stay text, on the page and in the saved report", async ({ page, server }) => {
  const scenario = BORDER.replaceAll(/\{ id = "\w+",/g, (start) => `${start} name = "${HOSTILE}",`);
  const { name: campaign, tokens } = await server.create(scenario);
  await openSeat(page, server, campaign, tokens.russia);
  await server.call("CorrectionService/SendMessage", { campaign, text: HOSTILE });
  await expect(panel(page).locator(".message")).toContainText(HOSTILE);
  await expect(page.locator("#panel-orders")).toContainText(`${HOSTILE} (2)`);

  await server.call("TurnService/SubmitOrders", { campaign, file: { text: "1 move poland" } }, tokens.france);
  await server.call("TurnService/ResolveTurn", { campaign });
  await expect(page.getByRole("button", { name: `To ${HOSTILE}` })).toBeVisible();
  await server.call("TurnService/ResolveTurn", { campaign, takeDefaults: true });
  await events(page)
    .getByText(/ beat .* in the /)
    .click();
  await expect(events(page)).toContainText(`${HOSTILE} (1) of ${HOSTILE}`);
  await expect(page.locator("main img[src=x], main script")).toHaveCount(0);

  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Save as a page")]);
  expect(download.suggestedFilename()).toBe(`${campaign}-russia-turn-1.html`);
  const saved = readFileSync(await download.path(), "utf8");
  expect(saved).toContain("onerror");
  expect(saved).not.toMatch(/<script|<img/);
});

const PATROL = `ruleset = "medokh"
seed = 1
faction = [{ id = "red", stance.blue = "war" }, { id = "blue" }]
unit = [
  { id = 1, name = "Patrol", faction = "red", at = "0,0", troops.regiment = 4 },
  { id = 2, name = "Reserve", faction = "red", at = "19,0", troops.regiment = 4 },
  { id = 7, name = "Host", faction = "blue", at = "2,0", troops.regiment = 20 },
]
map = { grid = "hex", rows = ["${". ".repeat(20).trim()}"], legend = { "." = "plains" } }`;

test("the scouts' reports are read, and a reload keeps their turn", async ({ page, server }) => {
  const { name: campaign, tokens } = await server.create(PATROL);
  await server.call("TurnService/SubmitOrders", { campaign, file: { text: "1 move 1,0" } }, tokens.red);
  for (const turn of [1, 2]) await server.call("TurnService/ResolveTurn", { campaign, turn });
  await openSeat(page, server, campaign, tokens.red);
  await page.getByLabel("Report of").selectOption("Turn 1");
  await page.reload();
  await expect(page.getByLabel("Report of")).toHaveValue("1");
  await page.getByLabel("Report of").selectOption("The start");
  await expect(page.getByRole("list", { name: "Scouts' reports" })).toContainText(
    /Patrol \(1\) at 0,0.*Host \(7\) of blue at 2,0, 2 away, with 20 regiments.*The scouts of Reserve \(2\) saw no/,
  );
  await panel(page).getByText("Forces at the start").click();
  await expect(page.getByRole("list", { name: "Foreign units in sight" })).toContainText("Host (7) of blue at 2,0");
  await panel(page).getByText("All your battles").click();
  await expect(panel(page)).toContainText(/(red against blue|blue against red) at \d,0\. blue won\. Turn 1\./);
});

test("the rulebook and the forms of the orders are at hand", async ({ page, server }) => {
  const { name: campaign, tokens } = await server.create(PATROL);
  await server.open(page, campaign, tokens.red);
  await page.getByRole("tab", { name: "Orders" }).click();
  await page.getByText("How to write orders").click();
  await expect(page.getByRole("tabpanel")).toContainText("#1 move PLACE");
  await page.getByRole("tab", { name: "War" }).click();
  await page.getByText("Rulebook").click();
  await expect(page.getByRole("list", { name: "Clauses" })).toContainText("KM-4");
});

test("a replay on a large known map shows the places that its report leaves out", async ({ page, server }) => {
  const { name: campaign, tokens } = await server.create(`ruleset = "medokh"
    faction = [{ id = "red" }, { id = "blue", owns = ["20,20"] }]
    unit = [
      { id = "1", faction = "red", at = "10,10", troops = { regiment = 5 } },
      { id = "2", faction = "blue", at = "20,20", troops = { regiment = 5 } },
    ]
    [map]
    grid = "hex"
    known = true
    legend = { "." = "plains" }
    rows = ${JSON.stringify(Array(130).fill(". ".repeat(130)))}`);
  await openSeat(page, server, campaign, tokens.red);
  await stepTo(page, "Start of the campaign");
  const placeAt = (id) => page.evaluate((id) => globalThis.scene.places.get(id), id);
  await expect.poll(() => placeAt("20,20")).toMatchObject({ terrain: ["plains"], owner: "blue" });

  await page.evaluate(async () => (await import("/main.js")).current().map.centre("125,125"));
  await expect.poll(() => placeAt("125,125")).toMatchObject({ terrain: ["plains"] });
});
