// One POST from a page at a time. A second tap would drop the first one's answer, and with it a
// new guest's session cookie. This is a classic script in <head>: a module would arrive after the
// buttons on just the slow links where people tap twice.

// The page hears nothing when its load is stopped or lost, so the guard has to time out.
const GIVE_UP_MS = 20_000;

/** @type {Element | null} */
let busy = null;
let timer = 0;

const release = () => {
  clearTimeout(timer);
  busy?.removeAttribute("aria-busy");
  busy = null;
};

document.addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (event.defaultPrevented || form.method !== "post") return;
  if (busy) return event.preventDefault();
  busy = event.submitter ?? form;
  busy.setAttribute("aria-busy", "true");
  timer = setTimeout(release, GIVE_UP_MS);
});
addEventListener("pageshow", (event) => event.persisted && release());
