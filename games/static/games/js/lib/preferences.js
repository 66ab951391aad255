// The player's table settings, which the site keeps. A change waits in localStorage, under the
// player's id, until the site has it. Those that 0.2.0 kept there, with no id, go to the first player.

const DEFAULTS = {
  sound: true,
  hints: false,
  reactions: true,
  leftHanded: false,
  onRelease: false,
  taught: false,
};

/** @typedef {keyof typeof DEFAULTS} Name */
/** @typedef {Partial<typeof DEFAULTS>} Chosen */

const NAMES = /** @type {Name[]} */ (Object.keys(DEFAULTS));
/** Absent from a page that is not a player's. */
const stored = document.querySelector("meta[name=table-settings]");

/** @param {Name} name */
const keysOf = (name) => [`speed.${stored?.getAttribute("data-player")}.${name}`, `speed.${name}`];

/** @type {Chosen} */
const unsent = {};
for (const name of NAMES) {
  const saved = inStorage((storage) => keysOf(name).map(storage.getItem, storage).find(Boolean));
  if (saved) unsent[name] = saved === "true";
}

/** @type {Chosen} */
const chosen = { ...JSON.parse(stored?.getAttribute("content") ?? "{}"), ...unsent };
export const preferences = { ...DEFAULTS, ...chosen };
let sending = Promise.resolve();

/**
 * @template T
 * @param {(storage: Storage) => T} use
 */
function inStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null; // Blocked or full.
  }
}

async function send() {
  const sent = { ...unsent };
  const names = NAMES.filter((name) => name in sent);
  if (!(stored instanceof HTMLElement) || !names.length) return;
  const response = await fetch(stored.dataset.url ?? "", {
    method: "POST",
    headers: { "X-CSRFToken": stored.dataset.token ?? "", "X-Live": "1" },
    body: new URLSearchParams(names.map((name) => [name, String(sent[name])])),
    keepalive: true,
  });
  for (const name of names) {
    if (response.status !== 204 || unsent[name] !== sent[name]) continue;
    delete unsent[name];
    for (const key of keysOf(name)) {
      // Unless another tab has changed it since.
      inStorage((storage) => storage.getItem(key) === String(sent[name]) && storage.removeItem(key));
    }
  }
}

/** One request at a time, so that the last change is the one that stays. */
export const sendPreferences = () => (sending = sending.then(send).catch(() => {}));

/**
 * @param {Name} name
 * @param {boolean} value
 */
export function prefer(name, value) {
  if (chosen[name] === value) return;
  preferences[name] = chosen[name] = unsent[name] = value;
  const [own, old] = keysOf(name);
  inStorage((storage) => storage.removeItem(old));
  inStorage((storage) => storage.setItem(own, String(value)));
  sendPreferences();
}

/**
 * For this page, and only if the player has never set it.
 * @param {Name} name
 * @param {boolean} value
 */
export function suggest(name, value) {
  if (!(name in chosen)) preferences[name] = value;
}

sendPreferences();
