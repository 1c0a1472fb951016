/** Gathers what `buf generate` has written: every message in one module, and every service's methods in one object. */

import { readdirSync, readFileSync, writeFileSync } from "node:fs";

const lines = [];
const methods = [];
for (const file of readdirSync("src/generated/daymarch/v1")) {
  const module = `"./daymarch/v1/${file.replace(/ts$/, "js")}"`;
  const source = readFileSync(`src/generated/daymarch/v1/${file}`, "utf8");
  lines.push(`export * from ${module};`);
  for (const [, service] of source.matchAll(/^export const (\w+): GenService</gm)) {
    lines.push(`import { ${service} } from ${module};`);
    methods.push(`${service}.method`);
  }
}
const type = methods.map((each) => `typeof ${each}`).join(" & ");
lines.push(`export const methods: ${type} = { ...${methods.join(", ...")} };`);
writeFileSync("src/generated/index.ts", `${lines.join("\n")}\n`);
