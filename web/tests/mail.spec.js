/** A seat's mail address, and getting back in through it, with a real mail server. */

import { demo, expect, press, Server, test } from "./fixtures.js";
import { confirm, row, unfold } from "./hosting.js";
import { Mailpit } from "./mailpit.js";
import { inspector } from "./screen-checks.js";

const recipe = { ruleset: "medokh", width: 40, height: 40, factions: 2, units: 4, seed: 1 };
const [mailpit, server] = [new Mailpit(), new Server()];

test.beforeAll(async () => void (await server.start("--smtp", await mailpit.start())));
test.afterAll(() => Promise.all([server.finish(), mailpit.finish()]));

/** This click does not wait for the guard against double clicks. */
const push = (within, name) => within.getByRole("button", { name, exact: true }).dispatchEvent("click");

async function confirmAddress(campaign, address) {
  const code = new URLSearchParams((await mailpit.link(address, "confirm")).split("#")[1]).get("confirm");
  await server.call("MailService/ConfirmAddress", { campaign, code });
}

test("a stranger must give an address, and joins by confirming it", async ({ page, phone }) => {
  const [campaign, address, { faults, check }] = ["frontier", "ada@example.org", inspector(page)];
  await server.call("CampaignService/CreateCampaign", { name: campaign, recipe, settings: { open: true } });
  await server.open(phone, campaign, server.token);
  const settings = await unfold(phone, "Settings");
  await settings.getByLabel("must confirm a mail address").check();
  await push(settings, "Save settings");
  await expect(settings).toContainText("Saved.");

  await page.goto(`${server.url}/#join=${campaign}`);
  await page.getByLabel("Name of your faction").fill("Free Towns");
  await expect(page.getByLabel("Mail address")).toHaveAttribute("required");
  await page.getByLabel("Mail address").fill(address);
  await page.getByLabel("Send me").selectOption("links");
  await check("joining with an address");
  await press(page, "Join");
  await expect(page.getByRole("dialog")).toContainText(`A mail has been sent to ${address}.`);
  await page.keyboard.press("Escape");
  await expect(page.getByRole("heading", { name: "Waiting to join" })).toBeVisible();

  await page.goto(await mailpit.link(address, "confirm"));
  await expect(page).toHaveURL(`${server.url}/#campaign=${campaign}`);
  await check("confirming an address");
  await expect(await unfold(phone, "Open world")).toContainText("has not confirmed their mail address");
  await push(page, "Confirm");
  await expect(page.getByRole("main")).toContainText("Your address is confirmed.");
  await page.getByRole("link", { name: `Open ${campaign}` }).click();
  await expect(page.getByRole("banner")).toContainText("Free Towns");

  const mail = await unfold(phone, "Mail");
  await expect(mail.getByRole("listitem")).toContainText(`${address} is confirmed, and gets only links.`);
  await expect(mail.getByLabel("Your mail address")).toBeHidden();
  expect(faults).toEqual({});
});

test("a lost link is replaced once, and the old one works until then", async ({ page }) => {
  const [address, { faults, check }] = ["bo@example.org", inspector(page)];
  const { name: campaign, tokens } = await server.create(demo("medokh"));
  await server.call("MailService/UpdateMail", { campaign, address }, tokens.marches);
  await confirmAddress(campaign, address);
  const useOldToken = () => server.call("CampaignService/GetCaller", {}, tokens.marches);

  await page.goto(`${server.url}/#campaign=${campaign}&lost`);
  await expect(page.getByLabel("Campaign")).toHaveValue(campaign);
  await page.getByLabel("Mail address").fill(address);
  await press(page, "Mail me a link");
  await expect(page.getByRole("main")).toContainText("a link is on its way");

  const link = await mailpit.link(address, "link");
  await page.goto(link);
  await expect(page).toHaveURL(`${server.url}/#campaign=${campaign}`);
  await page.getByRole("heading", { name: "Get back in" }).waitFor();
  await useOldToken();
  await push(page, "Take my seat");
  await expect(page.getByRole("dialog").getByLabel("Link to your seat", { exact: true })).toHaveValue(/&token=./);
  await page.keyboard.press("Escape");
  await expect(page.getByRole("banner")).toContainText(campaign);
  await expect(page).toHaveURL(/seat=marches$/);
  await expect(useOldToken()).rejects.toThrow();

  await page.goto(link);
  await push(page, "Take my seat");
  await expect(page.getByRole("alert")).toBeVisible();
  await expect(page.getByLabel("Campaign")).toHaveValue(campaign);
  await check("a used link");
  expect(faults).toEqual({});
});

test("a player sets, changes and removes an address, and the game master sees a refusal", async ({ page }) => {
  const { faults, check } = inspector(page);
  const { name: campaign, tokens } = await server.create(demo("medokh"));
  await server.call("MailService/UpdateMail", { campaign, address: "nobody@example.com" }, tokens.horde);
  await server.open(page, campaign, tokens.marches);
  await page.getByRole("tab", { name: "More" }).click();
  const mail = await unfold(page, "Mail");
  await expect(mail).toContainText("You have given no address.");
  await mail.getByLabel("Your mail address").fill("cy@example.org");
  await push(mail, "Save address");
  await expect(mail).toContainText("cy@example.org is not confirmed yet.");
  await confirmAddress(campaign, "cy@example.org");
  await page.evaluate(() => dispatchEvent(new Event("focus")));
  await expect(mail).toContainText("cy@example.org is confirmed, and gets all mail.");
  await expect(mail).not.toContainText("A mail has been sent");
  await expect(mail.getByRole("button", { name: "Replace the secret" })).toBeHidden();

  await mail.getByLabel("Your mail address").fill("cyril@example.org");
  await mail.getByLabel("Send me").selectOption("links");
  await push(mail, "Save address");
  await expect(mail).toContainText(/gets only links\.cyril@example\.org takes its place once/);
  await check("a player's mail");
  await push(mail, "Remove address");
  await confirm(page, "Remove");
  await expect(mail).toContainText("You have given no address.");
  await expect(mail.getByLabel("Your mail address")).toHaveValue("");

  await server.open(page, campaign, server.token);
  await page.getByRole("tab", { name: "Campaign" }).waitFor();
  await expect(row(await unfold(page, "Mail"), "Mail of horde")).toContainText("The last mail was refused: ");
  expect(faults).toEqual({});
});
