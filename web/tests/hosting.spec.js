/** What the command line does for a host or a game master, done in the browser. */

import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { json } from "node:stream/consumers";
import { clickOn, demo, expect, press, ROOT, Server, test } from "./fixtures.js";
import * as hosting from "./hosting.js";

const { command, confirm, file, linkFor, openLobby, part, resolve, row, startCreating, status, tokenIn, unfold } =
  hosting;

async function exported(page, within) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(within, "Export")]);
  const path = await download.path();
  return { name: download.suggestedFilename(), path, bytes: readFileSync(path) };
}

/** Runs some work with a server of its own, which is started with these options. */
async function withServer(options, work) {
  const server = new Server();
  await server.start(...options);
  await work(server).finally(() => server.finish());
}

test("a host with only a browser runs a campaign from its creation to its deletion", async ({
  page,
  phone,
  server,
}) => {
  await startCreating(page, server, "saga", "A demo");
  await page.getByRole("combobox", { name: "Game" }).selectOption("medokh");
  await page.getByLabel("Set my own victory conditions").check();
  await page.getByLabel("after this turn").fill("30");
  await press(page, "Create campaign");
  await phone.goto(await linkFor(page, "marches"));
  await page.getByRole("link", { name: "Open saga as game master" }).click();
  expect((await status(server, "saga")).settings.victory).toEqual({ lastTurn: 30 });

  const victory = await unfold(page, "Victory");
  await victory.getByLabel("Conquest").check();
  await victory.getByLabel("all of these places").fill("99,99");
  await press(victory, "Save conditions");
  await expect(victory.getByRole("alert")).toContainText("99,99");
  await victory.getByLabel("all of these places").fill("12,7, 4,7");
  await clickOn(page, "3,7");
  await press(victory, "Add 3,7");
  await press(victory, "Save conditions");
  await expect(victory.getByRole("listitem")).toHaveCount(3);
  const own = ["12,7", "4,7", "3,7"];
  expect((await status(server, "saga")).settings.victory).toEqual({ conquest: true, own, lastTurn: 30 });

  const orders = await unfold(page, "Enter orders");
  await orders.getByLabel("Orders to enter").fill("faction marches\n1 move 4,7\nfaction horde\n21 hold");
  await press(orders, "Check orders");
  await expect(orders).toContainText("2 orders would be taken, and 0 refused.");
  await expect(part(page, "Submissions")).toContainText("0 of 4 in");
  await press(orders, "Enter orders");
  await expect(part(page, "Submissions")).toContainText("2 of 4 in");
  await resolve(page);
  await expect(page.getByRole("banner")).toContainText("Turn 2");

  await phone.getByRole("tab", { name: "More" }).click();
  const proof = await unfold(phone, "Fair dice");
  await expect(proof).toContainText((await status(server, "saga")).seed.commitment);
  await expect(proof.getByRole("button", { name: "Verify" })).toBeHidden();

  const keeping = await unfold(page, "Export, archive or delete");
  await expect(keeping.getByRole("button", { name: "Delete" })).toBeDisabled();
  const ending = await unfold(page, "End the campaign");
  await ending.getByLabel("The Marches").check();
  await ending.getByLabel("What the players are told").fill("The <b>others</b> have conceded.");
  await press(ending, "End the campaign");
  await confirm(page, "Cancel");
  expect((await status(server, "saga")).ending).toBeUndefined();
  await press(ending, "End the campaign");
  await confirm(page, "End it");
  await expect(phone.getByText("The <b>others</b> have conceded.")).toBeVisible();
  const { ending: end, seed } = await status(server, "saga");
  expect(end.winners).toEqual(["marches"]);

  await phone.getByRole("tab", { name: "More" }).click();
  await expect(proof).toContainText(`${seed.seed}This browser has hashed the salt and the seed: they match.`);
  await press(proof, "Verify");
  await expect(proof).toContainText("Of 1 turn, 1 verified: 1 from their orders");
  await expect(await unfold(phone, "Audit log")).toContainText("Won by marches");

  await page.getByRole("tab", { name: "Campaign" }).click();
  await expect(page.getByText("missing").filter({ visible: true })).toHaveCount(0);
  await press(keeping, "Delete");
  await page.getByLabel("To go on, type saga").fill("sag");
  await confirm(page, "Delete for good");
  await expect(page.getByRole("dialog")).toBeVisible();
  await page.getByLabel("To go on, type saga").fill("saga");
  await confirm(page, "Delete for good");
  await expect(page.getByRole("heading", { name: "Campaigns" })).toBeVisible();
  await expect(status(server, "saga")).rejects.toThrow("There is no campaign");
});

