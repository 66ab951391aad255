// What a style sheet uses that the oldest browsers lack. A feature may be used inside an @supports
// that asks for it, or after a declaration of the same property that they all understand.

/** @import {CssNode} from "css-tree" */
/** @import {Feature, Finding} from "./browsers.js" */
import { parse, walk } from "css-tree";
import { lacking, mdn } from "./browsers.js";

const { properties, selectors, types, "at-rules": atRules } = mdn.css;
const PREFIX = /^-[a-z]+-/;
// MDN lists these units by family.
const UNIT_FAMILIES = [
  [/^dv/, "viewport_percentage_units_dynamic"],
  [/^sv/, "viewport_percentage_units_small"],
  [/^lv/, "viewport_percentage_units_large"],
  [/^cq/, "container_query_length_units"],
];
const FUNCTION_GROUPS = [
  types,
  types.color,
  types.image,
  types.gradient,
  types["basic-shape"],
  types["easing-function"],
  types["filter-function"],
  types["transform-function"],
];

/**
 * The features that one node names.
 * @param {CssNode} node
 * @param {{declaration?: CssNode, rule?: CssNode, atrule?: CssNode}} within
 * @returns {[string, Feature | undefined][]}
 */
function featuresOf(node, { declaration, rule, atrule }) {
  switch (node.type) {
    case "Atrule":
    case "Rule":
      return [
        ...(rule && rule !== node ? [["nesting", selectors.nesting]] : []),
        ...(node.name ? [[`@${node.name}`, atRules[node.name]]] : []),
      ];
    case "Feature":
      return [[`(${node.name})`, atRules[atrule.name]?.[node.name]]];
    case "FeatureRange":
      return [["a range in a media query", atRules.media.range_syntax]];
    case "PseudoClassSelector":
    case "PseudoElementSelector":
      return PREFIX.test(node.name) ? [] : [[`:${node.name}`, selectors[node.name]]];
    case "Nth":
      return node.selector ? [[":nth-child(of)", selectors["nth-child"].of_syntax]] : [];
    case "Declaration":
      return PREFIX.test(node.property) ? [] : [[node.property, properties[node.property]]];
    case "Dimension": {
      const family = UNIT_FAMILIES.find(([pattern]) => pattern.test(node.unit))?.[1];
      return [[node.unit, types.length[family ?? node.unit]]];
    }
    case "Function":
      return [[`${node.name}()`, FUNCTION_GROUPS.find((group) => group[node.name])?.[node.name]]];
    case "Identifier": {
      const property = declaration?.property;
      return [[`${property}: ${node.name}`, properties[property]?.[node.name]]];
    }
    default:
      return [];
  }
}

/**
 * @param {CssNode} tree
 * @returns {(Finding & {node: CssNode, declaration?: CssNode, block?: CssNode})[]}
 */
function scan(tree) {
  const found = [];
  walk(tree, function (node) {
    const { block } = this;
    const declaration = node.type === "Declaration" ? node : this.declaration;
    for (const [feature, data] of featuresOf(node, this)) {
      const browsers = lacking(data, prefixesBeside(declaration, block));
      if (!browsers.length) continue;
      const { line } = node.loc.start;
      found.push({ line, feature, lacking: browsers, node, declaration, block });
    }
  });
  return found;
}

/**
 * The vendor prefixes under which a declaration's rule repeats it.
 * @param {CssNode | null} declaration
 * @param {CssNode | null} block
 */
function prefixesBeside(declaration, block) {
  if (!declaration || !block) return [];
  return block.children
    .toArray()
    .filter(({ property }) => property?.replace(PREFIX, "") === declaration.property)
    .flatMap(({ property }) => property.match(PREFIX) ?? []);
}

/**
 * @param {string} source
 * @returns {Finding[]}
 */
export function checkCss(source) {
  /** @type {Finding[]} */
  const unread = [];
  const tree = parse(source, {
    positions: true,
    parseCustomProperty: true,
    // This is also how the parser meets a nested rule that does not start with "&".
    onParseError: ({ line }) => unread.push({ line, feature: "nesting or a typo", lacking: [] }),
  });
  const found = scan(tree);

  const guards = [];
  walk(tree, (node) => {
    if (node.type !== "Atrule" || node.name !== "supports") return;
    const condition = source.slice(node.prelude.loc.start.offset, node.prelude.loc.end.offset);
    if (/\b(not|or)\s/.test(condition)) guards.push({ ...node.prelude.loc, asked: null });
    else guards.push({ ...node.loc, asked: scan(node.prelude).map(({ feature }) => feature) });
  });
  const isGuarded = ({ node, feature }) =>
    guards.some(
      ({ start, end, asked }) =>
        start.offset <= node.loc.start.offset &&
        node.loc.end.offset <= end.offset &&
        (asked?.includes(feature) ?? true),
    );

  const hasFallback = ({ declaration, block }) => {
    if (!declaration || !block || declaration.property.startsWith("--")) return false;
    // A value with a variable is not judged until it has already replaced the fallback.
    const { start, end } = declaration.loc;
    if (source.slice(start.offset, end.offset).includes("var(")) return false;
    const siblings = block.children.toArray();
    return siblings
      .slice(0, siblings.indexOf(declaration))
      .filter((earlier) => earlier.property === declaration.property)
      .some((earlier) => !found.some((finding) => finding.declaration === earlier));
  };
  return [...unread, ...found.filter((finding) => !isGuarded(finding) && !hasFallback(finding))];
}

/**
 * For a string in a script, which may be no selector at all.
 * @param {string} text
 * @returns {Finding[]}
 */
export function checkSelector(text) {
  try {
    return scan(parse(text, { context: "selectorList", positions: true }));
  } catch {
    return [];
  }
}
