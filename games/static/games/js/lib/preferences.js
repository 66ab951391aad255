// This device's switches. Where storage is blocked, they last as long as the page.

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

for (const name of /** @type {Name[]} */ (Object.keys(DEFAULTS))) {
  try {
    const saved = localStorage.getItem(`speed.${name}`);
    if (saved !== null) preferences[name] = saved === "true";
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
  try {
    localStorage.setItem(`speed.${name}`, String(value));
  } catch {
    // Blocked or full.
  }
}
