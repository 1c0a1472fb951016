/** Files in requests. A large one is uploaded in parts, so that no request is too large for a proxy. */

/** @import * as T from "#api" */
/** @typedef {(part: T.Request<"CampaignService/Upload">) => Promise<T.Response<"CampaignService/Upload">>} SendPart */

import { failedFor, failure } from "./errors.js";

/** In bytes. In base64, one part or two files that are not uploaded come to two thirds of a MiB. */
const [PART, LARGEST_INLINE] = [512 << 10, 256 << 10];

/** The bytes of a field of an answer. @param {string} base64 */
export function decode(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

/**
 * @param {File} file
 * @param {number} offset
 * @returns {Promise<string>} In base64.
 */
function readPart(file, offset) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    const message = `${file.name} cannot be read, or has changed since it was chosen. Choose it again.`;
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(failure("UNREADABLE", message));
    reader.readAsDataURL(file.slice(offset, offset + PART));
  });
}

/**
 * @param {File} file
 * @param {SendPart} send
 * @param {(sent: number) => void} [progress]
 */
async function upload(file, send, progress) {
  let uploadId = "";
  for (let offset = 0; offset < file.size; offset += PART) {
    progress?.(offset);
    ({ uploadId } = await send({ uploadId, offset: String(offset), data: await readPart(file, offset) }));
  }
  return { name: file.name, uploadId };
}

/**
 * The API's `File` for one from the user's disk. It goes as bytes, so that the server can tell its encoding.
 * @param {{call: (method: "CampaignService/Upload", part: Parameters<SendPart>[0]) => ReturnType<SendPart>}} api
 * @param {File} file
 * @param {(sent: number) => void} [progress] Hears how many bytes have gone, before each part.
 */
export async function sendable(api, file, progress) {
  if (file.size <= LARGEST_INLINE) return { name: file.name, data: await readPart(file, 0) };
  return upload(file, (part) => api.call("CampaignService/Upload", part), progress);
}

/**
 * Sends a request, with each `File` that holds a long text replaced by an upload.
 * @template Answer
 * @param {Record<string, any>} request
 * @param {SendPart} sendPart
 * @param {(request: object) => Promise<Answer>} send
 */
export async function withUploads(request, sendPart, send) {
  const isLong = (text = "") => new Blob([JSON.stringify(text)]).size > LARGEST_INLINE;
  const fields = ["file", "scenario", "ruleset"].filter((field) => isLong(request[field]?.text));
  const sent = { ...request };
  try {
    for (const field of fields) {
      const { name = "", text } = request[field];
      sent[field] = await upload(new File([text], name), sendPart);
    }
    return await send(sent);
  } catch (error) {
    // A server forgets uploads when it restarts. Another try sends the text again.
    const isLost = fields.length > 0 && failedFor(error, "UNKNOWN_UPLOAD");
    throw isLost ? failure("UNAVAILABLE", "The server has lost the text that was uploaded.") : error;
  }
}
