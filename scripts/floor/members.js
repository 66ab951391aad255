// The built-ins and DOM members that scripts use and the oldest browsers lack. TypeScript says
// whose member each name is, so an array's `at` is found and a claim's `at` is left alone.

/** @import {Node} from "typescript/ast" */
/** @import {Checker, Type} from "typescript/sync" */
/** @import {Feature, Finding} from "./browsers.js" */
import { SyntaxKind } from "typescript/ast";
import { API } from "typescript/sync";
import { lacking, mdn } from "./browsers.js";
import { checkSelector } from "./css.js";

const { api, css, javascript } = mdn;
const OPTIONS = { allowJs: true, checkJs: true, noEmit: true, strict: true, types: [] };
const STYLE_TYPES = /^(CSSStyle(Declaration|Properties)|Keyframe|PropertyIndexedKeyframes)$/;

/**
 * The names of a type and of all that it inherits from, nearest first.
 * @param {Type | undefined} type
 * @returns {string[]}
 */
function lineage(type) {
  if (!type) return [];
  if (type.isUnionType() || type.isIntersectionType()) return type.getTypes().flatMap(lineage);
  const apparent = type.getApparentType();
  const declared = apparent.isTypeReference() ? apparent.getTarget() : apparent;
  const bases = declared.isClassOrInterface() ? (declared.getBaseTypes() ?? []) : [];
  return [declared.getSymbol()?.name ?? "", ...bases.flatMap(lineage)];
}

/**
 * @param {string[]} owners
 * @param {string} name
 * @returns {[string, Feature] | undefined}
 */
function member(owners, name) {
  for (const typeName of owners) {
    if (STYLE_TYPES.test(typeName)) {
      const property = name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
      // In a keyframe, `offset` is its place in time.
      if (name !== "offset" && css.properties[property]) return [property, css.properties[property]];
    }
    const owner = typeName.replace(/^Readonly|Constructor$|(?<=^Iterator)Object$/g, "");
    const group = api[owner] ?? javascript.builtins[owner];
    const key = [name, `${name}_static`, `${name.replace(/^on/, "")}_event`].find(
      (candidate) => group && Object.hasOwn(group, candidate),
    );
    if (key) return [`${owner}.${name}`, group[key]];
  }
}

/**
 * @param {string} name
 * @returns {[string, Feature] | undefined}
 */
function global(name) {
  const feature = api[name] ?? javascript.builtins[name] ?? api.Window[name];
  return feature && [name, feature];
}

/**
 * The feature that a name stands for, if it is the browser's.
 * @param {Node} node
 * @param {Checker} checker
 * @returns {[string, Feature] | undefined}
 */
function featureOf(node, checker) {
  const { parent, text } = node;
  /** @param {Node} owner */
  const ownersAt = (owner) => lineage(checker.getTypeAtLocation(owner));
  if (parent.kind === SyntaxKind.PropertyAccessExpression && parent.name === node) {
    const owner = parent.expression;
    if (["window", "globalThis", "self"].includes(owner.text)) return global(text);
    // By its own name as well, for statics such as URL.canParse.
    const isStatic = /^[A-Z][A-Za-z]+$/.test(owner.text ?? "");
    return member([...ownersAt(owner), ...(isStatic ? [owner.text] : [])], text);
  }
  const isPattern = parent.parent?.kind === SyntaxKind.ObjectBindingPattern;
  if (isPattern && (parent.propertyName ?? parent.name) === node) {
    return member(ownersAt(parent.parent), text);
  }
  if (parent.parent?.kind === SyntaxKind.ObjectLiteralExpression && parent.name === node) {
    const wanted = lineage(checker.getContextualType(parent.parent));
    const styles = wanted.filter((name) => STYLE_TYPES.test(name));
    return member(styles, text);
  }
  const feature = global(text);
  const declarations = feature && checker.getSymbolAtLocation(node)?.declarations;
  if (declarations?.some(({ path }) => /\/lib\.[\w.]+\.d\.ts$/.test(path))) return feature;
}

/**
 * @param {Node} node
 * @param {Checker} checker
 * @returns {Omit<Finding, "line">[]}
 */
function checkNode(node, checker) {
  let found;
  if (node.kind === SyntaxKind.Identifier) found = featureOf(node, checker);
  else if (node.kind === SyntaxKind.StringLiteral && node.parent.arguments) {
    const callee = node.parent.expression;
    if ((callee.name ?? callee).text !== "addEventListener") return checkSelector(node.text);
    const owners = callee.name ? lineage(checker.getTypeAtLocation(callee.expression)) : ["Window"];
    found = member(owners, `${node.text}_event`);
  }
  const browsers = lacking(found?.[1]);
  return browsers.length ? [{ feature: found[0], lacking: browsers }] : [];
}

/**
 * @param {string[]} paths Absolute.
 * @returns {Map<string, Finding[]>}
 */
export function checkMembers(paths) {
  const compiler = new API();
  try {
    const program = compiler.createProgram(paths, OPTIONS);
    const { checker } = program.getProject();
    return new Map(
      paths.map((path) => {
        const file = program.getSourceFile(path);
        const findings = [];
        /** @param {Node} node */
        const visit = (node) => {
          for (const finding of checkNode(node, checker)) {
            findings.push({ ...finding, line: file.text.slice(0, node.end).split("\n").length });
          }
          node.forEachChild(visit);
        };
        file.forEachChild(visit);
        return [path, findings];
      }),
    );
  } finally {
    compiler.close();
  }
}
