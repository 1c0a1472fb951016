/** Connecting, errors, retries and large messages. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect } from "node:util";
import * as daymarch from "daymarch-client";
import { Code, connect, file, Outcome, type DaymarchError } from "daymarch-client";
import { CROWD, crowd, server, setUp, type Exchange } from "./rig.js";

const loseAnswer = (exchange: Exchange) => exchange.loseAnswer();
const hang = (exchange: Exchange) => exchange.hang();

test("the environment gives a server and a token, but no token to a link", async (t) => {
  const { proxy, name, seats } = await setUp(t);
  Object.assign(process.env, { DAYMARCH_SERVER: `${proxy.url}/`, DAYMARCH_TOKEN: seats[1].token });
  const game = await (await connect()).follow();
  assert.deepEqual([game.status.name, game.faction], [name, seats[1].faction]);
  assert.ok(!inspect(game).includes(seats[1].token));
  await assert.rejects(connect(`${proxy.url}/#campaign=${name}`), /token is needed/);
});

test("a wrong address or token is named as such", async (t) => {
  const { proxy } = await setUp(t);
  await assert.rejects(connect({ server: "127.0.0.1", token: "t" }), /starts with http/);
  await assert.rejects(connect({ server: `${proxy.url}es`, token: "t" }), { reason: "NOT_DAYMARCH" });
  await assert.rejects(connect({ server: proxy.url, token: "wrong" }), { reason: "BAD_TOKEN" });
});

test("every request has its method", () => {
  const requests = Object.keys(daymarch).filter((name) => name.endsWith("RequestSchema"));
  assert.ok(requests.includes("TestWebhookRequestSchema"));
  for (const request of requests) {
    const method = request[0].toLowerCase() + request.slice(1, -"RequestSchema".length);
    assert.ok(method in daymarch.Client.prototype, method);
  }
});

test("a refusal has a code, a reason and metadata, and is not retried", async (t) => {
  const { player, retried } = await setUp(t);
  await assert.rejects(player.markReady({ turn: 7 }), { code: Code.FailedPrecondition, reason: "WRONG_TURN" });
  const toVolcano = player.getRoute({ unit: "1", to: "10,2" });
  await assert.rejects(toVolcano, { reason: "CLOSED_TERRAIN", metadata: { rule: "KM-4" } });
  assert.deepEqual(retried, []);
});

test("a bad scenario comes with its defects", async (t) => {
  const { host } = await setUp(t);
  const creation = host.createCampaign({ name: "bad", scenario: file("\n\n= 1", "bad.toml") });
  await assert.rejects(creation, ({ reason, partial, defects }: DaymarchError) => {
    assert.deepEqual([reason, partial?.$typeName], ["BAD_SCENARIO", "daymarch.v1.CreateCampaignResponse"]);
    assert.equal(defects.map(({ file, line }) => `${file}:${line}`).join(), "bad.toml:3");
    return true;
  });
});

test("a change counts once through every kind of failure", async (t) => {
  const { proxy, master, player } = await setUp(t);
  const refusals = [502, 504].map((status) => (exchange: Exchange) => exchange.refuse(status));
  proxy.fail("SendMessage", loseAnswer, ...refusals, hang);
  await master.using({ patienceMs: 1000 }).sendMessage({ text: "Once." });
  assert.equal((await player.follow()).messages.map(({ text }) => text).join(), "Once.");
  assert.ok(proxy.count("SendMessage") >= 5);
});

test("a retry does not land in the next turn", async (t) => {
  const { proxy, master, player } = await setUp(t);
  proxy.fail("SubmitOrders", () => master.resolveTurn());
  await assert.rejects(player.submitOrders({ file: file("1 hold") }), { reason: "WRONG_TURN" });
  assert.deepEqual((await player.listOrders()).orders, []);
});

test("a lost answer is given again in the next turn", async (t) => {
  const { proxy, master, player, retried } = await setUp(t);
  proxy.fail("SubmitOrders", (exchange) => exchange.loseAnswer().then(() => master.resolveTurn()));
  const { turn, orders } = await player.submitOrders({ orders: [{ unit: "1", kind: { case: "hold", value: {} } }] });
  assert.deepEqual([turn, orders[0].outcome, retried], [1, Outcome.ACCEPTED, ["UNREACHABLE"]]);
  assert.deepEqual((await player.listOrders()).orders, []);
});

test("an overloaded server is asked again", async (t) => {
  const { player, name, retried } = await setUp(t);
  await server.restart("--max-rate=2");
  t.after(() => server.restart());
  while (!retried.includes("OVERLOADED")) assert.equal((await player.getCaller()).campaign, name);
});

test("a call ends when its time is up, or its signal says so", async (t) => {
  const { proxy, player } = await setUp(t);
  const [stop, reason] = [new AbortController(), new Error("Enough.")];
  proxy.fail("GetRules", hang);
  await assert.rejects(player.getRules({}, { timeoutMs: 200 }), { code: Code.DeadlineExceeded, reason: "TIMEOUT" });
  proxy.fail("GetView", () => stop.abort(reason));
  await assert.rejects(player.getView({}, { signal: stop.signal }), (error) => error === reason);
});

test("what could happen twice is not sent again", async (t) => {
  const { proxy, player } = await setUp(t);
  await server.restart(`--allow-webhook=${proxy.url}-hook`);
  const { webhook } = await player.createWebhook({ url: `${proxy.url}-hook` });
  proxy.fail("TestWebhook", loseAnswer);
  await assert.rejects(player.testWebhook({ webhook: webhook?.id }), { reason: "UNREACHABLE" });
  assert.equal(proxy.count("daymarch-hook"), 1);
});

test("a deletion whose answer is lost succeeds", async (t) => {
  const { proxy, master } = await setUp(t);
  await master.endCampaign();
  proxy.fail("DeleteCampaign", loseAnswer);
  await master.deleteCampaign();
  await assert.rejects(master.deleteCampaign({ turn: 1 }), { reason: "UNKNOWN_CAMPAIGN" });
});

test("large files go up in parts, and come down whole", async (t) => {
  const { proxy, host, master } = await setUp(t);
  proxy.fail("Upload", (exchange) => exchange.relay(), loseAnswer);
  assert.equal((await master.editWorld({ file: crowd() })).edits.length, CROWD);
  const { data } = await master.exportCampaign();
  assert.ok(data.length > 1 << 20);
  await host.importCampaign({ name: "copy", export: file(data) });
  assert.deepEqual(await host.getView({ campaign: "copy" }), await master.getView());
});

test("a file that a restart has lost is uploaded again", async (t) => {
  const { proxy, player } = await setUp(t);
  proxy.fail("SubmitOrders", () => server.restart());
  const value = `# ${"é".repeat(100)}\n`.repeat(6000) + "1 hold";
  const { orders } = await player.submitOrders({ file: { name: "long.orders", content: { case: "text", value } } });
  assert.equal(orders.map(({ file, line }) => `${file}:${line}`).join(), "long.orders:6001");
});

test("a request that a proxy would refuse is not sent", async (t) => {
  const { proxy, player } = await setUp(t);
  const orders = Array.from({ length: 20_000 }, () => ({ unit: "u".repeat(64) }));
  await assert.rejects(player.submitOrders({ orders }), { reason: "TOO_LARGE", message: /as text/ });
  assert.equal(proxy.count("SubmitOrders"), 0);
});
