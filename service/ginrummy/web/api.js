// The public API, used the way docs/clients.md advises.
import { pause } from "./dom.js";

/** The service that these files came from. */
export const HOME = new URL("..", import.meta.url).href;

export class Problem extends Error {
  /** @param {string} code @param {string} detail */
  constructor(code, detail) {
    super(detail);
    this.code = code;
  }
}

/** crypto.randomUUID would do, but plain-HTTP pages do not have it. */
export function randomHex() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * GET, or POST a body. After a lost connection or a 5xx it is sent again with the same key.
 * @param {string} url
 * @param {object} [options]
 * @param {unknown} [options.body]
 * @param {string | null} [options.token]
 * @param {string | null} [options.apiKey]
 * @param {string} [options.key] the idempotency key, if it must outlive this call
 * @param {number} [options.attempts]
 * @param {number} [options.seconds] how long one attempt may take
 * @param {AbortSignal} [options.signal]
 * @param {(online: boolean) => void} [options.onConnection]
 * @returns {Promise<any>}
 */
export async function call(url, options = {}) {
  const {
    body,
    token,
    apiKey,
    key = randomHex(),
    attempts = Infinity,
    seconds = 10,
    signal,
  } = options;
  const headers = new Headers();
  if (token) headers.set("Authorization", `Bearer ${token}`);
  if (apiKey) headers.set("X-API-Key", apiKey);
  if (body) headers.set("Idempotency-Key", key);
  const request = {
    method: body ? "POST" : "GET",
    headers,
    body: body ? JSON.stringify(body) : null,
  };

  for (let attempt = 0; attempt < attempts; attempt++) {
    if (attempt) await pause(Math.min(250 * 2 ** attempt, 4000) * (0.5 + Math.random() / 2));
    const limit = AbortSignal.timeout(seconds * 1000);
    const answer = await fetch(url, {
      ...request,
      signal: signal ? AbortSignal.any([signal, limit]) : limit,
    })
      .then(async (response) => ({ status: response.status, json: await response.json() }))
      .catch(() => null);
    signal?.throwIfAborted();
    const answered = answer !== null && answer.status < 500;
    options.onConnection?.(answered);
    if (answered && answer.status < 400) return answer.json;
    if (answered) throw new Problem(answer.json.code, answer.json.detail);
  }
  throw new Problem(
    "unreachable",
    "The service cannot be reached. Check your connection and try again.",
  );
}
