import { readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import js from "@eslint/js";
import globals from "globals";

/** Users' text stays text: nothing may be parsed as HTML. */
const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML", "srcdoc"];

/** The page's folders. Each imports only from itself and from earlier layers. */
const layers = [["core"], ["map"], ["page"], ["master", "play", "reports", "sealed", "steering"]];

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
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "prefer-const": "error",
      "no-restricted-properties": ["error", ...markup.map((property) => ({ property }))],
    },
  },
  {
    files: ["public/**"],
    plugins: { local: { rules: { "no-cycle": { create: noCycle } } } },
    rules: { "local/no-cycle": "error" },
  },
  ...layers.map((folders, at) => ({
    files: folders.map((folder) => `public/${folder}/**`),
    rules: { "no-restricted-imports": ["error", { patterns: layers.slice(at).flat() }] },
  })),
  { files: ["tests/**", "*.js"], languageOptions: { globals: globals.node } },
];
