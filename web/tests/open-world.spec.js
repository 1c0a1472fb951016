/** Strangers find an open campaign, join it, and write for its gazette. */

import { expect, loseAnswers, press, test } from "./fixtures.js";
import { confirm, row, startCreating, status, unfold } from "./hosting.js";

const recipe = { ruleset: "medokh", width: 60, height: 60, factions: 2, units: 8, seed: 1 };
const ownLink = (page) => page.getByRole("dialog").getByLabel("Link to your seat", { exact: true }).inputValue();
test("a stranger finds a campaign, joins it once, and is read in its gazette", async ({ page, server }) => {
  const [campaign, faction] = ["frontier", "<i>Free</i> Towns"];
  const settings = { open: true, public: true, show: { map: true } };
  await server.call("CampaignService/CreateCampaign", { name: campaign, recipe, settings });
  await page.goto(server.url);
  await page.getByRole("link", { name: "Public campaigns" }).click();
  await page.getByRole("link", { name: campaign }).click();
  await page.getByRole("link", { name: "Join this campaign" }).click();

  const lost = await loseAnswers(page, "PublicService/JoinCampaign");
  const asked = page.waitForRequest(/JoinCampaign/);
  await page.getByLabel("Name of your faction").fill(faction);
  await page.getByRole("button", { name: "Join" }).dblclick();
  expect(await (await asked).allHeaders()).not.toHaveProperty("authorization");
  await expect.poll(() => lost.requests.length).toBeGreaterThan(0);
  lost.mend();
  expect(await ownLink(page)).toContain(`${server.url}/#campaign=${campaign}&token=`);
  await page.keyboard.press("Escape");
  await expect(page.getByRole("banner")).toContainText(faction);
  await expect(page.getByRole("tabpanel")).toContainText(/protected until turn \d+ ends/);
  expect((await status(server, campaign)).seats.filter((seat) => seat.faction)).toHaveLength(3);

  await page.getByRole("tab", { name: "Letters" }).click();
  const gazette = await unfold(page, "Gazette");
  await gazette.getByLabel("Title").fill("<b>We</b> are here");
  await gazette.getByRole("textbox", { name: "Article" }).fill("Trade is <u>welcome</u>.");
  await press(gazette, "Submit article");
  await expect(gazette.getByRole("article")).toContainText(`Signed by ${faction}`);

  await server.call("TurnService/ResolveTurn", { campaign });
  await expect(gazette).toContainText("You have no article for turn 2.");
  await gazette.getByRole("link", { name: "Public page" }).click();
  await expect(page.getByRole("heading", { name: "<b>We</b> are here" })).toBeVisible();

  await server.open(page, campaign, server.token);
  await page.getByRole("tab", { name: "Letters" }).click();
  await (await unfold(page, "Gazette")).getByLabel("Show those of turn").fill("1");
  await expect(gazette.getByRole("article")).toContainText(/Trade is <u>welcome<\/u>.*written by \w/);
  await press(gazette, "Remove");
  await confirm(page, "Remove");
  await expect(gazette).toContainText("There is no article for turn 1.");
  await page.getByText("Legend", { exact: true }).click();
  await expect(page.getByText("held back for newcomers", { exact: true })).toBeVisible();
});

test("the game master opens a campaign, declines one stranger, and lets one take over", async ({
  page,
  phone,
  server,
}) => {
  const campaign = "gated";
  await startCreating(page, server, campaign, "A demo");
  await page.getByLabel("strangers can join").check();
  await page.getByLabel("Invitation code").fill("open sesame");
  await page.getByLabel("I approve each").check();
  await page.getByLabel("anyone can read").check();
  await page.getByLabel("Wars").check();
  await press(page, "Create campaign");
  await page.getByRole("link", { name: `Open ${campaign} as game master` }).click();
  const { settings, seats } = await status(server, campaign);
  const chosen = { open: true, invitationCode: "open sesame", approval: true, public: true, show: { wars: true } };
  expect(settings).toEqual(chosen);
  const form = await unfold(page, "Settings");
  await expect(form.getByLabel("Wars")).toBeChecked();
  await form.getByLabel("keeps missing").selectOption("Keeps its seat");
  await press(form, "Save settings");
  await expect(form).toContainText("Saved.");
  expect((await status(server, campaign)).settings).toEqual({ ...chosen, fallback: "FALLBACK_NONE" });

  const [first, second] = seats.filter((seat) => seat.faction).map((seat) => seat.id);
  for (const seat of [first, second])
    await server.call("SeatService/UpdateSeat", { campaign, seat, occupant: "OCCUPANT_NOBODY" });
  await server.call("PublicService/JoinCampaign", { campaign, takeOver: second, invitationCode: "open sesame" });
  const world = await unfold(page, "Open world");
  await phone.goto(await world.getByRole("textbox", { name: "Address for joining" }).inputValue());
  await phone.getByLabel("Faction to play").selectOption(first);
  await phone.getByLabel("Invitation code").fill("open sesame");
  await press(phone, "Join");
  await expect(phone.getByRole("dialog")).toContainText("waits for the game master's approval");

  // As in another browser, which has only the link.
  const link = await ownLink(phone);
  await phone.evaluate(() => localStorage.clear());
  await phone.goto(link);
  await expect(phone).not.toHaveURL(/token/);
  await expect(phone).toHaveURL(/seat=/);
  await phone.reload();
  await expect(phone.getByRole("main")).toContainText("waits for the game master's approval");

  await press(world, `Decline: ${second}`);
  await confirm(page, "Decline");
  await expect(row(world, second)).toHaveCount(0);
  await press(world, `Approve: ${first}`);
  await expect(world.getByRole("listitem")).toHaveCount(0);
  await phone.reload();
  await expect(phone.getByRole("banner")).toContainText(campaign);
  await expect(phone).toHaveURL(new RegExp(`seat=${first}$`));
});
