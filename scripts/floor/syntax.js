// Syntax that the oldest browsers cannot parse: whatever esbuild would have to rewrite for them.

/** @import {Finding} from "./browsers.js" */
import { transformSync } from "esbuild";
import { esbuildTargets } from "./browsers.js";

// The oldest browsers have these, but esbuild would rewrite every use for the sake of rare ones.
const SUPPORTED = {
  "optional-chain": true, // Chrome 90 has a bug in some calls with spread arguments.
  "regexp-unicode-property-escapes": true, // The newest scripts of Unicode are missing.
};

/**
 * @param {string} source
 * @returns {Finding[]}
 */
export function checkSyntax(source) {
  const asWritten = transformSync(source, { target: "esnext" }).code;
  const lacking = esbuildTargets.filter((target) => {
    try {
      return transformSync(source, { target, supported: SUPPORTED }).code !== asWritten;
    } catch {
      return true;
    }
  });
  if (!lacking.length) return [];
  const feature = `newer syntax (see what "npx esbuild --target=${lacking[0]}" rewrites)`;
  return [{ line: 1, feature, lacking }];
}
