// The frame that stands for a phone's screen, since no engine's window gets that small.
window.phone = {
  frame: document.querySelector("iframe"),
  errors: [],
  // What came of the last aim: null, "missed" or "taken".
  click: null,

  open(url, script) {
    sessionStorage.script = script ? JSON.stringify(script) : "";
    return new Promise((resolve) => {
      this.frame.onload = () => resolve();
      this.frame.src = url;
    });
  },

  // A frame that is too big for the window is shown smaller, with the same layout. Gives the scale.
  resize([width, height]) {
    const scale = Math.min(1, innerHeight / height, innerWidth / width);
    Object.assign(this.frame, { width, height });
    this.frame.style.transform = scale < 1 ? `scale(${scale})` : "";
    this.frame.getBoundingClientRect(); // The page learns of its size at this layout.
    return scale;
  },

  // Where to press, once the element would take the press.
  async aim([selector, words]) {
    const { probe, script, document } = this.frame.contentWindow;
    const element = probe?.find(selector, words);
    if (!element) return null;
    if (element.closest("[data-overlay]") && !element.closest("[data-armed]")) {
      await script?.("idle", 200); // On a stopped clock it would never be armed.
      return null;
    }
    const point = probe.centreOf(element);
    if (!element.contains(document.elementFromPoint(...point))) {
      element.scrollIntoView({ block: "center", behavior: "instant" });
      // A touch lands on what has been painted.
      await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
      return null;
    }
    this.click = null;
    element.addEventListener("click", () => (this.click = "taken"), { once: true });
    return point;
  },
};
