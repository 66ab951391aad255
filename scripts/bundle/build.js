// Builds the scripts and styles that pages load. They are committed, so the site needs no Node.
// Usage: npm run bundle [-- --watch | --check]

import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join, relative, resolve } from "node:path";
import { parseArgs } from "node:util";
import * as esbuild from "esbuild";
import { esbuildTargets } from "../floor/browsers.js";
import { BUNDLES } from "./contents.js";

const ROOT = resolve(import.meta.dirname, "../..");
const FOLDER = join(ROOT, "speedsite/static/bundles");

/** @param {string} name A static file's name, which starts with its app's. */
const pathOf = (name) => `./${name.split("/")[0]}/static/${name}`;

/**
 * Apps import each other's modules as if all were in one folder, like `rootDirs` in tsconfig.json.
 * @type {esbuild.Plugin}
 */
const otherApps = {
  name: "other-apps",
  setup(build) {
    build.onResolve({ filter: /^\.\.\/(games|lobby)\// }, ({ path }) => ({
      path: join(ROOT, pathOf(path.slice("../".length))),
    }));
  },
};

/**
 * @param {string} name
 * @returns {esbuild.BuildOptions}
 */
function optionsFor(name) {
  const loader = name.endsWith(".css") ? "css" : "js";
  const keyword = loader === "css" ? "@import" : "import";
  const contents = BUNDLES[name].map((source) => `${keyword} "${pathOf(source)}";`).join("\n");
  return {
    stdin: { contents, loader, resolveDir: ROOT },
    absWorkingDir: ROOT,
    outfile: join(FOLDER, name),
    bundle: true,
    minify: true,
    sourcemap: true,
    // So that a page may load it as a module or as a classic script.
    format: "iife",
    target: name === "old-browser.js" ? "es5" : esbuildTargets,
    plugins: [otherApps],
  };
}

/** Each file that is not as it should be, with its right contents, or none if it is left over. */
async function outOfDate() {
  const builds = Object.keys(BUNDLES).map((name) =>
    esbuild.build({ ...optionsFor(name), write: false }),
  );
  const built = (await Promise.all(builds)).flatMap(({ outputFiles }) => outputFiles);
  const changed = built.filter(
    ({ path, contents }) => !existsSync(path) || !readFileSync(path).equals(contents),
  );
  const leftOver = readdirSync(FOLDER)
    .filter((name) => !name.startsWith(".") && !built.some(({ path }) => basename(path) === name))
    .map((name) => ({ path: join(FOLDER, name), contents: null }));
  return [...changed, ...leftOver];
}

const { values: flags } = parseArgs({
  options: { check: { type: "boolean" }, watch: { type: "boolean" } },
});

mkdirSync(FOLDER, { recursive: true });
for (const { path, contents } of await outOfDate()) {
  if (flags.check) {
    const fault = !contents ? "left over" : existsSync(path) ? "stale" : "missing";
    console.log(`${relative(ROOT, path)} is ${fault}. Run: npm run bundle`);
    process.exitCode = 1;
  } else if (contents) {
    writeFileSync(path, contents);
  } else {
    rmSync(path);
  }
}

if (flags.watch) {
  for (const name of Object.keys(BUNDLES)) await (await esbuild.context(optionsFor(name))).watch();
  console.log("Watching the sources. Stop with Ctrl-C.");
}
