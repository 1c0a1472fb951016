/** Sending a file from the user's disk as bytes, so that the server can tell its encoding. */

/** @import { Api } from "../core/api.js" */

import { ApiError } from "../core/api.js";

/** Two of these in base64 fit into one request of 4 MiB. */
const PART = 1 << 20;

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
    reader.onerror = () => reject(new ApiError({ error: { message, reason: "UNREADABLE" } }));
    reader.readAsDataURL(file.slice(offset, offset + PART));
  });
}

/**
 * The API's `File` for it. A large one is uploaded first.
 * @param {Api} api
 * @param {File} file
 */
export async function sendable(api, file) {
  if (file.size <= PART) return { name: file.name, data: await readPart(file, 0) };
  let uploadId = "";
  for (let offset = 0; offset < file.size; offset += PART) {
    ({ uploadId } = await api.call("CampaignService/Upload", {
      uploadId,
      offset: String(offset),
      data: await readPart(file, offset),
    }));
  }
  return { name: file.name, uploadId };
}