test("every setting can be given at the start, and the settings show it afterwards", async ({ page, server }) => {
  await startCreating(page, server, "strict", "A generated world");
  await page.getByRole("combobox", { name: "Game" }).selectOption("peoples-tactics");
  await page.getByLabel("World seed").fill("1");
  await page.getByLabel("Bots play").fill("blue, yellow");
  await page.getByText("More settings").click();
  await page.getByLabel("take their goes").selectOption("All at once");
  await page.getByLabel("keeps missing").selectOption("Has a bot stand in");
  const figures = { misses: "3", percentage: "75", "to answer": "36", remind: "0", outage: "1.5", "die settles": "9" };
  for (const [label, figure] of Object.entries(figures)) await page.getByLabel(label).fill(figure);
  await press(page, "Create campaign");
  await page.getByRole("link", { name: "Open strict as game master" }).click();

  const { mode, seats, settings } = await status(server, "strict");
  expect(mode).toBe("MODE_TOGETHER");
  expect(seats.filter(({ occupant }) => occupant === "OCCUPANT_BOT").map(({ id }) => id)).toEqual(["blue", "yellow"]);
  expect(settings).toMatchObject({ fallback: "FALLBACK_BOT", fallbackAfter: 3, holdAbove: 75, tableAbove: 9 });
  expect([settings.answerWithin, settings.reminder, settings.grace].map(parseFloat)).toEqual([36 * 3600, 0, 5400]);

  const form = await unfold(page, "Settings");
  await expect(form.getByLabel("outage")).toHaveValue("90");
  await form.getByLabel("Never fight").check();
  await form.getByLabel("to answer").fill("");
  await form.getByLabel("Schedule").fill("every 2 days");
  await press(form, "Save settings");
  await expect(form).toContainText("Saved.");
  const schedule = "every 2 days";
  const changes = { schedule, answerWithin: undefined, tableAbove: 2 ** 32 - 1 };
  expect((await status(server, "strict")).settings).toEqual({ ...settings, ...changes });
  await expect(form.getByLabel("die settles")).toHaveValue("");

  const day = new Date(Date.now() + 30 * 86_400e3).toISOString().slice(0, 10);
  await press(page, "Extend");
  await page.getByLabel("Or until").fill(`${day}T21:00`);
  await confirm(page, "Extend");
  const due = async () => Date.parse((await status(server, "strict")).deadline);
  await expect.poll(due).toBe(Date.parse(`${day}T21:00`));
});

