/** A club's spreadsheets become a campaign, and the campaign a workbook, in the browser alone. */

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, press, ROOT, test } from "./fixtures.js";
import { file, startCreating, status, unfold } from "./hosting.js";

const CLUB = ["territories.csv", "forces.csv", "treasuries.csv", "map.png"].map((name) =>
  join(ROOT, "crates/formats/tests/club", name),
);

test("an umpire starts from the club's sheets, writes the campaign out, and starts again from that", async ({
  page,
  server,
}, info) => {
  const picker = page.getByLabel("Sheets and picture");
  await startCreating(page, server, "club", "Spreadsheets");
  await page.getByRole("combobox", { name: "Game" }).selectOption("napoleonic");
  await picker.setInputFiles(file("map.csv", "Territory,Borders\nMetz,<b>Tool</b>\nToul,Metz"));
  await press(page, "Read the sheets");
  await expect(page.getByText("map.csv, line 2: Borders: Unknown territory `<b>Tool</b>`.")).toBeVisible();

  await picker.setInputFiles(CLUB);
  await page.getByLabel("First turn").fill("7");
  await page.getByLabel("Everyone knows the geography").check();
  await press(page, "Create campaign");
  await expect(page.getByText("The column `Commander` is passed over")).toBeVisible();
  const { campaigns = [] } = await server.call("CampaignService/ListCampaigns", {});
  expect(campaigns.map(({ name }) => name)).not.toContain("club");
  await press(page, "Create campaign");
  await page.getByRole("link", { name: "Open club as game master" }).click();

  const saved = [];
  page.on("download", (download) => saved.push(download));
  const writing = await unfold(page, "Write out");
  await press(writing, "Download a workbook");
  await expect(writing).toContainText("Left out: orders");
  await expect
    .poll(() => saved.map((one) => one.suggestedFilename()).sort())
    .toEqual(["club-map.png", "club-turn-7.xlsx"]);
  const paths = saved.map((one) => info.outputPath(one.suggestedFilename()));
  await Promise.all(saved.map((one, nth) => one.saveAs(paths[nth])));
  expect(readFileSync(info.outputPath("club-map.png")).equals(readFileSync(CLUB[3]))).toBe(true);

  await page.goto("about:blank");
  await startCreating(page, server, "again", "Spreadsheets");
  await page.getByRole("combobox", { name: "Game" }).selectOption("napoleonic");
  await picker.setInputFiles(paths);
  await press(page, "Create campaign");
  await expect(page.getByRole("link", { name: "Open again as game master" })).toBeVisible();
  expect((await status(server, "again")).turn).toBe(7);
  const { units } = await server.call("MapService/GetView", { campaign: "again" });
  expect(units).toHaveLength(50);
});
