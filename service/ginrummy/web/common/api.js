// The public API, used the way docs/clients.md advises.

/** The service that these files came from. */
export const HOME = new URL("../..", import.meta.url).href;

export class Problem extends Error {
  /** @param {string} code @param {string} detail */
  constructor(code, detail) {
    super(detail);
    this.code = code;
  }
}

/** @param {unknown} error */
export const isAborted = (error) => error instanceof DOMException && error.name === "AbortError";

/** crypto.randomUUID would do, but plain-HTTP pages do not have it. */
export function randomHex() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * @typedef {object} CallOptions
 * @property {string} [method] by default POST if there is a body, and else GET
 * @property {unknown} [body]
 * @property {Record<string, string | number | null | undefined>} [query]
 * @property {number} [wait] the seconds of a long poll
 * @property {string | null} [token]
 * @property {string | null} [apiKey]
 * @property {string} [language]
 * @property {string} [key] the idempotency key, if it must outlive this call
 * @property {number} [attempts]
 * @property {boolean} [keepalive] send it even if the page is closing
 * @property {AbortSignal} [signal]
 * @property {(online: boolean) => void} [onConnection]
 */

/**
 * After a lost connection or a 5xx the request is sent again, with the same key.
 * @param {string} address @param {CallOptions} [options]
 * @returns {Promise<any>}
 */
export async function call(address, options = {}) {
  const { body, token, apiKey, language, attempts = Infinity, signal, keepalive } = options;
  const headers = new Headers();
  if (token) headers.set("Authorization", `Bearer ${token}`);
  if (apiKey) headers.set("X-API-Key", apiKey);
  if (language) headers.set("Accept-Language", language);
  if (body) headers.set("Idempotency-Key", options.key ?? randomHex());
  const method = options.method ?? (body ? "POST" : "GET");
  const request = { method, headers, keepalive, body: body ? JSON.stringify(body) : null };

  for (let attempt = 0; attempt < attempts; attempt++) {
    if (attempt) await backOff(attempt);
    // A repeated long poll does not wait, so that a restored connection is noticed at once.
    const wait = attempt ? undefined : options.wait;
    const limit = AbortSignal.timeout(((wait ?? 0) + 10) * 1000);
    const answer = await fetch(withQuery(address, { ...options.query, wait }), {
      ...request,
      signal: signal ? AbortSignal.any([signal, limit]) : limit,
    })
      .then(async (reply) => ({
        status: reply.status,
        json: reply.status === 204 ? null : await reply.json(),
      }))
      .catch(() => null);
    signal?.throwIfAborted();
    const answered = answer !== null && answer.status < 500;
    options.onConnection?.(answered);
    if (answered && answer.status < 400) return answer.json;
    if (answered) throw new Problem(answer.json.code, answer.json.detail);
  }
  throw new Problem("unreachable", "");
}

/** @param {string} address @param {NonNullable<CallOptions["query"]>} query */
function withQuery(address, query) {
  const url = new URL(address, location.href);
  for (const [name, value] of Object.entries(query)) {
    if (value !== null && value !== undefined) url.searchParams.set(name, String(value));
  }
  return url;
}

/** Wait longer after each failure, or until the network is back. @param {number} attempt */
function backOff(attempt) {
  const signal = AbortSignal.timeout(
    Math.round(Math.min(250 * 2 ** attempt, 4000) * (0.5 + Math.random() / 2)),
  );
  return new Promise((resolve) => {
    signal.addEventListener("abort", resolve);
    addEventListener("online", resolve, { signal });
  });
}
