// The oldest browsers that package.json names, and what MDN's data says they lack.

import { createRequire } from "node:module";
import browserslist from "browserslist";

/** @typedef {import("@mdn/browser-compat-data").Identifier} Feature */
/** @typedef {import("@mdn/browser-compat-data").SimpleSupportStatement} Support */
/** @typedef {{line: number, feature: string, lacking: string[]}} Finding */

/** @type {import("@mdn/browser-compat-data").CompatData} */
export const mdn = createRequire(import.meta.url)("@mdn/browser-compat-data");

// Browserslist has no old versions of Chrome for Android, which is numbered like the desktop's.
const NAMES = {
  chrome: { mdn: ["chrome", "chrome_android"], esbuild: "chrome" },
  firefox: { mdn: ["firefox"], esbuild: "firefox" },
  ios_saf: { mdn: ["safari_ios"], esbuild: "ios" },
  safari: { mdn: ["safari"], esbuild: "safari" },
};

/** @param {string} version Such as "15.4", "15.2-15.3" or "≤37". */
function ordinal(version) {
  const [major, minor = 0] = version.replace("≤", "").split(/[.-]/).map(Number);
  return major * 1000 + minor;
}

/** @type {Map<keyof typeof NAMES, string>} */
const oldest = new Map();
for (const entry of browserslist(undefined, { path: import.meta.dirname })) {
  const [name, versions] = entry.split(" ");
  if (!(name in NAMES)) throw new Error(`Add ${name} to NAMES in ${import.meta.filename}`);
  const [known, version] = [oldest.get(name), versions.split("-")[0]];
  if (!known || ordinal(version) < ordinal(known)) oldest.set(name, version);
}

export const esbuildTargets = [...oldest].map(([name, version]) => NAMES[name].esbuild + version);

/**
 * The oldest browsers that lack a feature, both bare and under each of these vendor prefixes.
 * @param {Feature | undefined} feature
 * @param {string[]} [prefixes]
 * @returns {string[]}
 */
export function lacking(feature, prefixes = []) {
  const support = feature?.__compat?.support;
  if (!support) return [];
  /** @type {(statement: Support, version: number) => boolean} */
  const covers = ({ version_added, version_removed, flags, prefix, alternative_name }, version) =>
    !flags &&
    !alternative_name &&
    (!prefix || prefixes.includes(prefix)) &&
    typeof version_added === "string" &&
    ordinal(version_added) <= version &&
    !(version_removed && ordinal(version_removed) <= version);
  return [...oldest].flatMap(([name, version]) =>
    NAMES[name].mdn
      .filter((id) => ![support[id] ?? []].flat().some((one) => covers(one, ordinal(version))))
      .map((id) => `${id} ${version}`),
  );
}
