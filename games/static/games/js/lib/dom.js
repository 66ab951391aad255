// Unicode's bidi isolates, which mark a name in a sentence.
const NAME = /\u2068([^\u2069]*)\u2069/;

/** @type {WeakMap<Element, string>} */
const written = new WeakMap();
/** @type {WeakMap<Element, string>} */
const labelled = new WeakMap();

/**
 * An element that the template must have. Throws if it is missing.
 * @param {ParentNode} root
 * @param {string} selector
 */
export function find(root, selector) {
  const element = root.querySelector(selector);
  if (!(element instanceof HTMLElement)) throw new Error(`The page has no ${selector}`);
  return element;
}

/**
 * @param {ParentNode} root
 * @param {string} selector
 */
export function findAll(root, selector) {
  return [...root.querySelectorAll(selector)].filter((element) => element instanceof HTMLElement);
}

/**
 * Marks a name, so that `write` keeps it from a browser's translator.
 * @param {string} name
 */
export function asName(name) {
  return `\u2068${name.replace(/[\u2068\u2069]/g, "")}\u2069`;
}

/**
 * Leaves unchanged text alone, so that a screen reader does not say it again. It is compared with
 * what was last written, because a translator may have changed what is there.
 * @param {Element} element
 * @param {string | number} text
 * @returns {boolean} Whether the text changed.
 */
export function write(element, text) {
  const words = String(text);
  if (written.get(element) === words) return false;
  written.set(element, words);
  const parts = words.split(NAME).map((part, index) => (index % 2 ? nameNode(part) : part));
  element.replaceChildren(...parts.filter(Boolean));
  return true;
}

/**
 * Like `write`, for an attribute.
 * @param {Element} element
 * @param {string} text
 */
export function label(element, text) {
  if (labelled.get(element) === text) return;
  labelled.set(element, text);
  element.setAttribute("aria-label", text);
}

/**
 * For what is rendered on every move. Setting `hidden` again would make a browser restyle it.
 * @param {Element} element
 * @param {unknown} isShown
 */
export function show(element, isShown) {
  element.toggleAttribute("hidden", !isShown);
}

/**
 * Decoration only: the page is already in its final state, with or without it.
 * @param {Element} element
 * @param {Keyframe[] | PropertyIndexedKeyframes} keyframes
 * @param {KeyframeAnimationOptions} timing
 */
export function animate(element, keyframes, timing) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return null;
  return element.animate(keyframes, { easing: "cubic-bezier(.2,.8,.3,1)", ...timing });
}

/**
 * Runs through these transforms, on top of the one that the element has.
 * @param {Element} element
 * @param {string[]} steps
 * @param {KeyframeAnimationOptions} timing
 */
export function nudge(element, steps, timing) {
  for (const running of element.getAnimations()) running.finish();
  const own = getComputedStyle(element).transform.replace("none", "");
  return animate(element, { transform: steps.map((step) => `${own} ${step}`) }, timing);
}

/** @param {string} name */
function nameNode(name) {
  const node = document.createElement("bdi");
  node.setAttribute("translate", "no");
  node.textContent = name;
  return node;
}