test("behind a proxy, large exports pass between the page and the command line", async ({ page, server, front }) => {
  const { name } = await server.create(demo("medokh"));
  // Random comments, which the campaign keeps and cannot compress.
  for (const fromTurn of [7, 8, 9]) {
    const noise = randomBytes(600_000).toString("base64").replace(/.{80}/g, "# $&\n");
    const text = `${noise}\n${readFileSync(join(ROOT, "games/medokh/ruleset.toml"), "utf8")}`;
    await server.call("CorrectionService/ReviseRules", { campaign: name, fromTurn, ruleset: { text } });
  }
  await server.call("TurnService/ResolveTurn", { campaign: name });
  await openLobby(page, { url: front.url, token: server.token });
  await press(page, `Manage ${name}`);
  // An export goes into the audit log, so no two are alike. The file is compared with what the server has sent.
  let pieces;
  await page.route("**/*.CampaignService/ExportCampaign", async (route) => {
    const response = await route.fetch();
    pieces = (await response.text()).trim().split("\n");
    await route.fulfill({ response });
  });
  const saved = await exported(page, row(page, name));
  expect(saved.name).toBe(`${name}.export`);
  expect(pieces.length).toBeGreaterThan(1);
  expect(saved.bytes.equals(Buffer.concat(pieces.map((line) => Buffer.from(JSON.parse(line).data, "base64"))))).toBe(
    true,
  );
  await command(server, "campaign", "import", saved.path, "--name", "copy");
  const written = await command(server, "campaign", "export", "copy", "-o", "-");
  expect(written.length).toBeGreaterThan(2 ** 20);

  const importing = await unfold(page, "Import a campaign");
  await importing.getByLabel("Exported file").setInputFiles(file("cut.export", saved.bytes.subarray(0, 2000)));
  await importing.getByLabel("Import it as").fill("twin");
  await press(importing, "Import");
  await expect(importing.getByRole("alert")).toContainText(/damaged|cut short/);
  await importing.getByLabel("Exported file").setInputFiles(file("copy.export", written));
  await press(importing, "Import");
  const link = await linkFor(page.getByRole("region", { name: "Invitations to twin" }), "horde");
  expect(link).toBe(`${front.url}/#campaign=twin&token=${tokenIn(link)}`);
  await expect(page.getByText("works only on this machine")).toBeVisible();
  await expect(row(page, "twin")).toContainText("paused");
  expect((await status(server, "twin")).hash).toBe((await status(server, name)).hash);
  await page.goto(link);
  await expect(page.getByRole("banner")).toContainText("Turn 2");
  expect(front.refused).toEqual([]);
});

test("an export that is cut short saves nothing", async ({ page, server, front }) => {
  const { name } = await server.create(demo("medokh"));
  const downloads = [];
  page.on("download", (download) => downloads.push(download));
  front.faults.ExportCampaign = (response) => response.write('{"data":"AAAA"}\n', () => response.destroy());
  await openLobby(page, { url: front.url, token: server.token });
  await press(page, `Manage ${name}`);
  await press(row(page, name), "Export");
  await expect(row(page, name).getByRole("alert")).toContainText("cannot be reached");
  expect(downloads).toEqual([]);
});

test("verifying shows how far the server has got, and then the turns at fault", async ({ page, server, front }) => {
  const { name } = await server.create(demo("medokh"));
  const activities = [{ kind: "ACTIVITY_KIND_VERIFY", step: "replaying the turns", done: 1, total: 4 }];
  const asked = new Promise((resolve) => (front.faults.VerifyCampaign = resolve));
  front.faults.ListActivities = (response) => response.end(JSON.stringify({ activities }));
  await openLobby(page, { url: front.url, token: server.token });
  await page.getByRole("link", { name, exact: true }).click();
  const dice = await unfold(page, "Fair dice");
  await press(dice, "Verify");
  await expect(dice).toContainText("Replaying the turns");
  await expect(dice.getByRole("progressbar")).toHaveJSProperty("position", 1 / 4);
  const turns = [
    { turn: 1, hash: "aa", replayed: true },
    { turn: 2, hash: "bb", fault: "It gives cc." },
  ];
  (await asked).end(JSON.stringify({ turns }));
  await expect(dice.getByRole("alert")).toContainText("does not agree with itself");
  await expect(dice.getByRole("listitem")).toHaveText(["Turn 2 was published as bb. It gives cc."]);
});

test("the lobby archives a campaign, lists it apart, and brings it back", async ({ page, server }) => {
  const { name } = await server.create(demo("medokh"));
  await openLobby(page, server);
  await press(page, `Manage ${name}`);
  await press(page, "Archive");
  await confirm(page, "Archive");
  await press(part(page, "Archived"), `Manage ${name}`);
  expect((await status(server, name)).state).toBe("CAMPAIGN_STATE_ARCHIVED");
  await expect(page.getByRole("button", { name: "Delete" })).toBeEnabled();
  await press(page, "Bring back");
  await expect(row(page, name)).toContainText("open");
  await expect(row(part(page, "Archived"), name)).toHaveCount(0);
});

