/** The host's lobby, and the game master's tab. */

import { clickOn, demo, expect, press, test } from "./fixtures.js";
import { confirm, file, part, row, startCreating, status, submit, tokenIn, unfold } from "./hosting.js";

test("the host starts a demo, and an invitation link seats its player", async ({ page, server }) => {
  await startCreating(page, server, "autumn", "A demo");
  await page.getByRole("combobox", { name: "Game" }).selectOption("medokh");
  await page.getByLabel("horde").check();
  await page.getByLabel("Schedule").fill("every 2 days");
  await page.getByLabel("End a turn early").check();
  await page.getByLabel("for my review").check();
  await press(page, "Create campaign");

  await expect(row(page, "horde")).toContainText("A bot plays it");
  await expect(page.getByRole("link", { name: "autumn", exact: true })).toBeVisible();
  const { settings, deadline } = await status(server, "autumn");
  expect(settings).toMatchObject({ schedule: "every 2 days", resolveWhenReady: true, review: true });
  expect(deadline).toBeDefined();

  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await press(page, "Copy the link for marches");
  await expect(page.getByText("The link for marches is copied")).toBeVisible();
  await page.goto(await page.evaluate(() => navigator.clipboard.readText()));
  await expect(page.getByRole("banner")).toContainText("The Marches");
  await expect(page.getByRole("tab", { name: "Campaign" })).toHaveCount(0);
});

test("the host generates a world, and hands a faction to a bot", async ({ page, server }) => {
  await startCreating(page, server, "wilds", "A generated world");
  await page.getByRole("combobox", { name: "Game" }).selectOption("medokh");
  await page.getByLabel("Width").fill("32");
  await page.getByLabel("Factions").fill("3");
  await page.getByLabel("World seed").fill("1");
  await press(page, "Create campaign");

  await expect(page.getByRole("textbox", { name: "Link for" })).toHaveCount(3);
  await page.getByRole("button", { name: "Hand to a bot" }).last().click();
  await expect(page.getByRole("dialog")).toContainText("its link stops working");
  expect((await status(server, "wilds")).seats.at(-1).occupant).toBe("OCCUPANT_PERSON");
  await confirm(page, "Hand to a bot");
  await expect(page.getByRole("textbox", { name: "Link for" })).toHaveCount(2);
  expect((await status(server, "wilds")).seats.at(-1).occupant).toBe("OCCUPANT_BOT");
  expect((await server.call("MapService/GetRules", { campaign: "wilds" })).board.width).toBe(32);
  await page.getByRole("link", { name: "Open wilds as game master" }).click();
  await expect(part(page, "Submissions")).toContainText("0 of 2 in");
});

test("the form's own figures make a world for every game", async ({ page, server }) => {
  const { games } = await server.call("CampaignService/ListGames", {});
  await startCreating(page, server, "", "A generated world");
  await page.getByLabel("World seed").fill("1");
  for (const { id } of games) {
    await page.getByLabel("Name").fill(id);
    await page.getByRole("combobox", { name: "Game" }).selectOption(id);
    await press(page, "Create campaign");
    await expect(page.getByRole("region", { name: `Invitations to ${id}` })).toBeFocused();
  }
});

test("a scenario's defects are listed by line, and a large one goes up in parts", async ({ page, server }) => {
  const broken = demo("medokh").replace("regiment = 28", "regimen = 28").replace('at = "12,7"', 'at = "99,7"');
  const lineOf = (text) => broken.split("\n").findIndex((line) => line.includes(text)) + 1;
  await startCreating(page, server, "filed", "A scenario file");
  await page.getByLabel("Scenario", { exact: true }).setInputFiles(file("mine.toml", broken));
  await press(page, "Create campaign");
  await expect(page.getByText(`mine.toml, line ${lineOf("regimen =")}:`)).toBeVisible();
  await expect(page.getByText(`mine.toml, line ${lineOf("99,7")}:`)).toBeVisible();

  const large = `# ${"-".repeat(97)}\n`.repeat(45_000) + demo("medokh").replace('"medokh"', '"mud.toml"');
  const rules = 'id = "mud"\nextends = "medokh"\ntroops.regiment.moves = 7';
  await page.getByLabel("Scenario", { exact: true }).setInputFiles(file("mine.toml", large));
  await page.getByLabel("Ruleset").setInputFiles(file("mud.toml", rules));
  await press(page, "Create campaign");
  await expect(page.getByRole("textbox", { name: "Link for" })).toHaveCount(4);
  expect((await status(server, "filed")).ruleset).toBe("mud");
});

