/** Single attempts at calls, by Connect's own client. */

import { create, merge, type DescMethod, type Message } from "@bufbuild/protobuf";
import { Code, ConnectError, createClient } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-web";
import { translate } from "./errors.js";
import { methods, WatchResponseSchema, type ExportCampaignResponse, type WatchResponse } from "./generated/index.js";
import type { CallOptions, ClientSettings } from "./settings.js";

/** A timer that is set for longer fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

async function* pieces(settings: ClientSettings, method: DescMethod, request: Message, options: CallOptions) {
  const { server, token, fetch } = settings;
  const { signal, timeoutMs = Infinity } = options;
  const client = createClient(method.parent, createConnectTransport({ baseUrl: server, useBinaryFormat: true, fetch }));
  const send = client[method.localName] as (...args: unknown[]) => Promise<Message> | AsyncIterable<Message>;
  try {
    const response = send(request, {
      headers: { authorization: `Bearer ${token}` },
      signal,
      timeoutMs: timeoutMs > LONGEST_TIMER_MS ? undefined : Math.max(1, Math.ceil(timeoutMs)),
    });
    yield* Symbol.asyncIterator in response ? response : [await response];
  } catch (error) {
    throw translate(error, server);
  }
}

/** The whole response. If it fails halfway, the error has the part that came. */
export async function send(settings: ClientSettings, method: DescMethod, request: Message, options: CallOptions) {
  const received: Message[] = [];
  try {
    for await (const piece of pieces(settings, method, request, options)) received.push(piece);
  } catch (error) {
    throw Object.assign(error as Error, { partial: received.length > 0 ? await whole(method, received) : undefined });
  }
  return whole(method, received);
}

async function whole(method: DescMethod, received: Message[]): Promise<Message> {
  if (method === methods.exportCampaign) {
    const file = new Blob(received.map((piece) => (piece as ExportCampaignResponse).data as BlobPart));
    return create(method.output, { data: new Uint8Array(await file.arrayBuffer()) });
  }
  const [first = create(method.output), ...rest] = received;
  for (const piece of rest) merge(method.output, first, piece);
  return first;
}

/** Whole updates, without the heartbeats. It ends after one that is stale, and otherwise only with an error. */
export async function* watch(settings: ClientSettings, request: Message, options: CallOptions) {
  const silence = new AbortController();
  const signal = AbortSignal.any(options.signal ? [options.signal, silence.signal] : [silence.signal]);
  const giveUp = () => silence.abort(new ConnectError("silence", Code.DeadlineExceeded));
  const listen = () => setTimeout(giveUp, Math.min(settings.patienceMs, LONGEST_TIMER_MS));
  let timer = listen();
  let update: WatchResponse = create(WatchResponseSchema);
  try {
    for await (const piece of pieces(settings, methods.watch, request, { ...options, signal })) {
      clearTimeout(timer);
      merge(WatchResponseSchema, update, piece as WatchResponse);
      if (update.cursor || update.stale) {
        yield update;
        if (update.stale) return;
        update = create(WatchResponseSchema);
      }
      timer = listen();
    }
    throw translate("it has ended the stream", settings.server);
  } catch (error) {
    options.signal?.throwIfAborted();
    throw error;
  } finally {
    clearTimeout(timer);
  }
}