test("a game master's seat revises the rules, now or later, and withdraws them", async ({ page, server }) => {
  const { name: campaign } = await server.create(demo("medokh"));
  const { seat } = await server.call("SeatService/CreateSeat", { campaign, seat: "umpire", role: "ROLE_GAME_MASTER" });
  const moves = async () =>
    (await server.call("MapService/GetRules", { campaign })).troops.find(({ word }) => word === "regiment").moves;
  const usual = await moves();
  await server.open(page, campaign, seat.token);
  await expect(await unfold(page, "Archive")).toContainText("Only the host can export or delete it.");
  const rules = await unfold(page, "Rules");
  await rules.getByLabel("New rules").fill('id = "mud"\nextends = "medokh"\ntroops.regiment.movs = 7');
  await press(rules, "Revise the rules");
  await expect(rules.getByRole("listitem")).toContainText(/Line 3.*movs/);

  const mud = 'id = "mud"\nextends = "medokh"\ntroops.regiment.moves = 7';
  await rules.getByLabel("Or from a file").setInputFiles(file("mud.toml", Buffer.from(`\ufeff${mud}`, "utf16le")));
  await rules.getByLabel("From turn").fill("5");
  await press(rules, "Revise the rules");
  await press(rules, "Withdraw the rules for turn 5");
  expect([(await status(server, campaign)).newRulesFrom, await moves()]).toEqual([[5], usual]);
  await confirm(page, "Withdraw");
  await expect(rules.getByRole("listitem")).toHaveCount(0);

  await rules.getByLabel("From turn").fill("");
  await press(rules, "Revise the rules");
  await expect(rules).toContainText(/In force: .* \(mud\)/);
  expect(await moves()).toBe(7);

  await press(rules, "Type instead");
  await rules.getByLabel("New rules").fill("");
  await rules.getByLabel("Start from a built-in game").selectOption("medokh");
  await press(rules, "Revise the rules");
  await expect(rules).toContainText(/In force: .* \(medokh\)/);
  expect(await moves()).toBe(usual);
});

test("a further seat is assigned other units", async ({ page, server }) => {
  const { name: campaign } = await server.create(demo("medokh"));
  const seat = { seat: "van", role: "ROLE_PLAYER", faction: "marches", units: ["2"] };
  await server.call("SeatService/CreateSeat", { campaign, ...seat });
  await server.open(page, campaign, server.token);
  await press(await unfold(page, "Seats"), "Assign units: van");
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Units").fill("1, 999");
  await confirm(page, "Assign");
  await expect(dialog.getByRole("alert")).toContainText("999");
  await dialog.getByLabel("Units").fill("1, 3");
  await confirm(page, "Assign");
  await expect(row(part(page, "Seats"), "van")).toContainText("commands 1, 3");
});

test("where factions play in sequence, only one whose go has come is missing", async ({ page, server }) => {
  const recipe = { ruleset: "peoples-tactics", width: 30, height: 20, factions: 4, units: 24, seed: 1 };
  const { seats } = await server.call("CampaignService/CreateCampaign", { name: "goes", recipe });
  const [first, second, third, open] = seats.map(({ id }) => id);
  await server.call("SeatService/UpdateSeat", { campaign: "goes", seat: open, occupant: "OCCUPANT_NOBODY" });
  await server.open(page, "goes", server.token);
  const chips = part(page, "Submissions").locator(".chip");
  await expect(chips).toHaveText(["missing", "yet to play", "yet to play", "open seat"]);
  await server.call("TurnService/MarkReady", { campaign: "goes", asFaction: first });
  await expect(chips).toHaveText(["has played", "missing", "yet to play", "open seat"]);
  await press(page, "Resolve now");
  await expect(page.getByRole("dialog")).toContainText(
    `Nothing has come from ${second}.The go of ${third} has not come`,
  );
});

