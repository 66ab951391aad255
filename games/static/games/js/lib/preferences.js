// This device's settings, in localStorage. Where storage is blocked, they last as long as the page.

const DEFAULTS = {
  sound: true,
  hints: false,
  reactions: true,
  leftHanded: false,
  onRelease: false,
  taught: false,
};

/** @typedef {keyof typeof DEFAULTS} Name */

export const preferences = { ...DEFAULTS };
/** Those that the player has set. */
const chosen = new Set();

for (const name of /** @type {Name[]} */ (Object.keys(DEFAULTS))) {
  try {
    const saved = localStorage.getItem(`speed.${name}`);
    if (saved === null) continue;
    preferences[name] = saved === "true";
    chosen.add(name);
  } catch {
    break;
  }
}

/**
 * @param {Name} name
 * @param {boolean} value
 */
export function prefer(name, value) {
  preferences[name] = value;
  chosen.add(name);
  try {
    localStorage.setItem(`speed.${name}`, String(value));
  } catch {
    // Blocked or full.
  }
}

/**
 * For this page, and only if the player has never set it.
 * @param {Name} name
 * @param {boolean} value
 */
export function suggest(name, value) {
  if (!chosen.has(name)) preferences[name] = value;
}
