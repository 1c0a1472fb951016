import { demo, expect, press, test } from "./fixtures.js";

const SCENARIO = `ruleset = "hex-and-counter"
victory = "conquest"
fog = false
faction = [{ id = "red", name = "Red" }, { id = "blue", name = "Blue" }, { id = "green", name = "Green" }]
unit = [
  { id = 1, faction = "red", at = "0,0", troops.armour = 1 },
  { id = 2, faction = "blue", at = "2,0", troops.militia = 1 },
  { id = 3, faction = "green", at = "4,0", troops.militia = 1 },
]
map = { grid = "hex", rows = [". . . . ."], legend = { "." = "clear" } }`;

test("the page opens on the briefing until it has been read", async ({ page, server }) => {
  const { name, tokens } = await server.create(demo("peoples-tactics"));
  await server.open(page, name, tokens.red);
  const card = page.getByRole("group", { name: "Briefing" });
  await expect(card).toContainText("20 load 3");
  await expect(card).toContainText("Conquer every rival.");
  await press(card, "To the field");
  await page.reload();
  await page.getByRole("tab", { name: "Forces" }).waitFor();
  await expect(card).toBeHidden();
  await page.getByRole("tab", { name: "War" }).click();
  await expect(page.getByRole("tabpanel")).toContainText("20 load 3");
});

test("a defeated player is told so, and then who has won", async ({ page, server }) => {
  const { name: campaign, tokens } = await server.create(SCENARIO);
  const remove = (unit) =>
    server.call("CorrectionService/EditWorld", { campaign, file: { text: `remove unit ${unit}` } });
  await server.open(page, campaign, tokens.blue);
  await remove(2);
  await expect(page.getByRole("tabpanel")).toContainText("Your faction is out of the game.");
  await expect(page.getByRole("table", { name: "Standings" }).getByRole("row").last()).toHaveText("OutBlue000");
  await remove(3);
  await server.call("TurnService/ResolveTurn", { campaign });
  await expect(page.getByRole("tabpanel")).toContainText("Red won after turn 1. No rival is left.");
  await expect(page.getByRole("banner")).toContainText("After turn 1");
  await expect(page.getByRole("table", { name: "Turn by turn" }).getByRole("row")).toHaveCount(3);
  await expect(page.getByRole("row").filter({ hasText: "Winner" })).toContainText(["Red"]);
  await server.call("CampaignService/ArchiveCampaign", { campaign });
  await expect(page.getByRole("banner")).toContainText("Ended and archived: won by Red");
});
