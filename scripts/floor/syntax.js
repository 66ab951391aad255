// Syntax that the oldest browsers cannot parse: whatever esbuild would have to rewrite for them.

/** @import {Finding} from "./browsers.js" */
import { transformSync } from "esbuild";
import { esbuildTargets } from "./browsers.js";

// esbuild rewrites every ?. for Chrome 90 because of a bug in rare calls. MDN has it from Chrome 80.
const SUPPORTED = { "optional-chain": true };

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
