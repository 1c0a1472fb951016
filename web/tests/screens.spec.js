/** Every screen fits a phone, either way up, and axe-core finds nothing serious on it. */

import { readFileSync } from "node:fs";
import { demo, expect, press, test } from "./fixtures.js";
import { barriers, inspector, PHONES } from "./screen-checks.js";
import { WALKS, walker } from "./screens.js";

test.use({ hasTouch: true });

for (const [title, walk] of Object.entries(WALKS)) {
  test(`${title} fit a phone, and have no barriers`, async ({ page, server }) => {
    const { faults, check } = inspector(page);
    await walk(page, server, walker(page, check));
    expect(faults).toEqual({});
  });
}

test("a report that is saved as a page has no barriers", async ({ page, context, server }) => {
  const { name: campaign, tokens } = await server.create(demo("medokh"), { bots: ["horde"] });
  await server.call("TurnService/ResolveTurn", { campaign });
  await server.open(page, campaign, tokens.marches);
  await page.getByRole("tab", { name: "Reports" }).click();
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Save as a page")]);
  const report = await context.newPage();
  await report.setContent(readFileSync(await download.path(), "utf8"));
  await expect(report.getByRole("heading", { level: 1 })).toBeVisible();
  for (const colorScheme of ["light", "dark"]) {
    await report.emulateMedia({ colorScheme });
    expect(await barriers(report)).toEqual([]);
  }
});

test("on a phone the panel can take the map's room, until a unit is selected", async ({ page, server }) => {
  await page.setViewportSize(PHONES[3]);
  const { name, tokens } = await server.create(demo("peoples-tactics"));
  await server.open(page, name, tokens.red);
  const map = page.getByRole("application", { name: "Map" });
  await page.getByRole("button", { name: "Enlarge the panel" }).tap();
  await expect(map).toBeHidden();
  expect((await page.locator(".panels").boundingBox()).height).toBeGreaterThan((640 * 2) / 3);
  await page.getByRole("button", { name: "1st Armoured (2)" }).tap();
  await expect(map).toBeVisible();
});
