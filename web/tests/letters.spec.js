import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, press, ROOT, test } from "./fixtures.js";
import { confirm, part, submit, unfold } from "./hosting.js";

const BORDER = readFileSync(join(ROOT, "tests/system/scenarios/border.toml"), "utf8");
const tab = (page, name) => page.getByRole("tab", { name });

test("a letter reaches a phone as it is written, and its answer comes back in the thread", async ({
  page,
  phone,
  server,
}) => {
  const { name: campaign, tokens } = await server.create(BORDER);
  await Promise.all([server.open(page, campaign, tokens.france), server.open(phone, campaign, tokens.russia)]);
  await tab(page, "Letters").click();
  await expect(page.getByRole("tabpanel")).toContainText("The game master cannot read");
  await press(page, "New letter");
  await page.getByRole("checkbox", { name: "russia" }).check();
  await page.getByRole("textbox", { name: "Letter" }).fill("<b>Peace?</b>");
  await press(page, "Send letter");

  await expect(tab(phone, "Letters")).toHaveText("Letters1 unread");
  await tab(phone, "Letters").click();
  await phone.getByRole("button", { name: "<b>Peace?</b>" }).click();
  await expect(tab(phone, "Letters").getByText("unread")).toBeHidden();
  await phone.getByRole("textbox", { name: "Reply" }).fill("Never.");
  expect(await phone.getByRole("tabpanel").evaluate((panel) => panel.scrollWidth - panel.clientWidth)).toBe(0);

  // The writer began it as a private letter, and is stopped once.
  await server.call("CampaignService/UpdateCampaign", { campaign, settings: { openLetters: true } });
  await expect(phone.getByRole("tabpanel")).toContainText("The game master can read");
  await press(phone, "Send letter");
  await expect(phone.getByRole("alert")).toContainText("Press Send letter again");
  await press(phone, "Send letter");
  await expect(page.getByRole("article")).toContainText(["<b>Peace?</b>", "Open to the game masterNever."]);
});

test("a petition from the order editor leaves the orders on file, and gets its ruling", async ({
  page,
  phone,
  server,
}) => {
  const { name: campaign, tokens } = await server.create(BORDER);
  await submit(server, campaign, tokens.france, "1 hold");
  await Promise.all([server.open(page, campaign, tokens.france), server.open(phone, campaign, server.token)]);
  await tab(page, "Orders").click();
  const editor = page.getByRole("textbox", { name: "Order text" });
  await expect(editor).toHaveValue("1 hold\n");
  await editor.fill("petition Burn bridge #2");
  await press(page, "Submit changes");
  await expect(page.getByRole("tabpanel")).toContainText("Sent. The server has what you see: 1 order.");
  await expect(editor).toHaveValue("1 hold\npetition Burn bridge #2");

  const ruling = part(phone, "Ruling on france-1");
  await expect(ruling).toContainText("Burn bridge #2");
  await press(phone, "Resolve now");
  await expect(phone.getByRole("dialog")).toContainText("You have 1 petition to rule on.");
  await confirm(phone, "Cancel");
  await press(ruling, "Roll");
  const rolled = await ruling.getByText("Rolled 2d6").textContent();
  await ruling.getByRole("textbox", { name: "Ruling" }).fill("It burns.");
  await ruling.getByText("With edits").click();
  await ruling.getByRole("textbox", { name: "Edits" }).fill("remove unit 3");
  await press(ruling, "Rule");
  await expect(part(phone, "Petitions")).toContainText("None is open.");
  expect(Object.keys(await server.units(campaign))).toEqual(["1", "2", "4"]);

  await tab(page, "Letters").click();
  const petitions = await unfold(page, "Petitions");
  await expect(petitions.getByRole("article")).toContainText(`${rolled}The ruling, in turn 1It burns.`);
  await petitions.getByRole("textbox", { name: "Petition" }).fill("Bribe them.");
  await press(petitions, "Submit petition");
  await press(petitions, "Withdraw");
  await confirm(page, "Withdraw");
  await expect(petitions.getByRole("article", { name: "Petition france-2" })).toContainText("Withdrawn");
});
