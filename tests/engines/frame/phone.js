// The frame that stands for a phone's screen, since no engine's window gets that small.
window.phone = {
  frame: document.querySelector("iframe"),
  scale: 1,
  errors: [],
  // What came of the last aim: null, "missed" or "taken".
  click: null,
  // While this is set, probe.js speaks for the table's socket: {state, closeWith, offline}.
  script: null,

  get page() {
    return this.frame.contentDocument;
  },

  open(url) {
    return new Promise((resolve) => {
      this.frame.onload = () => resolve();
      this.frame.src = url;
    });
  },

  // Shows another state on a scripted table that is open already, which is quicker than a reload.
  moveOn(path, state) {
    const { script, page } = this;
    if (script?.socket?.readyState !== WebSocket.OPEN) return false;
    if (script.state.phase === "closed") return false;
    if (page.location.pathname !== path || page.querySelector("dialog[open]")) return false;
    script.state = { ...state, version: script.state.version + 1 };
    script.socket.receive(script.state);
    return true;
  },

  hangUp(code) {
    this.script.closeWith = code;
    this.script.socket.end(code);
  },

  async resize([width, height]) {
    this.frame.width = width;
    this.frame.height = height;
    this.fitInto(innerHeight);
    await this.settle();
  },

  // A chart takes a few frames to follow a new size, so a fault has to last.
  async lastingFaults(size) {
    await this.resize(size);
    for (let looks = 1; ; looks++) {
      const faults = layoutFaults(this.page);
      if (!faults.length || looks === 5) return faults;
      await this.settle();
    }
  },

  // Shows the frame smaller if it is taller than this, or too wide. The page's layout stays the same.
  fitInto(height) {
    this.scale = Math.min(1, height / this.frame.height, innerWidth / this.frame.width);
    this.frame.style.transform = this.scale < 1 ? `scale(${this.scale})` : "";
  },

  // Resize observers run after a frame's callbacks, so it takes two frames.
  async settle() {
    await Promise.all(this.frame.contentWindow.probedFetches ?? []);
    await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
    for (const animation of this.page.getAnimations()) {
      if (animation.effect.getComputedTiming().endTime < Infinity) animation.finish();
    }
  },

  // The first element on show that matches, and whose label or text starts with `words`.
  find(selector, words) {
    if (this.page.readyState !== "complete") return undefined;
    const nameOf = (element) => (element.getAttribute("aria-label") ?? element.innerText).trim();
    return [...this.page.querySelectorAll(selector)].find(
      (element) => isShown(element) && (!words || nameOf(element).startsWith(words)),
    );
  },

  // Where to press, once the element would take the press.
  async aim(selector, words) {
    const element = this.find(selector, words);
    if (!element) return null;
    const isGuarded = element.closest("[data-overlay]");
    if (isGuarded && !element.closest("[data-armed]")) return null;
    const reached = () => element.contains(this.page.elementFromPoint(...centreOf(element)));
    if (!reached()) {
      element.scrollIntoView({ block: "center", behavior: "instant" });
      // A touch lands on what has been painted.
      await this.settle();
      return null;
    }
    this.click = null;
    element.addEventListener("click", () => (this.click = "taken"), { once: true });
    return this.pointOf(element);
  },

  pointOf(element) {
    return centreOf(element).map((length) => length * this.scale);
  },

  // What a player sees of the table.
  look() {
    const table = this.page.querySelector(".table[data-phase]");
    if (!table) return { phase: null };
    const all = (selector) => [...table.querySelectorAll(selector)];
    const cards = (selector) => all(selector).map((element) => element.dataset.card || null);
    const flip = table.querySelector(".flip");
    return {
      phase: table.dataset.phase,
      hand: cards(".place"),
      piles: cards(".pile"),
      left: all("[data-left]").map((count) => Number(count.textContent)).reverse(),
      score: table.querySelector("[data-score]").textContent,
      series: table.querySelector("[data-series]").textContent,
      asked: flip.getAttribute("aria-pressed") === "true",
      places: all(".place").map((place) => this.pointOf(place)),
      flip: this.pointOf(flip),
    };
  },
};
