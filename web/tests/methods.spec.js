/** Every public method has a place in the page, or a reason here why it needs none. */

import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "@playwright/test";
import { Linter } from "eslint";
import { ROOT } from "./fixtures.js";

const NOT_CALLED = {
  "PublicService/ListPublicCampaigns": "The server's own page at /public shows it.",
  "PublicService/ReadGazette": "The server's own pages under /public show it.",
  "ReportingService/RenderPublicMap": "The server's own pages under /public show it.",
  "ReportingService/ReadFeed": "GetSnapshot and Watch bring the open turn's news, and GetReport that of earlier turns.",
  "TurnService/ListQuestions": "GetSnapshot and Watch bring the open questions, and keep them up to date.",
};

/** Such as "MapService/GetView". */
function publicMethods() {
  const folder = join(ROOT, "proto/daymarch/v1");
  const texts = readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8").replace(/\/\/.*/g, ""));
  const services = texts.flatMap((text) => text.split(/^service\s+/m).slice(1));
  return services.flatMap((text) =>
    [...text.matchAll(/\brpc\s+(\w+)/g)].map(([, name]) => `${text.match(/\w+/)}/${name}`),
  );
}

/** The methods that a module and all that it imports name in their code. A comment or a type does not count. */
function methodsNamedBy(path, seen = new Set()) {
  if (seen.has(path)) return [];
  seen.add(path);
  const strings = [];
  const collect = { create: () => ({ Literal: ({ value }) => strings.push(String(value)) }) };
  const config = { plugins: { local: { rules: { collect } } }, rules: { "local/collect": "error" } };
  expect(new Linter().verify(readFileSync(path, "utf8"), config), path).toEqual([]);
  return strings.flatMap((text) => {
    if (/^\.\.?\/.+\.js$/.test(text)) return methodsNamedBy(join(dirname(path), text), seen);
    return /^\w+Service\/\w+$/.test(text) ? text : [];
  });
}

test("the methods that the page does not call are just those that have a reason", () => {
  const [methods, called] = [publicMethods(), new Set(methodsNamedBy(join(ROOT, "web/public/main.js")))];
  expect(methods).toEqual(expect.arrayContaining([...called]));
  expect(methods.filter((method) => !called.has(method)).sort()).toEqual(Object.keys(NOT_CALLED).sort());
});
