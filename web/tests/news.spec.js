/** What the page tells before an order, and after it: prices, odds, names, counters and the final map. */

import { clickOn, expect, hoverOver, test } from "./fixtures.js";
import { openSeat } from "./playing.js";

const COURT = `ruleset = "conquer"
seed = 1
faction = [{ id = "red", owns = ["0,0..1,1"], traits = ["air"], stance.blue = "war" }, { id = "blue" }]
unit = [
  { id = 1, faction = "red", at = "0,0", troops.wizard = 1, values.spell-points = 30 },
  { id = 2, faction = "red", at = "0,0", troops.infantry = 101, traits = ["attack"] },
  { id = 3, faction = "red", at = "0,1", troops.wagons = 1, values.materials = 2500 },
  { id = 9, faction = "blue", at = "1,0", troops.infantry = 10, name = "<b>Pickets</b>" },
]
map = { grid = "square", rows = [". . . .", ". r . ."], legend = { "." = "flat good", r = "flat good road" } }`;

const PLAIN = `ruleset = "medokh"
seed = 1
faction = [{ id = "red", name = "The Marches", owns = ["0,0"], stance.blue = "war" }, { id = "blue", owns = ["13,0"] }]
unit = [
  { id = 1, faction = "red", at = "1,0", troops.regiment = 12 },
  { id = 7, faction = "blue", at = "3,0", troops.regiment = 1, name = "Pickets" },
  { id = 8, faction = "blue", at = "13,0", troops.regiment = 1, name = "Lurkers" },
]
map = { grid = "hex", rows = ["C . . . . . . . . . . . . C"], legend = { "." = "plains", C = "plains city" } }`;

/** The map's pixels, once it has been drawn. */
const picture = (page) => page.locator(".map > canvas:not([aria-busy])").evaluate((canvas) => canvas.toDataURL());

test("an order shows its price and its chance, and a new road is drawn", async ({ page, server }) => {
  const { forces, dialog, press, agree } = await openSeat(page, server, COURT, "red");
  const unpaved = await picture(page);
  await press("Wizard (1)");
  await press("Cast flight…");
  const spell = forces.getByRole("button", { name: "Infantry (2)", exact: true });
  await expect(spell).toContainText("Costs 2 spell-points. Works 80% of the time.");

  await press("All forces");
  await expect.poll(async () => (await picture(page)) === unpaved).toBe(true);
  await press("Wagons (3)");
  await expect(forces.getByRole("button", { name: "Construct road" })).toContainText("Costs 2000 materials");
  await press("Construct road");
  await expect(dialog).toContainText("Costs 2000 materials and the rest of its movement.");
  await agree();
  await expect(forces).toContainText(/Terrain.*road/);
  await press("All forces");
  await page.evaluate(() => new Promise(requestAnimationFrame));
  expect((await picture(page)) === unpaved).toBe(false);
});

test("a leader shows its group's points", async ({ page, server }) => {
  const { forces, press, agree } = await openSeat(page, server, COURT, "red");
  await press("Infantry (2)");
  await press("Group Wizard (1)");
  await agree();
  await press("All forces");
  // Infantry have 8 points, and gain 2 by being led.
  await expect(forces.getByRole("button", { name: "Wizard (1)" })).toContainText("10 with its group");
});

test("a live move into a battle is asked about with its odds, clicked or steered", async ({ page, server }) => {
  const { forces, dialog, press, expectUnit } = await openSeat(page, server, COURT, "red");
  await forces.getByLabel("Ask before each live order").uncheck();
  await press("Infantry (2)");
  await expect(forces.getByRole("button", { name: "Move…", exact: true })).toBeVisible();
  await clickOn(page, "1,0");
  await expect(dialog).toContainText(/ against <b>Pickets<\/b> \(9\) at 1,0.*Chance to win: /);
  await dialog.getByRole("button", { name: "Cancel" }).click();

  await press(/^Steer$/);
  await page.getByText("Steps are final").waitFor();
  await page.keyboard.press("l");
  await expect(dialog).toContainText(/Step into a battle.*Chance to win: /);
  await dialog.getByRole("button", { name: "Take the step" }).click();
  await expectUnit("2", { at: "1,0" });
});

test("a sealed march into contact has its odds, before it is drafted and after", async ({ page, server }) => {
  const { preview, dialog, press, agree } = await openSeat(page, server, PLAIN, "red");
  await press("Regiments (1)");
  await hoverOver(page, "2,0");
  await expect(preview).toContainText(/ against Pickets \(7\) at 3,0.*Chance to win: /);
  await clickOn(page, "2,0");
  await expect(dialog).toContainText(/Chance to win: .*must retreat, and cannot, is destroyed/);
  await agree();
  await page.getByRole("tab", { name: "Orders" }).click();
  await expect(page.getByRole("list", { name: "Verdicts" })).toContainText(/1 move 2,0.*Chance to win: /);
});

