// Finds what is clipped, overlapped, off screen, squeezed or collapsed on a page. It goes by boxes
// and never by words, so it works in any language.

const SLACK_PX = 1.5;
const MIN_CONTROL_PX = 12;
const MIN_CARD_PX = 28;
const MIN_CUT_TEXT_PX = 24;
// A box that scrolls must show a few lines at a time.
const MIN_SCROLLER_PX = 72;

const CONTROLS = "a[href], button, input, select, textarea, summary";
const SHAPES = "img, canvas, svg, .spot, .scores, .table-notice";
const CONTAINERS = "a[href], button, .paper, .panel, .scores, .stall, th, td";
// Each of these is meant to lie over the page, and is compared only with its own contents.
const OVERLAYS = "dialog, .sheet, .alerts, .notices, .stall, .countdown";
const NOT_FOR_THE_EYE =
  ".visually-hidden, .skip-to-content-link, [aria-hidden=true], svg *, option, noscript, .card *";
// A player's name may be cut short with an ellipsis, while a letter or two is left.
const MAY_BE_CUT = `.name, .stall bdi, .table-notice b, .flip bdi, .offer bdi, .result td:nth-child(2),
  .commentary bdi, .tile-name, .tile-comment bdi`;

// With large text or zoom a sheet scrolls under its pinned buttons, a table of figures scrolls
// sideways, and cards and scrolling boxes make room. At the usual size, each is a fault.
let enlarged = false;

const styleOf = (element) => getComputedStyle(element);

function centreOf(element) {
  const box = element.getClientRects()[0] ?? element.getBoundingClientRect();
  return [box.left + box.width / 2, box.top + box.height / 2];
}

function isShown(element) {
  if (!element.getClientRects().length || styleOf(element).visibility !== "visible") return false;
  const folded = element.parentElement?.closest("details:not([open])");
  return !folded || folded.querySelector("summary").contains(element);
}

function* selfAndAncestors(element) {
  for (; element && element !== element.ownerDocument.body; element = element.parentElement) {
    yield element;
  }
}

const pinOf = (element) =>
  enlarged ? [...selfAndAncestors(element)].find((e) => styleOf(e).position === "sticky") : undefined;

function describe(element) {
  const nameOf = (e) => e.localName + (e.id ? `#${e.id}` : [...e.classList].map((c) => `.${c}`).join(""));
  const words = element.textContent.trim().replace(/\s+/g, " ").slice(0, 30);
  return `${nameOf(element.parentElement)} > ${nameOf(element)}${words && ` "${words}"`}`;
}

function intersect(a, b) {
  const [left, right] = [Math.max(a.left, b.left), Math.min(a.right, b.right)];
  const [top, bottom] = [Math.max(a.top, b.top), Math.min(a.bottom, b.bottom)];
  return { left, right, top, bottom };
}

const hasArea = (box) => box.right - box.left > SLACK_PX && box.bottom - box.top > SLACK_PX;
const isWider = (box, limit) => box.left < limit.left - SLACK_PX || box.right > limit.right + SLACK_PX;
const isTaller = (box, limit) => box.top < limit.top - SLACK_PX || box.bottom > limit.bottom + SLACK_PX;
const scrolls = (overflow) => overflow === "auto" || overflow === "scroll";

// A font's box is taller than its letters, and may rightly reach into the next line.
function* linesOf(text) {
  const range = text.ownerDocument.createRange();
  range.setStart(text, text.data.search(/\S/));
  range.setEnd(text, text.data.trimEnd().length);
  const half = 0.35 * parseFloat(styleOf(text.parentElement).fontSize);
  for (const { left, right, top, bottom } of range.getClientRects()) {
    const middle = (top + bottom) / 2;
    if (right > left) yield { left, right, top: middle - half, bottom: middle + half };
  }
}

// A letter or two on each line.
function isSqueezed(text, boxes) {
  const words = text.data.trim().split(/\s+/);
  const lines = new Set(boxes.map(({ top }) => Math.round(top))).size;
  return lines > words.length + 1 && words.join(" ").length < 4 * lines;
}

// Everything that a player reads or presses: {element, box, isText}.
function* partsOf(root, fault) {
  for (const element of root.querySelectorAll("*")) {
    if (element.closest(NOT_FOR_THE_EYE) || !isShown(element)) continue;
    if ([...selfAndAncestors(element)].some((e) => styleOf(e).opacity === "0")) continue;
    const flowsWithText = element.matches("a") && styleOf(element).display === "inline";
    if (element.matches(`${CONTROLS}, ${SHAPES}, .paper`) && !flowsWithText) {
      yield { element, box: element.getBoundingClientRect(), isText: false };
    }
    if (element.matches("details:not([open]), canvas")) continue;
    for (const node of element.childNodes) {
      if (node.nodeType !== Node.TEXT_NODE || !node.data.trim()) continue;
      const lines = [...linesOf(node)];
      if (isSqueezed(node, lines)) fault("squeezed", element);
      for (const box of lines) yield { element, box, isText: true };
    }
  }
}

