/** The server, as Connect's own client finds it with nothing of this package in between. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { Code, createClient, type ConnectError } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-web";
import { MapService, ReportingService } from "daymarch-client";
import { server, setUp } from "./rig.js";

async function all<T>(stream: AsyncIterable<T>) {
  const messages = [];
  for await (const message of stream) messages.push(message);
  return messages;
}

for (const useBinaryFormat of [true, false]) {
  const format = useBinaryFormat ? "binary" : "JSON";
  const transport = createConnectTransport({ baseUrl: server.url, useBinaryFormat });
  const [map, reporting] = [createClient(MapService, transport), createClient(ReportingService, transport)];
  const headers = { authorization: `Bearer ${server.token}` };

  test(`in ${format}, a unary call is compressed and a stream is read`, async (t) => {
    const { master, name: campaign } = await setUp(t);
    let encoding: string | null = null;
    const rules = await map.getRules(
      { campaign },
      { headers, onHeader: (got) => (encoding = got.get("content-encoding")) },
    );
    assert.deepEqual([rules.id, rules, encoding], ["medokh", await master.getRules(), "gzip"]);
    assert.deepEqual(await all(map.getView({ campaign }, { headers })), [await master.getView()]);
  });

  test(`in ${format}, an error has its code and details`, async () => {
    const isUnknownCampaign = ({ code, details: [detail] }: ConnectError) => {
      assert.ok("type" in detail);
      assert.deepEqual([code, detail.type], [Code.NotFound, "google.rpc.ErrorInfo"]);
      return Buffer.from(detail.value).includes("UNKNOWN_CAMPAIGN");
    };
    await assert.rejects(map.getRules({ campaign: "none" }, { headers }), isUnknownCampaign);
    await assert.rejects(all(map.getView({ campaign: "none" }, { headers })), isUnknownCampaign);
  });

  test(`in ${format}, the server itself ends a call at its deadline`, async (t) => {
    const { master, name: campaign } = await setUp(t);
    const { cursor } = await master.getSnapshot();
    const updates = reporting.watch({ campaign, cursor }, { headers: { ...headers, "connect-timeout-ms": "100" } });
    await assert.rejects(all(updates), { code: Code.DeadlineExceeded, isWireError: true });
  });
}
