import js from "@eslint/js";
import globals from "globals";

/** Users' text stays text: nothing may be parsed as HTML. */
const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML", "srcdoc"];

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "prefer-const": "error",
      "no-restricted-properties": ["error", ...markup.map((property) => ({ property }))],
    },
  },
  { files: ["tests/**", "*.js"], languageOptions: { globals: globals.node } },
];
