// Fails if a script or a style sheet needs a newer browser than `browserslist` in package.json.
// Usage: npm run floor [-- FILE...]

import { readdirSync, readFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { ALLOWED } from "./allowed.js";
import { checkCss } from "./css.js";
import { checkMembers } from "./members.js";
import { checkSyntax } from "./syntax.js";

const ROOT = resolve(import.meta.dirname, "../..");

/** The source of every app's own scripts and styles. */
function siteFiles() {
  return readdirSync(ROOT, { withFileTypes: true })
    .filter((app) => app.isDirectory() && readdirSync(join(ROOT, app.name)).includes("static"))
    .map((app) => join(ROOT, app.name, "static"))
    .flatMap((folder) =>
      readdirSync(folder, { recursive: true })
        .filter((name) => /\.(css|js)$/.test(name) && !/\b(vendor|bundles)\//.test(name))
        .map((name) => join(folder, name)),
    );
}

const named = process.argv.slice(2).map((path) => resolve(path));
const paths = named.length ? named : siteFiles();
const members = checkMembers(paths.filter((path) => path.endsWith(".js")));
let count = 0;
for (const path of paths) {
  const source = readFileSync(path, "utf8");
  const findings = path.endsWith(".css")
    ? checkCss(source)
    : [...checkSyntax(source), ...members.get(path)];
  for (const { line, feature, lacking } of findings) {
    // A property is allowed with any of its values.
    if ([feature, feature.split(": ")[0]].some((name) => Object.hasOwn(ALLOWED, name))) continue;
    const where = lacking.length ? `: not in ${lacking.join(", ")}` : "";
    console.log(`${relative(ROOT, path)}:${line}: ${feature}${where}`);
    count++;
  }
}
console.log(`Files checked: ${paths.length}. Features too new: ${count}.`);
process.exitCode = count ? 1 : 0;
