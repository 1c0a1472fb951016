/** What a program in plain JavaScript can get wrong. `as never` gets it past the compiler. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { ArgumentError, connect, file, Outcome } from "daymarch-client";
import { server, setUp } from "./rig.js";

async function assertRefused(attempt: () => unknown, path: string, advice: RegExp) {
  await assert.rejects(Promise.resolve().then(attempt), (error) => {
    assert.ok(error instanceof ArgumentError, String(error));
    assert.equal(error.path, path);
    assert.ok(error.message.includes(path));
    assert.match(error.message, advice);
    return true;
  });
}

test("a request with an unknown key or a wrong type is not sent", async (t) => {
  const { proxy, master } = await setUp(t);
  const order = (kind: unknown) => ({ orders: [{ unit: "1" }, { unit: "2", kind }] });
  const mistakes = [
    ["editWorld", { validate_only: true }, ".validate_only", /mean `validateOnly`/],
    ["editWorld", { validateOnly: "false" }, ".validateOnly", /true or false/],
    ["editWorld", { validateOnly: null }, ".validateOnly", /true or false/],
    ["editWorld", { turn: "1" }, ".turn", /whole number/],
    ["editWorld", { turn: 1.5 }, ".turn", /whole number/],
    ["editWorld", { revision: -1n }, ".revision", /from 0 to 18446744073709551615/],
    ["editWorld", { constructor: 1 }, ".constructor", /unknown/],
    ["getView", { as_faction: "horde" }, ".as_faction", /mean `asFaction`/],
    ["getView", "horde", "", /GetViewRequest/],
    ["watch", { cursr: "" }, ".cursr", /mean `cursor`/],
    ["submitOrders", { flie: file("1 hold") }, ".flie", /mean `file`/],
    ["submitOrders", { text: "1 hold" }, ".text", /file\(\.\.\.\)/],
    ["submitOrders", { file: "1 hold" }, ".file", /file\(\.\.\.\)/],
    ["submitOrders", { file: { text: "1 hold" } }, ".file.text", /file\(\.\.\.\)/],
    ["submitOrders", file("1 hold"), ".$typeName", /SubmitOrdersRequest/],
    ["submitOrders", { orders: ["1 hold"] }, ".orders[0]", /file\(\.\.\.\)/],
    ["submitOrders", { orders: [{ hold: {} }] }, ".orders[0].hold", /kind: \{ case: "hold"/],
    ["submitOrders", order({ hold: {} }), ".orders[1].kind.hold", /case, value/],
    ["submitOrders", order({ case: "force_march", value: {} }), ".orders[1].kind.case", /mean `forceMarch`/],
    ["submitOrders", order({ case: "hold" }), ".orders[1].kind.value", /undefined/],
    ["submitOrders", order({ case: "move", value: { too: "1,1" } }), ".orders[1].kind.value.too", /mean `to`/],
    ["createCampaign", { bots: "horde" }, ".bots", /an array/],
    ["createCampaign", { mode: "IN_SEQUENCE" }, ".mode", /Mode\.IN_SEQUENCE/],
    ["createCampaign", { mode: 77 }, ".mode", /Mode\.IN_SEQUENCE/],
    ["createCampaign", { settings: { grace: { secs: 1 } } }, ".settings.grace.secs", /seconds/],
  ] as const;
  for (const [method, request, path, advice] of mistakes) {
    const name = method[0].toUpperCase() + method.slice(1);
    const before = proxy.count(name);
    await assertRefused(() => master[method](request as never), `request${path}`, advice);
    assert.deepEqual([proxy.count(name), proxy.count("GetCampaign")], [before, 0]);
  }
  await assertRefused(() => file(Promise.resolve("1 hold") as never), "content", /Promise/);
});

test("unknown and ill-typed settings and options are refused", async (t) => {
  const { master, player } = await setUp(t);
  const given = { server: server.url, token: server.token };
  for (const use of [
    (settings: object) => connect({ ...given, ...settings }),
    (settings: object) => connect(server.url, settings),
    (settings: object) => master.using(settings),
  ]) {
    await assertRefused(() => use({ as_faction: "horde" }), "settings.as_faction", /mean `asFaction`/);
    await assertRefused(() => use({ timeoutMs: "5" }), "settings.timeoutMs", /a number/);
  }
  await assertRefused(() => connect(new URL(server.url) as never, given), "settings", /URL/);

  const game = await player.follow();
  const options = { timeout: 5 } as never;
  for (const attempt of [
    () => player.follow(options),
    () => player.getRules({}, options),
    () => player.watch({}, options),
    () => game.updates(options).next(),
    () => game.refresh(options),
    () => game.waitUntil(() => true, options),
    () => game.waitForGo(options),
    () => game.waitForNextTurn(options),
    () => game.waitForEnd(options),
  ]) {
    await assertRefused(attempt, "options.timeout", /mean `timeoutMs`/);
  }
});

test("what the server has sent can be sent back, and undefined is the same as missing", async (t) => {
  const { player } = await setUp(t);
  const { example } = (await player.listActions({ unit: "2" })).actions.find(({ kind }) => kind === "move")!;
  const { orders } = await player.submitOrders({ orders: [example!], file: undefined }, { signal: undefined });
  assert.equal(orders[0].outcome, Outcome.ACCEPTED);
});
