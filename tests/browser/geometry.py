"""Measures what is drawn: which things overlap, and which are cut off or squeezed."""

# Only the top layer counts: an open dialog, else a sheet and the bar above it, else the felt.
_FAULTS = """() => {
    const all = (selector, root = document) => [...root.querySelectorAll(selector)];
    const shown = e => e.checkVisibility({visibilityProperty: true})
        && !e.closest(".visually-hidden, .layer, .picture, .fan, .card, .countdown, .said");
    // What is pinned to the edge of a scrolling box is meant to cover what passes under it.
    const isPinned = e => Boolean(e)
        && (getComputedStyle(e).position === "sticky" || isPinned(e.parentElement));
    const sheet = all(".sheet").find(shown);
    const roots = all("dialog[open]");
    if (!roots.length) roots.push(...(sheet ? [sheet, ...all(".bar")] : [document.body]));
    const faults = [], things = [];

    // Gives the part of a box that can be seen now. To be scrolled away is no fault.
    function crop(name, {left, top, right, bottom}, element) {
        let scrolls = !document.querySelector(".table"), slides = false;
        for (let e = element; e !== document.body; e = e.parentElement) {
            const style = getComputedStyle(e), frame = e.getBoundingClientRect();
            if (style.overflowY === "visible") continue;
            scrolls ||= style.overflowY === "auto";
            // A table of figures may scroll sideways, and a name may end in an ellipsis.
            slides ||= scrolls && element.closest("table") || style.textOverflow === "ellipsis";
            if (!slides && (left < frame.left - 1 || right > frame.right + 1)
                || !scrolls && (top < frame.top - 1 || bottom > frame.bottom + 1))
                faults.push(`${name} is cut off`);
            [left, right] = [Math.max(left, frame.left), Math.min(right, frame.right)];
            [top, bottom] = [Math.max(top, frame.top), Math.min(bottom, frame.bottom)];
        }
        return {name, element, left, top, right, bottom};
    }

    for (const e of roots.flatMap(root => all("*", root)).filter(shown)) {
        const name = `${e.localName}.${e.classList} "${e.textContent.trim().slice(0, 20)}"`;
        const box = e.getBoundingClientRect();
        if (e.matches(".button, .tool, .spot, .scores, .paper, .stall, .table-notice"))
            things.push(crop(name, box, e));
        for (const text of [...e.childNodes].filter(n => n.nodeType === 3 && n.data.trim())) {
            const range = new Range();
            range.selectNode(text);
            const lines = range.getClientRects(), words = text.data.trim().split(/\\s+/);
            if (lines.length > words.length + 1 && words.join(" ").length < 4 * lines.length)
                faults.push(`${name} is squeezed`);
            for (const {left, top, right, bottom, height} of lines) {
                // A line's box is taller than its letters.
                const ink = {left, right, top: top + height / 5, bottom: bottom - height / 5};
                const seen = crop(name, ink, e);
                things.push(seen);
                const frame = e.closest(".button, .scores, .stall")?.getBoundingClientRect();
                if (frame && (ink.left < frame.left || seen.right > frame.right
                    || ink.top < frame.top || ink.bottom > frame.bottom))
                    faults.push(`${name} spills out`);
            }
        }
    }
    things.forEach((a, index) => things.slice(index + 1).forEach(b => {
        if (a.element.contains(b.element) || b.element.contains(a.element)) return;
        if (isPinned(a.element) !== isPinned(b.element)) return;
        const wide = Math.min(a.right, b.right) - Math.max(a.left, b.left);
        const tall = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
        if (wide > 1 && tall > 1) faults.push(`${a.name} overlaps ${b.name}`);
    }));
    if (document.documentElement.scrollWidth > document.documentElement.clientWidth)
        faults.push("the page scrolls sideways");
    return [...new Set(faults)];
}"""


def layout_faults(phone):
    return phone.page.evaluate(_FAULTS)


def overlap(one, other):
    """Whether two bounding boxes share any area."""
    return all(
        one[start] < other[start] + other[size] and other[start] < one[start] + one[size]
        for start, size in [("x", "width"), ("y", "height")]
    )


def set_text_size(phone, percent):
    """As the browser's own setting does, for this page."""
    phone.page.evaluate(f"document.documentElement.style.fontSize = '{percent}%'")