test("a player adds and tests a webhook, which the game master can remove but not read", async ({ page, phone }) => {
  const calls = [];
  let answer = 500;
  const receiver = createServer(async (request, response) => {
    calls.push(await json(request));
    response.writeHead(answer).end();
  }).unref();
  await once(receiver.listen(0, "127.0.0.1"), "listening");
  const allowed = `http://127.0.0.1:${receiver.address().port}/hooks`;

  await withServer(["--allow-webhook", allowed], async (server) => {
    const { name, tokens } = await server.create(demo("medokh"));
    await server.open(phone, name, tokens.horde);
    await phone.getByRole("tab", { name: "More" }).click();
    const own = await unfold(phone, "Webhooks");
    await own.getByLabel("It is for").selectOption("A program");
    await own.getByLabel("A turn is published").check();
    await own.getByLabel("Address").fill(`${allowed}-other`);
    await press(own, "Add webhook");
    await expect(own.getByRole("alert")).toContainText("allow");
    await own.getByLabel("Address").fill(`${allowed}/horde`);
    await press(own, "Add webhook");
    await expect(own.getByRole("textbox", { name: "Secret" })).toHaveValue(/^whsec_/);
    await press(own, "Test");
    await expect(own.getByRole("listitem")).toContainText(/Last called .*500/);
    answer = 204;
    await press(own, "Test");
    await expect(own.getByRole("listitem")).toContainText("The receiver took it.");

    await server.open(page, name, server.token);
    await resolve(page);
    await expect.poll(() => calls.map(({ type }) => type)).toEqual(["webhook.test", "webhook.test", "turn.published"]);
    const all = await unfold(page, "Webhooks");
    await expect(all.getByRole("listitem")).toContainText(/added by horde.*When a turn is published\./);
    await expect(all.getByRole("button", { name: "Test" })).toHaveCount(0);
    await press(all, "Remove");
    await confirm(page, "Remove");
    await expect(all).toContainText("There are none.");
  });
  receiver.close();
});

test("invitations lead to the public address, or else to where the page was opened", async ({ page, server }) => {
  const invite = async (host) => {
    await startCreating(page, host, "far", "A demo");
    await press(page, "Create campaign");
    const link = await page.getByRole("textbox", { name: "Link for" }).first().inputValue();
    await expect(page.getByText("works only on this machine")).toHaveCount(0);
    return link.split("#")[0];
  };
  const url = server.url.replace("127.0.0.1", "daymarch.test");
  expect(await invite({ url, token: server.token })).toBe(`${url}/`);
  await withServer(["--public-url", "https://club.example/daymarch"], async (named) => {
    expect(await invite(named)).toBe("https://club.example/daymarch/");
  });
});

test("the host moves a campaign to another instance", async ({ page }, { outputDir }) => {
  const env = { ...process.env, DAYMARCH: hosting.DAYMARCH, DAYMARCH_CLUSTER_SECRET: randomBytes(24).toString("hex") };
  const started = [];
  /** Starts a program, and gives what each pattern finds in its output. */
  const start = async (program, words, ...patterns) => {
    const child = spawn(program, words, { env, stdio: ["ignore", "pipe", "ignore"] });
    started.unshift({ child, exit: once(child, "exit") });
    let text = "";
    for await (const line of createInterface(child.stdout)) if (patterns.at(-1).test((text += `${line}\n`))) break;
    return patterns.map((pattern) => text.match(pattern)[1]);
  };
  try {
    const patterns = [/running on (\S+),/, /DAYMARCH_SERVER=(\S+)/, /(Ctrl-C)/];
    const [nats, url] = await start(join(ROOT, "scripts/cluster"), [outputDir, "127.0.0.1:0"], ...patterns);
    const cluster = { url, token: readFileSync(join(outputDir, "admin.token"), "utf8").trim() };
    const maps = async () =>
      JSON.parse(await command(cluster, "instances", "--json")).instances.filter(({ service }) => service === "map");
    await startCreating(page, cluster, "nomad", "A demo");
    await press(page, "Create campaign");
    await expect(row(page, "nomad")).toBeVisible();
    await start(hosting.DAYMARCH, ["serve", "map", "--nats", nats, "--data", join(outputDir, "2")], /(listening)/);
    await expect.poll(maps).toHaveLength(2);
    const { id } = (await maps()).find(({ campaigns }) => !campaigns?.length);

    const instances = await unfold(page, "Instances");
    await instances.getByLabel("To the map instance").selectOption(id);
    await press(instances, "Move");
    await expect(instances).toContainText("nomad has moved.");
    await expect(instances.getByRole("listitem").filter({ hasText: id })).toContainText("Keeps nomad");
  } finally {
    for (const { child, exit } of started) await (child.kill(), exit);
  }
});
