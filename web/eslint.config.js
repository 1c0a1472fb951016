import { readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import css from "@eslint/css";
import js from "@eslint/js";
import globals from "globals";
import { oldestBrowsers } from "./oldest-browsers.js";

/** Users' text stays text: nothing may be parsed as HTML. */
const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML", "srcdoc"];

/** A browser that lacks one of these loses only a nicety. */
const cosmetic = {
  allowProperties: ["accent-color", "resize", "user-select"],
  allowPropertyValues: { "font-family": ["ui-monospace"] },
};

/** The page's folders. Each imports only from itself and from earlier layers. */
const layers = [
  ["core"],
  ["map"],
  ["page"],
  ["master", "play", "reports", "sealed", "steering", "war"],
  ["joining", "letters"],
];

/** Whether `file` is `target` or imports it, however indirectly, if only for a type. */
function reaches(file, target, seen = new Set()) {
  if (seen.has(file)) return false;
  seen.add(file);
  const imports = [...readFileSync(file, "utf8").matchAll(/ from "(\..+)"/g)];
  return file === target || imports.some(([, path]) => reaches(resolve(dirname(file), path), target, seen));
}

const noCycle = ({ filename, report }) => ({
  "ImportDeclaration, ExportNamedDeclaration[source]"({ source }) {
    if (reaches(resolve(dirname(filename), source.value), filename)) report({ node: source, message: "Import cycle." });
  },
});

export default [
  { ignores: ["generated"] },
  { files: ["**/*.js"], ...js.configs.recommended },
  {
    files: ["**/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "prefer-const": "error",
      "no-restricted-properties": ["error", ...markup.map((property) => ({ property }))],
    },
  },
  {
    files: ["public/**/*.js"],
    languageOptions: { ecmaVersion: 2024 },
    plugins: { local: { rules: { "no-cycle": { create: noCycle }, "oldest-browsers": { create: oldestBrowsers } } } },
    rules: { "local/no-cycle": "error", "local/oldest-browsers": "error" },
  },
  {
    // The oldest browsers have all that was in every browser by the end of 2023.
    files: ["public/**/*.css"],
    language: "css/css",
    plugins: { css },
    rules: { "css/use-baseline": ["error", { available: 2023, ...cosmetic }] },
  },
  ...layers.map((folders, at) => ({
    files: folders.map((folder) => `public/${folder}/**/*.js`),
    rules: { "no-restricted-imports": ["error", { patterns: layers.slice(at).flat() }] },
  })),
  { files: ["tests/**", "*.js"], languageOptions: { globals: globals.node } },
];
