/** The live copy. After every break it must be what a new snapshot shows. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test, type TestContext } from "node:test";
import { connect, file, Occupant, Stale, type Game } from "daymarch-client";
import { assertCurrent, CROWD, crowd, server, setUp } from "./rig.js";

/** Reads a game's updates one by one, until the test ends. */
function reader(t: TestContext, game: Game) {
  const updates = game.updates({ signal: t.signal });
  return async () => (await updates.next()).value;
}

async function follow(t: TestContext) {
  const campaign = await setUp(t);
  const game = await campaign.player.follow();
  return { ...campaign, game, next: reader(t, game) };
}

test("it follows turns, edits and messages", async (t) => {
  const { proxy, master, playTurn, game, next } = await follow(t);
  await next();
  await playTurn();
  await master.editWorld({ file: file("remove unit 1") });
  await master.sendMessage({ text: "Rain." });
  while (game.messages.length === 0 || game.units.has("1")) assert.ok((await next()).cursor);
  assert.deepEqual([game.turn, proxy.count("Watch")], [2, 1]);
  await game.refresh();
  await assertCurrent(game);
});

test("it picks up after a cut stream and a failing proxy", async (t) => {
  const { proxy, playTurn, retried, game } = await follow(t);
  proxy.fail(
    "Watch",
    (exchange) => exchange.relay(1).then(playTurn),
    (exchange) => exchange.refuse(502),
  );
  assert.ok(await game.waitForNextTurn());
  assert.deepEqual(retried, ["UNREACHABLE", "UNREACHABLE"]);
  await assertCurrent(game);
});

test("it gives up a silent stream", async (t) => {
  const { proxy, player, playTurn, retried } = await setUp(t);
  const game = await player.using({ patienceMs: 500 }).follow();
  proxy.fail("Watch", (exchange) => Promise.all([exchange.relay(1).then(playTurn), exchange.hang()]));
  await game.waitForNextTurn();
  assert.ok(retried.includes("TIMEOUT"));
  await assertCurrent(game);
});

test("it outlasts the server", async (t) => {
  const { playTurn, retried, game, next } = await follow(t);
  await next();
  await server.restart();
  await playTurn();
  assert.deepEqual([(await next()).turn, retried], [2, ["UNREACHABLE"]]);
  await assertCurrent(game);
});

test("an update that is cut between pieces is applied whole, and once", async (t) => {
  const { proxy, master } = await setUp(t);
  const sizes: number[] = [];
  const game: Game = await master.using({ onRetry: () => sizes.push(game.units.size) }).follow();
  const before = game.units.size;
  await master.editWorld({ file: crowd() });
  proxy.fail("Watch", (exchange) => exchange.relay(1));
  assert.deepEqual([(await reader(t, game)()).units.length, sizes], [CROWD, [before]]);
  await assertCurrent(game);
});

test("a re-run replaces the copy", async (t) => {
  const { master, playTurn, game, next } = await follow(t);
  const start = game.units.get("2")?.at;
  await playTurn();
  await game.refresh();
  assert.notEqual(game.units.get("2")?.at, start);
  await master.rerunTurn({ file: file("faction marches\n2 hold") });
  assert.deepEqual([(await next()).stale, game.units.get("2")?.at], [Stale.RERUN, start]);
  await assertCurrent(game);
});

test("an expired cursor replaces the copy", async (t) => {
  const { master, game, next } = await follow(t);
  await master.editWorld({ file: file("remove unit 1") });
  for (let turn = 1; turn <= 7; turn++) await master.resolveTurn();
  assert.equal((await next()).stale, Stale.EXPIRED);
  await assertCurrent(game);
});

test("revised rules are fetched", async (t) => {
  const { proxy, master, game } = await follow(t);
  const ruleset = readFileSync(`${process.env.DAYMARCH_GAMES}/medokh/ruleset.toml`, "utf8");
  await master.reviseRules({ ruleset: file(ruleset.replaceAll(game.rules.name, "Revised")) });
  proxy.fail("GetRules", (exchange) => exchange.loseAnswer());
  await game.refresh();
  assert.equal(game.rules.name, "Revised");
  await assertCurrent(game);
});

test("several waits at once apply nothing twice", async (t) => {
  const { playTurn, game } = await follow(t);
  await Promise.all([game.waitForNextTurn(), game.waitForNextTurn(), game.refresh(), playTurn()]);
  await game.refresh();
  assert.ok(game.feed.length > 0);
  await assertCurrent(game);
});

test("it ends when the token is revoked", async (t) => {
  const { master, game, next } = await follow(t);
  await next();
  await master.updateSeat({ seat: "marches", occupant: Occupant.NOBODY });
  await assert.rejects(next, { name: "DaymarchError", reason: "BAD_TOKEN" });
  await assert.rejects(game.waitForEnd(), { reason: "BAD_TOKEN" });
});

test("a change is for the turn that the copy shows", async (t) => {
  const { master, game } = await follow(t);
  await master.resolveTurn();
  await assert.rejects(game.markReady(), { reason: "WRONG_TURN", isOutdated: true });
});

test("goes in sequence are waited for, until the end", async (t) => {
  const { proxy, host } = await setUp(t);
  const { name, seats } = await host.createCampaign({ name: "goes", demo: "old-world" });
  const clients = await Promise.all(seats.map(({ token }) => connect({ server: proxy.url, token })));
  const [red, blue] = await Promise.all(clients.map((client) => client.follow()));
  assert.ok(await red.waitForGo());
  await assert.rejects(blue.waitForGo({ timeoutMs: 200 }), { reason: "TIMEOUT" });
  await assert.rejects(blue.waitForGo({ signal: AbortSignal.timeout(50) }), { name: "TimeoutError" });
  await red.markReady();
  await red.refresh();
  assert.deepEqual([red.isMyGo, await blue.waitForGo(), blue.isMyGo], [false, true, true]);
  await host.endCampaign({ campaign: name, winners: ["blue"] });
  assert.deepEqual([(await red.waitForEnd())?.winners, await blue.waitForGo()], [["blue"], false]);
});
