// Sounds are synthesised, so there is nothing to download. Mute silences vibration too.

import { preferences } from "./preferences.js";

/**
 * `notes` are in hertz, `step` seconds apart; `snaps` is a number of card noises.
 * @typedef {{notes?: number[], step?: number, wave?: OscillatorType, snaps?: number, buzz?: number[]}} Sound
 */
const SOUNDS = /** @satisfies {Record<string, Sound>} */ ({
  play: { snaps: 1, notes: [620], step: 0.04, buzz: [8] },
  theirs: { snaps: 1 },
  flip: { snaps: 2, step: 0.06, buzz: [15] },
  shuffle: { snaps: 9, step: 0.045 },
  ask: { notes: [587, 784], step: 0.07 },
  wrong: { notes: [150, 130], step: 0.08, wave: "sawtooth", buzz: [40, 30, 40] },
  beaten: { notes: [392, 294], step: 0.07, buzz: [25] },
  tick: { notes: [523], step: 0.08 },
  go: { notes: [1047], step: 0.18, buzz: [30] },
  won: { notes: [523, 659, 784, 1047], step: 0.1, buzz: [30, 40, 30, 40, 80] },
  lost: { notes: [440, 392, 330], step: 0.14 },
  pop: { notes: [880], step: 0.05 },
});

/** @type {AudioContext | undefined} */
let audio;
/** @type {AudioBuffer | undefined} */
let snap;

/** Browsers allow sound only after a touch or a key, and iOS suspends it again on locking. */
export function allowSound() {
  const unlock = () => {
    if (!preferences.sound || !("AudioContext" in window)) return;
    audio ??= new AudioContext();
    if (audio.state !== "running") audio.resume().catch(() => {});
  };
  for (const type of ["pointerup", "touchend", "click", "keydown"]) addEventListener(type, unlock);
}

/** @param {keyof typeof SOUNDS} name */
export function sound(name) {
  if (!preferences.sound) return;
  const {
    notes = [],
    step = 0,
    wave = "triangle",
    snaps = 0,
    buzz,
  } = /** @type {Sound} */ (SOUNDS[name]);
  if (buzz && navigator.userActivation?.hasBeenActive) navigator.vibrate?.(buzz);
  if (audio?.state !== "running") return;
  for (const [index, frequency] of notes.entries()) {
    const tone = new OscillatorNode(audio, { type: wave, frequency });
    fadeOut(tone, index * step, step * 2, wave === "triangle" ? 0.18 : 0.07);
  }
  for (let index = 0; index < snaps; index++) {
    snap ??= paperNoise(audio);
    fadeOut(new AudioBufferSourceNode(audio, { buffer: snap }), index * step, 0.05, 0.2);
  }
}

/** @param {AudioContext} context */
function paperNoise(context) {
  const buffer = context.createBuffer(1, context.sampleRate / 20, context.sampleRate);
  const samples = buffer.getChannelData(0);
  // A low-pass filter, which makes white noise sound like paper.
  for (let i = 1; i < samples.length; i++) samples[i] = 0.6 * samples[i - 1] + Math.random() - 0.5;
  return buffer;
}

/**
 * @param {AudioScheduledSourceNode} source
 * @param {number} delay
 * @param {number} length
 * @param {number} volume
 */
function fadeOut(source, delay, length, volume) {
  const { context } = source;
  const start = context.currentTime + delay;
  const level = new GainNode(context);
  level.gain.setValueAtTime(volume, start).exponentialRampToValueAtTime(0.001, start + length);
  source.connect(level).connect(context.destination);
  source.start(start);
  source.stop(start + length);
}