test("places that change hands share a sentence, and a lost base is warned of", async ({ page, server }) => {
  const { name: campaign } = await openSeat(page, server, PLAIN, "red");
  const text = "place 1,0..2,0 owner red\nplace 0,0 terrain plains";
  await server.call("CorrectionService/EditWorld", { campaign, file: { text } });
  await page.getByRole("tab", { name: "Reports" }).click();
  await expect(page.getByRole("list", { name: "News" })).toContainText("The Marches gained 1,0 and 2,0");
  await server.call("TurnService/ResolveTurn", { campaign });
  await expect(page.getByRole("banner")).toContainText("No base: take one within 4 turns");
  await expect(page.getByRole("list", { name: "Events" })).not.toContainText("supplies");
});

test("a report opens on its headlines, and its notice takes the place of the last", async ({ page, server }) => {
  const { name: campaign, notices } = await openSeat(page, server, PLAIN, "red");
  await server.call("TurnService/ResolveTurn", { campaign });
  await expect(notices).toContainText("The report of turn 1 is out");
  const text = "place 2,0 owner red\nremove unit 7\nremove unit 8\nplace 13,0 owner red";
  await server.call("CorrectionService/EditWorld", { campaign, file: { text } });
  await expect(notices).toContainText("The faction blue is out of the game.");
  await server.call("TurnService/ResolveTurn", { campaign });
  await expect(notices).toContainText("The report of turn 2 is out");
  expect(await notices.textContent()).not.toContain("turn 1 is out");
  await page.getByRole("tab", { name: "Reports" }).click();
  const headlines = page.getByRole("list", { name: "Headlines" });
  await expect(headlines).toHaveText(/^The faction blue is out of the game.*The Marches gained 2,0/);
});

test("the faction's money, and the price and figures of what it can get, are shown", async ({ page, server }) => {
  const { forces, press } = await openSeat(page, server, PLAIN.replace("= 12", "= 25"), "red");
  // A city pays 5, and 25 regiments at a price of 3 cost 4% of that.
  await expect(forces).toContainText("Income 5 a turnUpkeep 3 a turnTo build with 2, with this turn's income");

  const rich = PLAIN.replace('owns = ["0,0"],', "$& values.treasury = 6,").replace('at = "1,0"', 'at = "0,0"');
  await openSeat(page, server, rich, "red");
  await press("Build…");
  await expect(forces).toContainText(/at 3 each. Attack \d+, defence \d+.*Treasury: 6, or 10 with this turn's income/);
  await press("Regiments (1)");
  await press("Buy…");
  await expect(forces.getByRole("button", { name: "tracker-hills", exact: true })).toContainText("Costs 6 treasury.");
});

test("the standings count bases and income, and break no word", async ({ page, server }) => {
  await page.setViewportSize({ width: 1400, height: 900 });
  await openSeat(page, server, PLAIN.replace("The Marches", "Deepholdshire"), "red");
  await page.getByRole("tab", { name: "War" }).click();
  const table = page.getByRole("table", { name: "Standings" });
  await expect(table.getByRole("row").nth(1).getByRole("cell")).toHaveText([
    "1",
    "Deepholdshire",
    "1",
    "1",
    "5",
    "1",
    "12",
  ]);
  const lines = (cell) => {
    const range = document.createRange();
    range.selectNodeContents(cell.lastChild);
    return range.getClientRects().length;
  };
  for (const word of ["Rank", "Income", "Deepholdshire"]) expect(await table.getByText(word).evaluate(lines)).toBe(1);
});

test("the fog lifts when the campaign ends", async ({ page, server }) => {
  const { name: campaign, forces } = await openSeat(page, server, PLAIN, "red");
  await server.call("CampaignService/EndCampaign", { campaign, winners: ["red"] });
  await expect(page.getByRole("tabpanel")).toContainText(/The Marches won.*The fog is lifted/);
  await clickOn(page, "13,0");
  await expect(forces).toContainText("Lurkers (8)");
});

test("counters tell built and split units apart, and troops are counted in English", async ({ page, server }) => {
  await openSeat(page, server, PLAIN, "red");
  const ids = [
    "marches-7-1",
    "marches-7-2",
    "marches-17-1",
    "marches-7-1-a",
    "7-1",
    "1-t3n4",
    "k7mq4x",
    "vanguard-left",
  ];
  const [labels, troops] = await page.evaluate(async (ids) => {
    const [{ shortId }, { troops }] = [await import("/map/counters.js"), await import("/core/words.js")];
    const labels = ids.map((id) => shortId({ id, faction: "marches" }));
    return [
      labels,
      troops({ regiment: 2, infantry: 2, spearman: 2, spy: 2, archers: 2, tank: 1, wagons: 1, hastatus: 1 }),
    ];
  }, ids);
  expect(labels).toEqual(["7.1", "7.2", "17.1", "7.1-a", "7-1", "1-t3n4", "k7mq4x", "van…left"]);
  expect(troops).toBe("2 regiments, 2 infantry, 2 spearmen, 2 spies, 2 archers, 1 tank, 1 wagon, 1 hastatus");
});
