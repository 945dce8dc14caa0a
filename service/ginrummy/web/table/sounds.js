// Quiet sounds, made by the page itself.
/** @import { GameEvent } from "../types" */
import { recall, remember } from "../common/memory.js";

const VOLUME = 0.07;

/** Each note is its start in seconds, its pitch in hertz and its length. Pitch 0 is a card's rustle. */
const TUNES = {
  card: [[0, 0, 0.07]],
  deal: [0, 0.07, 0.14, 0.21, 0.28].map((at) => [at, 0, 0.05]),
  knock: [0, 0.16].map((at) => [at, 150, 0.11]),
  turn: [659, 880].map((pitch, n) => [n * 0.09, pitch, 0.2]),
  emote: [[0, 988, 0.1]],
  count: [784, 831, 880, 932, 988].map((pitch, n) => [n * 0.12, pitch, 0.05]),
  gin: [523, 659, 784, 1047].map((pitch, n) => [n * 0.09, pitch, 0.45]),
  won: [392, 523, 659, 784, 659, 1047].map((pitch, n) => [n * 0.13, pitch, n < 5 ? 0.25 : 0.9]),
};

/** @typedef {keyof typeof TUNES} Sound */

/** @type {Partial<Record<GameEvent["type"], Sound>>} */
const OF_EVENTS = {
  hand_dealt: "deal",
  drew_stock: "card",
  drew_discard: "card",
  discarded: "card",
  knocked: "knock",
};

/** @type {AudioContext | undefined} */
let audio;

/** @param {GameEvent} event */
export const soundOf = ({ type }) => OF_EVENTS[type];
export const hasSound = () => !recall("silent");
export const switchSound = () => remember("silent", hasSound() || null);

/** A browser allows no sound before the first press. @param {Sound} sound */
export function play(sound, afterMs = 0) {
  if (!navigator.userActivation?.hasBeenActive) return;
  audio ??= new AudioContext();
  audio.resume().catch(() => {}); // there may be no loudspeaker
  for (const [at, pitch, length] of TUNES[sound]) {
    const start = audio.currentTime + afterMs / 1000 + at;
    const source = pitch
      ? new OscillatorNode(audio, { type: "triangle", frequency: pitch })
      : rustle(audio, length);
    const loudness = new GainNode(audio, { gain: 0 });
    loudness.gain.setValueAtTime(0, start);
    loudness.gain.linearRampToValueAtTime(pitch && pitch < 200 ? 4 * VOLUME : VOLUME, start + 0.01);
    loudness.gain.exponentialRampToValueAtTime(0.001, start + length);
    source.connect(loudness).connect(audio.destination);
    source.start(start);
    source.stop(start + length);
  }
}

/** @param {AudioContext} audio @param {number} seconds */
function rustle(audio, seconds) {
  const buffer = new AudioBuffer({ length: Math.ceil(8000 * seconds), sampleRate: 8000 });
  buffer.copyToChannel(
    Float32Array.from({ length: buffer.length }, () => Math.random() - 0.5),
    0,
  );
  return new AudioBufferSourceNode(audio, { buffer });
}