test("the game master runs a turn, reviews it, plays it again and publishes it", async ({ page, server }) => {
  const { name, tokens } = await server.create(demo("medokh"), { settings: { schedule: "every 2 days" } });
  await server.open(page, name, server.token);
  const [turn, submissions, review] = ["Turn", "Submissions", "Review"].map((title) => part(page, title));

  const settings = await unfold(page, "Settings");
  await settings.getByLabel("for my review").check();
  await expect(row(submissions, "marches")).toContainText("missing");
  await submissions.getByText("Their orders").click();
  await submit(server, name, tokens.marches, "1 move 4,7");
  await submit(server, name, tokens.horde, "21 hold\n99 hold");
  await expect(row(submissions, "marches")).toContainText("submitted");
  await expect(row(submissions, "horde")).toContainText("in error");
  await expect(submissions).toContainText("1 move 4,7");

  // The tick has outlived those updates, and saving it leaves the deadline alone.
  const due = Date.parse((await status(server, name)).deadline);
  await press(settings, "Save settings");
  await expect(settings).toContainText("Saved.");
  await press(turn, "Extend");
  await page.getByLabel("Extend by").fill("36");
  await confirm(page, "Extend");
  await expect
    .poll(async () => Date.parse(await turn.locator("time").getAttribute("datetime")))
    .toBe(due + 36 * 3600e3);
  await press(turn, "Pause");
  await expect(page.getByRole("banner")).toContainText("Paused");
  await press(turn, "Resume");
  await expect(page.getByRole("banner")).not.toContainText("Paused");

  await press(turn, "Resolve now");
  await expect(page.getByRole("dialog")).toContainText("Nothing has come from greenwood, deephold.");
  await confirm(page, "Resolve");
  await press(review, "Discard");
  await confirm(page, "Discard");
  await expect(page.getByRole("banner")).toContainText("Paused");
  await press(turn, "Resolve now");
  await confirm(page, "Resolve");
  await review.getByText("Changes (").click();
  await expect(review.getByText("at 3,7 → 4,7")).toBeVisible();

  const rerun = await unfold(page, "Re-run");
  await rerun.getByLabel("Mended orders").fill("faction marches\n1 move 3,6");
  await expect(rerun.getByRole("button", { name: "Re-run" })).toBeDisabled();
  await press(rerun, "Try it first");
  await expect(rerun).toContainText("at 4,7 → 3,6");
  await expect(review).toContainText("at 3,7 → 4,7");
  await press(rerun, "Re-run");
  await expect(review.getByText("at 3,7 → 3,6")).toBeVisible();
  expect((await server.units(name))[1].at).toBe("3,7");

  await press(review, "Publish");
  await expect(page.getByRole("banner")).toContainText("Turn 2");
  await expect(review).toBeHidden();
  expect((await server.units(name))[1].at).toBe("3,6");
  await expect(await unfold(page, "Audit log")).toContainText(/publish.*rerun.*discard.*pause.*extend/s);
});

test("a live game's orders show as they are played, and its last turn can be played again", async ({
  page,
  server,
}) => {
  const { name, tokens } = await server.create(demo("peoples-tactics"));
  const { go } = await status(server, name);
  const unit = Object.values(await server.units(name)).find((unit) => unit.faction === go && !unit.aboard);
  await server.open(page, name, server.token);
  await page.getByText("Their orders").click();
  await submit(server, name, tokens[go], `${unit.id} hold`);
  await expect(part(page, "Submissions")).toContainText(`${unit.id} hold done`);
  await press(page, "Resolve now");
  await confirm(page, "Resolve");
  await expect(page.getByRole("banner")).toContainText("Turn 2");

  const rerun = await unfold(page, "Re-run");
  await rerun.getByLabel("Mended orders").fill(`faction ${go}\n${unit.id} hold`);
  await press(rerun, "Try it first");
  await expect(rerun).toContainText("The world comes out the same.");
  await press(rerun, "Re-run");
  await expect(rerun).toContainText("Turn 1 has been played again.");
});

