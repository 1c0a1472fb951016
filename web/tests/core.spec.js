/** Getting in: links, tokens, and the page's own defences. */

import { Server, demo, expect, press, test } from "./fixtures.js";

test("the link that `up --demo` prints opens a game against bots, and outlasts a restart", async ({ page }) => {
  const server = new Server();
  const start = async () => {
    for await (const line of await server.start("--demo")) if (line.includes("#campaign=")) return line.trim();
  };
  try {
    const link = await start();
    await page.goto(link);
    await expect(page.getByRole("banner")).toContainText("Your go");
    await press(page, "End turn");
    await expect(page.getByRole("banner")).toContainText("Turn 2");

    await page.goto("about:blank");
    await server.stop();
    await start();
    await page.goto(link);
    await expect(page.getByRole("banner")).toContainText("Turn 2");
  } finally {
    await server.finish();
  }
});

test("a seat is forgotten only after a question", async ({ page, server }) => {
  const { name, tokens } = await server.create(demo("medokh"));
  await server.open(page, name, tokens.horde);
  await page.goto(server.url);
  await press(page, "Forget");
  await expect(page.getByRole("dialog")).toContainText("you will need your invitation link");
  await press(page, "Cancel");
  await page.reload();
  await press(page, "Forget");
  await press(page.getByRole("dialog"), "Forget");
  await expect(page.getByRole("link", { name: `${name}, as horde` })).toHaveCount(0);
});

test("a token leaves the address at once, survives a reload, and stops when it is revoked", async ({
  page,
  server,
}) => {
  const { name, tokens } = await server.create(demo("medokh"), { settings: { schedule: "every 3 days" } });
  await server.open(page, name, tokens.horde);
  expect(page.url()).not.toContain(tokens.horde);
  await page.reload();
  await expect(page.getByRole("timer")).toHaveText(/^(2d 23:5\d:\d\d|3d 00:00:00) left$/);

  await server.call("SeatService/UpdateSeat", { campaign: name, seat: "horde", occupant: "OCCUPANT_NOBODY" });
  await expect(page.getByRole("alert")).toContainText("or the campaign deleted. Ask your game master for a new link.");
  await page.getByLabel("Token or link").fill(tokens.marches);
  await page.getByRole("button", { name: "Enter" }).click();
  await expect(page.getByRole("banner")).toContainText("The Marches");
});

test("the page runs nothing inline, and parses no text as markup", async ({ browser, server }) => {
  const page = await browser.newPage();
  const policy = (await page.goto(server.url)).headers()["content-security-policy"];
  expect(policy).toMatch(/^default-src 'none'; script-src 'self';/);
  expect(policy).not.toContain("unsafe");
  const parse = () => document.createRange().createContextualFragment("<b>");
  await expect(page.evaluate(parse)).rejects.toThrow("TrustedHTML");
  await page.close();
});