// Follows a part out through the boxes that clip it, and gives what is left of it on show.
function checkEdges({ element, box, isText }, fault) {
  const page = element.ownerDocument;
  let [shown, isFixed] = [box, false];
  for (const outer of selfAndAncestors(element)) {
    const style = styleOf(outer);
    const clips = style.overflowX !== "visible" || style.overflowY !== "visible";
    const encloses = (isText || outer !== element) && style.display !== "inline";
    if (encloses && (clips || outer.matches(CONTAINERS))) {
      const limit = outer.getBoundingClientRect();
      const top = limit.top - outer.scrollTop;
      const reach = scrolls(style.overflowY) ? { top, bottom: top + outer.scrollHeight } : limit;
      const mayBeCut =
        style.textOverflow === "ellipsis" &&
        outer.matches(MAY_BE_CUT) &&
        limit.width >= MIN_CUT_TEXT_PX;
      const slides = enlarged && scrolls(style.overflowX) && element.closest("table");
      if ((isWider(box, limit) && !mayBeCut && !slides) || isTaller(box, reach)) {
        fault("clipped", element, `${clips ? "by" : "or spilling from"} ${describe(outer)}`);
      }
      if (clips) {
        shown = intersect(shown, limit);
        // The rest can be scrolled to, so from here on it is the scrolling box that has to fit.
        box = scrolls(style.overflowY) ? limit : shown;
      }
    }
    if ((isFixed = style.position === "fixed")) break;
  }
  const root = page.documentElement;
  const canScroll = !isFixed && [root, page.body].every((e) => styleOf(e).overflowY !== "hidden");
  const top = canScroll ? -page.defaultView.scrollY : 0;
  const bottom = canScroll ? Infinity : page.defaultView.innerHeight;
  const screen = { left: 0, right: root.clientWidth, top, bottom };
  if (isWider(box, screen) || isTaller(box, screen)) fault("off screen", element);
  return shown;
}

function checkSizes(root, parts, fault) {
  const size = ({ width, height }) => `to ${Math.round(width)}x${Math.round(height)}`;
  for (const { element, box, isText } of parts) {
    if (isText || (enlarged && element.matches(".spot, .pile"))) continue;
    const least = element.matches(".place .spot, .pile") ? MIN_CARD_PX : MIN_CONTROL_PX;
    const isSmall = Math.min(box.width, box.height) < least;
    if (isSmall && element.matches(`${CONTROLS}, .spot, canvas`)) fault("collapsed", element, size(box));
  }
  if (enlarged) return;
  for (const element of [root, ...root.querySelectorAll("*")]) {
    const hidesSome = element.scrollHeight > element.clientHeight + SLACK_PX;
    if (!hidesSome || element.clientHeight >= MIN_SCROLLER_PX || !isShown(element)) continue;
    if (scrolls(styleOf(element).overflowY)) {
      fault("collapsed", element, size(element.getBoundingClientRect()));
    }
  }
}

function checkOverlaps(parts, fault) {
  const marks = parts.filter(({ element }) => !element.matches(".paper"));
  for (const mark of marks) mark.overlay = pinOf(mark.element) ?? mark.element.closest(OVERLAYS);
  marks.forEach((a, index) => {
    for (const b of marks.slice(index + 1)) {
      if (a.overlay !== b.overlay || !hasArea(intersect(a.shown, b.shown))) continue;
      // Parts come in the page's order, so only the first can hold the second.
      const holds = a.element.contains(b.element) && (!a.isText || a.element === b.element);
      if (!holds && !isMarkOf(a.element, b.element)) fault("overlapped", a.element, `by ${describe(b.element)}`);
    }
  });
}

// A replay's slider is clear around its track, and takes a touch over the marks of the races.
function isMarkOf(mark, slider) {
  return mark.matches(".marks > span") && slider.matches(".scrubber input");
}

// Catches what has no text of its own, and what lies over the sheet or dialog in front.
function checkCover(page, parts, fault) {
  const front = [...page.querySelectorAll("dialog[open], .sheet")].filter(isShown).pop();
  for (const { element, shown } of parts) {
    if (!hasArea(shown) || (front && !front.contains(element))) continue;
    const hit = page.elementFromPoint((shown.left + shown.right) / 2, (shown.top + shown.bottom) / 2);
    if (!hit || hit.contains(element) || element.contains(hit) || isMarkOf(element, hit)) continue;
    if (hit.closest("label")?.contains(element) || pinOf(hit) !== pinOf(element)) continue;
    const overlay = hit.closest(OVERLAYS);
    if (front || !overlay || overlay.contains(element)) {
      fault("overlapped", element, `by ${describe(hit)}`);
    }
  }
}

function layoutFaults(page, isEnlarged) {
  enlarged = isEnlarged;
  const faults = new Set();
  const fault = (kind, element, detail = "") => faults.add(`${kind}: ${describe(element)} ${detail}`.trim());
  const root = [...page.querySelectorAll("dialog[open]")].pop() ?? page.body;
  const parts = [...partsOf(root, fault)];
  if (!parts.some(({ isText }) => isText)) fault("collapsed", root, "with nothing to read");
  for (const part of parts) part.shown = checkEdges(part, fault);
  checkSizes(root, parts, fault);
  checkOverlaps(parts, fault);
  checkCover(page, parts, fault);
  const { scrollWidth, clientWidth } = page.documentElement;
  if (scrollWidth > clientWidth + SLACK_PX) fault("off screen", page.body, "scrolls sideways");
  return [...faults];
}
