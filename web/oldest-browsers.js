/** An ESLint rule: the client uses nothing that the browsers named in index.html lack, by MDN's data. */

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const { api, javascript } = createRequire(import.meta.url)("@mdn/browser-compat-data");

const page = readFileSync(new URL("public/index.html", import.meta.url), "utf8");
const oldest = (name) => parseFloat(new RegExp(`${name}\\s+([\\d.]+)`).exec(page)[1]);
const OLDEST = {
  chrome: oldest("Chrome"),
  firefox: oldest("Firefox"),
  safari: oldest("Safari"),
  safari_ios: oldest("Safari"),
};

const GLOBALS = { ...api, ...javascript.builtins };

/** The browsers whose oldest version lacks a feature. */
function lacking({ __compat: { support } }) {
  const has = ({ version_added, version_removed, flags, prefix, alternative_name }, version) =>
    parseFloat(String(version_added).replace("≤", "")) <= version &&
    !(parseFloat(version_removed) <= version || flags || prefix || alternative_name);
  return Object.keys(OLDEST).filter(
    (browser) => ![support[browser] ?? []].flat().some((entry) => has(entry, OLDEST[browser])),
  );
}

/** For each name of a member, the features of that name in any class. A single word is too often the client's own. */
const MEMBERS = new Map();
for (const [key, feature] of Object.values(GLOBALS).flatMap(Object.entries)) {
  const name = key.replace(/_static$/, "");
  if (/^[a-z]+[A-Z]/.test(name)) MEMBERS.set(name, [...(MEMBERS.get(name) ?? []), feature]);
}

export function oldestBrowsers({ report, sourceCode }) {
  /** With no types to go by, a name passes if any of the features that it may stand for does. */
  const check = (node, features) => {
    const lacks = features.filter((feature) => feature?.__compat).map(lacking);
    if (lacks.length > 0 && lacks.every((browsers) => browsers.length > 0))
      report({ node, message: `${node.name} is too new for the oldest ${lacks[0].join(", ")}.` });
  };
  return {
    Program() {
      for (const { name, references } of sourceCode.scopeManager.globalScope.variables)
        for (const { identifier } of references) {
          check(identifier, [GLOBALS[name] ?? api.Window[name]]);
          const { object, property } = identifier.parent;
          if (object === identifier)
            check(property, [GLOBALS[name]?.[`${property.name}_static`] ?? GLOBALS[name]?.[property.name]]);
        }
    },
    "CallExpression > MemberExpression.callee[computed=false] > Identifier.property": (node) =>
      check(node, MEMBERS.get(node.name) ?? []),
  };
}