test("the game master writes to a faction, and views the campaign as it", async ({ page, server }) => {
  const { name, tokens } = await server.create(demo("medokh"));
  await server.open(page, name, server.token);
  const message = await unfold(page, "Message");
  await message.getByLabel("Deephold").check();
  await message.getByLabel("Text").fill("The <b>bridge</b> is out.");
  await press(message, "Send message");
  await expect(message).toContainText("Sent to Deephold.");
  const read = async (token) => (await server.call("ReportingService/GetSnapshot", { campaign: name }, token)).messages;
  await expect.poll(() => read(tokens.deephold)).toMatchObject([{ text: "The <b>bridge</b> is out." }]);
  expect(await read(tokens.horde)).toBeUndefined();

  await (await unfold(page, "View as a faction")).getByRole("link", { name: "View as Deephold" }).click();
  await expect(page.getByRole("link", { name: "Back to game master" })).toBeVisible();
  await expect(page.getByRole("banner")).toContainText("Deephold");
  await expect(page.getByRole("tab", { name: "Campaign" })).toHaveCount(0);
  const known = await page.evaluate(async () => [...(await import("/main.js")).current().game.units.keys()]);
  expect(known).toContain("61");
  expect(known).not.toContain("41");
  await page.getByRole("link", { name: "Back to game master" }).click();
  await expect(page.getByRole("tab", { name: "Campaign" })).toBeVisible();
});

test("seats are replaced, revoked, handed to bots, added and removed", async ({ page, server }) => {
  const { name, tokens } = await server.create(demo("medokh"));
  const seatOf = async (token) => (await server.call("CampaignService/GetCaller", {}, token)).seat;
  const takeLink = async (seat) => {
    const link = await page.getByRole("textbox", { name: `Link for ${seat}` }).inputValue();
    await confirm(page, "Done");
    return tokenIn(link);
  };
  await server.open(page, name, server.token);
  const seats = await unfold(page, "Seats");

  await press(seats, "Revoke: marches");
  await confirm(page, "Cancel");
  expect((await seatOf(tokens.marches)).id).toBe("marches");
  await press(seats, "New link: marches");
  await confirm(page, "New link");
  expect((await seatOf(await takeLink("marches"))).id).toBe("marches");
  await expect(seatOf(tokens.marches)).rejects.toThrow();

  await press(seats, "Revoke: horde");
  await confirm(page, "Revoke");
  await expect(row(part(page, "Submissions"), "horde")).toContainText("open seat");
  await press(seats, "Hand to a bot: deephold");
  await confirm(page, "Hand to a bot");
  await expect(row(part(page, "Submissions"), "deephold")).toContainText("bot");

  await seats.getByLabel("Units that it commands").fill("2, 3");
  for (const [id, role, expected] of [
    ["vanguard", "ROLE_PLAYER", { faction: "marches", units: ["2", "3"] }],
    ["envoy", "ROLE_WATCHER", { faction: "marches" }],
    ["umpire", "ROLE_GAME_MASTER", {}],
  ]) {
    await seats.getByLabel("Name of the seat").fill(id);
    await seats.getByLabel("Role").selectOption(role);
    await press(seats, "Invite");
    expect(await seatOf(await takeLink(id))).toMatchObject({ id, role, ...expected });
  }
  await press(seats, "Remove: envoy");
  await confirm(page, "Remove");
  await expect(row(seats, "envoy")).toHaveCount(0);
});

test("edits are started from the map, checked by line, and applied", async ({ page, server }) => {
  const { name } = await server.create(demo("medokh"));
  await server.open(page, name, server.token);
  const edit = await unfold(page, "Edit the world");
  const text = edit.getByLabel("Edits");
  await clickOn(page, "3,7");
  await press(edit, "Move");
  await page.keyboard.type("4,7\nremove unit 99");
  await expect(text).toHaveValue("unit 1 at 4,7\nremove unit 99");
  await press(edit, "Apply");
  await press(edit, "Line 2");
  await page.keyboard.type('add faction teal name "<i>Teal</i>"');
  await press(edit, "Check");
  await expect(edit).toContainText("2 edits would be made");
  expect((await server.units(name))[1].at).toBe("3,7");

  await press(edit, "Apply");
  const link = await edit.getByRole("textbox", { name: "Link for teal" }).inputValue();
  await expect(row(part(page, "Submissions"), "teal")).toContainText("<i>Teal</i>");
  expect((await server.units(name))[1].at).toBe("4,7");
  await page.goto(link);
  await expect(page.getByRole("tab", { name: "Campaign" })).toHaveCount(0);
  await expect(page.getByRole("banner")).toContainText("<i>Teal</i>");
});

/** Plays a turn up to the question of a table battle in Bavaria, answering for the defenders on the way. */
async function comeToBattle(page, server, settings) {
  const { name, tokens } = await server.create(demo("napoleonic"), { settings });
  await submit(server, name, tokens.france, "1 move bavaria");
  await server.open(page, name, server.token);
  await press(page, "Resolve now");
  await confirm(page, "Resolve");
  for (const unit of [21, 31]) {
    const question = page.getByRole("form", { name: `1-retreat-${unit}` });
    await press(question, "stand");
    await expect(question).toHaveCount(0);
  }
  const sheet = page.getByRole("form", { name: "1-battle-bavaria" });
  await sheet.waitFor();
  return { name, sheet };
}

