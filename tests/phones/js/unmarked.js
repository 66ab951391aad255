// In the pseudo-language, a Latin letter is text that was never marked for translation.

const SPOKEN = ["aria-label", "aria-description", "alt", "placeholder", "title"];
const NOT_OUR_WORDS = "[translate=no], script, style, code, noscript";
const ISOLATED_NAME = /\u2068[^\u2069]*\u2069/g;
// The same in every language. Whether the coach names one depends on the deal.
const CARD_FACE = /\b[AJQK]\b/g;

function unmarkedText(names) {
  const found = new Set();
  const check = (text, element) => {
    // An attribute cannot set a name apart, as <bdi> does.
    const ours = names.reduce((rest, name) => rest.replaceAll(name, ""), text ?? "");
    if (/[A-Za-z]/.test(ours.replace(ISOLATED_NAME, "").replace(CARD_FACE, ""))) {
      found.add(`never marked: "${text.trim().slice(0, 60)}" in ${element.localName}`);
    }
  };
  check(document.querySelector("meta[name=description]")?.content, document.head);
  for (const element of document.querySelectorAll("title, body *")) {
    if (element.closest(NOT_OUR_WORDS)) continue;
    for (const name of SPOKEN) check(element.getAttribute(name), element);
    for (const node of element.childNodes) {
      if (node.nodeType === Node.TEXT_NODE) check(node.data, element);
    }
  }
  return [...found];
}
