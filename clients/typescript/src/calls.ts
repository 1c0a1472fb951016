/** Gets a request to the server, however large its files and however often that fails, so that it counts once. */

import { create, isMessage, toBinary, type DescMethod, type Message } from "@bufbuild/protobuf";
import { Code } from "@connectrpc/connect";
import { must } from "./checks.js";
import { DaymarchError, failedFor } from "./errors.js";
import { FileSchema, methods, type File, type UploadResponse } from "./generated/index.js";
import { Retries } from "./retries.js";
import type { CallOptions, ClientSettings } from "./settings.js";
import { send } from "./transport.js";

/** nginx at its defaults takes 1 MiB, some of which goes on the message's envelope. */
const LARGEST_REQUEST = 1023 * 1024;
const PART = 512 * 1024;
/** A request may have two files. */
const LARGEST_INLINE_FILE = PART / 2;
const UPLOAD_ATTEMPTS = 3;
/** The methods that can be repeated although they have no request id. */
const HARMLESS = /^(Get|List|Read|Render|Check|Review|Verify|Export|Upload|MoveCampaign)/;

/** A request, with the fields that many have. */
export type Request = Message & { campaign?: string; asFaction?: string; requestId?: string; turn?: number };

/** A `File` for a request, from its text or its bytes. `name` is what messages about it call it. */
export function file(content: string | Uint8Array, name = ""): File {
  const value = typeof content === "string" ? new TextEncoder().encode(content) : content;
  must("a string or a Uint8Array", (bytes) => bytes instanceof Uint8Array)(value, "content");
  return create(FileSchema, { name, content: { case: "data", value } });
}

export async function call(settings: ClientSettings, method: DescMethod, request: Request, options: CallOptions) {
  const large = Object.entries(request).filter(([, value]) => bytesOf(value).length > LARGEST_INLINE_FILE);
  for (let attempt = 1; ; attempt++) {
    try {
      const slim = { ...request };
      for (const [field, value] of large) {
        Object.assign(slim, { [field]: await upload(settings, request, value as unknown as File, options) });
      }
      return await deliver(settings, method, slim, options);
    } catch (error) {
      // A server that restarts forgets its uploads.
      if (!failedFor(error, "UNKNOWN_UPLOAD") || large.length === 0 || attempt === UPLOAD_ATTEMPTS) throw error;
    }
  }
}

function bytesOf(value: unknown): Uint8Array {
  const content = isMessage(value, FileSchema) ? value.content : undefined;
  if (content?.case === "text") return new TextEncoder().encode(content.value);
  return content?.case === "data" ? content.value : new Uint8Array();
}

async function upload(settings: ClientSettings, { campaign, asFaction }: Request, file: File, options: CallOptions) {
  const bytes = bytesOf(file);
  let uploadId = "";
  for (let offset = 0; offset < bytes.length; offset += PART) {
    const data = bytes.subarray(offset, offset + PART);
    const part = create(methods.upload.input, { campaign, asFaction, uploadId, offset: BigInt(offset), data });
    ({ uploadId } = (await deliver(settings, methods.upload, part, options)) as UploadResponse);
  }
  return create(FileSchema, { name: file.name, content: { case: "uploadId", value: uploadId } });
}

async function deliver(settings: ClientSettings, method: DescMethod, request: Request, options: CallOptions) {
  if (toBinary(method.input, request).length > LARGEST_REQUEST) {
    const message = "A request may have 1 MiB, apart from its files. Give so many orders as text, in `file`.";
    throw new DaymarchError(Code.ResourceExhausted, "TOO_LARGE", message);
  }
  const isRepeatable = Boolean(request.requestId) || HARMLESS.test(method.name);
  const retries = new Retries(settings, options);
  let patienceMs = isRepeatable ? settings.patienceMs : Infinity;
  for (;;) {
    try {
      const timeoutMs = Math.min(patienceMs, retries.remaining.timeoutMs);
      return await send(settings, method, request, { ...options, timeoutMs });
    } catch (error) {
      options.signal?.throwIfAborted();
      // A deleted campaign takes the record of its requests with it.
      const wasDeleted = method === methods.deleteCampaign && failedFor(error, "UNKNOWN_CAMPAIGN");
      if (wasDeleted && retries.failures > 0) return create(method.output);
      if (!isRepeatable && !failedFor(error, "OVERLOADED")) throw error;
      // The call may simply be a long one.
      if (failedFor(error, "TIMEOUT")) patienceMs *= 2;
      await retries.after(error);
    }
  }
}