test("a table battle's result is entered from its sheet, on a phone", async ({ page, server }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  const { name, sheet } = await comeToBattle(page, server);
  await sheet.getByLabel(/cavalry lost by \w.* \(1\)/).fill("1");
  await sheet.getByLabel("infantry lost by Army of the Danube (21)").fill("3");
  await sheet.getByLabel("Winner").selectOption({ label: "France" });
  await expect(sheet.getByLabel("retreat to")).not.toContainText("Hesse");
  expect(await page.locator(".panels").evaluate((panels) => panels.scrollWidth - panels.clientWidth)).toBe(0);

  await sheet.getByLabel("retreat to").selectOption({ label: "Tyrol" });
  await press(sheet, "Enter result");
  await expect(page.getByRole("banner")).toContainText("Turn 2");
  const units = await server.units(name);
  expect(units[1]).toMatchObject({ at: "bavaria", troops: { infantry: 9, cavalry: 2 } });
  expect(units[21]).toMatchObject({ at: "tyrol", troops: { infantry: 3 } });
});

test("the die can settle a table battle, and the review shows it", async ({ page, server }) => {
  const { sheet } = await comeToBattle(page, server, { review: true });
  await press(sheet, "Let the die decide");
  await expect(part(page, "Review")).toContainText(/Bavaria: won by (France|Austria)/);
});

test("a waiting turn can be resolved with defaults", async ({ page, server }) => {
  await comeToBattle(page, server);
  await press(page, "Resolve with defaults");
  await confirm(page, "Resolve");
  await expect(page.getByRole("banner")).toContainText("Turn 2");
  await expect(part(page, "Questions")).toBeHidden();
});

/** Plays a turn with a table battle, and tries a re-run that asks its questions again. */
async function tryAskingAgain(page, server) {
  const { name, sheet } = await comeToBattle(page, server);
  await press(sheet, "Let the die decide");
  await expect(page.getByRole("banner")).toContainText("Turn 2");
  const rerun = await unfold(page, "Re-run");
  await rerun.getByLabel("Ask every question again").check();
  await press(rerun, "Try it first");
  return { name, sheet, rerun };
}

test("a trial says which questions it has used stand-ins for", async ({ page, server }) => {
  const { rerun } = await tryAskingAgain(page, server);
  await expect(rerun).toContainText("This is not the result");
  await expect(rerun).toContainText(/Questions that the re-run will ask.*The trial took “stand”/);
});

test("in a re-run, a battle's result that is refused keeps its figures and its error", async ({ page, server }) => {
  const { name, sheet, rerun } = await tryAskingAgain(page, server);
  await press(rerun, "Re-run");
  for (const unit of [21, 31]) await press(page.getByRole("form", { name: `1-retreat-${unit}` }), "stand");

  await sheet.getByLabel("infantry lost by Army of the Danube (21)").fill("3");
  await sheet.getByLabel("Winner").selectOption({ label: "France" });
  const winners = await sheet.getByLabel(/lost by .* \(1\)/).all();
  for (const lost of winners) await lost.fill(await lost.getAttribute("max"));
  await press(sheet, "Enter result");
  await expect(sheet.getByRole("alert")).toContainText("The winner must have troops left");
  for (const lost of winners) await lost.fill("0");
  await sheet.getByLabel("retreat to").selectOption({ label: "Tyrol" });
  await press(sheet, "Enter result");
  await expect.poll(async () => (await server.units(name))[21]).toMatchObject({ at: "tyrol", troops: { infantry: 3 } });
});

test("a new schedule keeps an extension, and an emptied setting goes back to its default", async ({ page, server }) => {
  const { name } = await server.create(demo("medokh"), { settings: { schedule: "every 2 days", holdAbove: 10 } });
  await server.call("CampaignService/ExtendDeadline", { campaign: name, by: `${10 * 86_400}s` });
  const { deadline } = await status(server, name);
  await server.open(page, name, server.token);
  const settings = await unfold(page, "Settings");
  await settings.getByLabel("Schedule").fill("every 3 days");
  await settings.getByLabel("Hold the turn if").fill("");
  await press(settings, "Save settings");
  await expect(settings).toContainText("Saved.");
  const after = await status(server, name);
  expect([after.deadline, after.settings.schedule, after.settings.holdAbove]).toEqual([
    deadline,
    "every 3 days",
    undefined,
  ]);
  await expect(settings.getByLabel("Hold the turn if")).toHaveValue("");
});
