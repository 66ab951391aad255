// The switch for notifications. The browser is asked for nothing until the player taps it.

import { find, findAll } from "../games/js/lib/dom.js";
import { post } from "../games/js/lib/post.js";

const panel = /** @type {HTMLFormElement} */ (find(document, "#push"));
const note = find(panel, "[role=alert]");
const FAILED = gettext("That didn’t go through.");
const MESSAGES = { failed: FAILED, redirected: FAILED };

/** @param {"off" | "on" | "denied" | "not-installed"} state */
function show(state) {
  for (const part of findAll(panel, "[data-when]")) part.hidden = part.dataset.when !== state;
  panel.hidden = false;
}

/**
 * @param {"on" | "off"} state
 * @param {Element} button
 */
async function save(state, button) {
  const problem = await post(panel, panel.dataset[state] ?? "", button, MESSAGES);
  note.textContent = problem;
  if (problem === "") show(state);
}

async function subscribe() {
  const { key } = await (await fetch(panel.dataset.on ?? "")).json();
  const { pushManager } = await navigator.serviceWorker.ready;
  const options = { userVisibleOnly: true, applicationServerKey: key };
  try {
    return await pushManager.subscribe(options);
  } catch (error) {
    // It has one for another key, as after the site's database was replaced.
    if (!(error instanceof DOMException && error.name === "InvalidStateError")) throw error;
    await (await pushManager.getSubscription())?.unsubscribe();
    return pushManager.subscribe(options);
  }
}

/** @param {Element} button */
async function turnOn(button) {
  // First, because Safari asks only during the tap itself.
  const permission = await Notification.requestPermission();
  if (permission !== "granted") return show(permission === "denied" ? "denied" : "off");
  const { endpoint = "", keys } = (await subscribe()).toJSON();
  for (const [name, value] of Object.entries({ endpoint, ...keys })) {
    panel.querySelector(`[name=${name}]`)?.setAttribute("value", value);
  }
  await save("on", button);
}

async function start() {
  if (!("PushManager" in window && "Notification" in window)) {
    // Only Safari has `standalone`, and only from the home screen does it have Web Push.
    if ("standalone" in navigator && !navigator.standalone) show("not-installed");
    return;
  }
  if (Notification.permission === "denied") return show("denied");
  const registration = await navigator.serviceWorker.getRegistration();
  const own = panel.dataset.endpoint && (await registration?.pushManager.getSubscription());
  show(own && own.endpoint === panel.dataset.endpoint ? "on" : "off");
}

panel.addEventListener("click", async ({ target }) => {
  if (!(target instanceof HTMLButtonElement) || target.disabled) return;
  target.disabled = true;
  note.textContent = "";
  // Off leaves the browser its subscription, which another player on this device may be using.
  const done = target.dataset.when === "off" ? turnOn(target) : save("off", target);
  await done.catch(() => (note.textContent = FAILED));
  target.disabled = false;
});
start().catch(() => show("off"));
