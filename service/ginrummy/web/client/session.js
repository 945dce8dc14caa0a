// Who a client is, what it keeps, and its requests.
import { Connection, randomHex, Refusal } from "./requests.js";
import { areAlike } from "./tokens.js";

/**
 * `localStorage` and React Native's `AsyncStorage` both fit.
 * @typedef {object} Store
 * @property {(name: string) => string | null | Promise<string | null>} getItem
 * @property {(name: string, value: string) => unknown} setItem
 * @property {(name: string) => unknown} removeItem
 */

/**
 * @typedef {object} Settings
 * @property {string | null} [token]
 * @property {string | null} [apiKey]
 * @property {string} [language]
 * @property {number} [patience] for how many seconds a request is tried again; 60 by default
 * @property {(isOnline: boolean) => void} [onConnection]
 * @property {() => Promise<unknown>} [onExpired] it may set a new `token` for the same player
 * @property {AbortSignal} [signal]
 */

/**
 * @typedef {object} RequestParts
 * @property {string} [method] by default POST if there is a body, and else GET
 * @property {unknown} [body]
 * @property {Record<string, string | number | boolean | null | undefined>} [query]
 * @property {number} [wait] the seconds of a long poll
 * @property {string} [key] the idempotency key
 * @property {boolean} [keepalive] send it even if the page is closing
 * @typedef {Settings & RequestParts} CallOptions
 */

export class Session {
  connection = new Connection();
  #store;

  /** @param {string} url @param {Settings & {store?: Store}} [options] */
  constructor(url, { store = storeInMemory(), ...settings } = {}) {
    this.url = url.replace(/\/$/, "");
    /** They can be changed at any time, and each call can override them. */
    this.settings = settings;
    this.#store = store;
  }

  /** The service's time in milliseconds, within about a second, whatever the device's clock says. */
  now() {
    return Date.now() + this.connection.msBehind;
  }

  /**
   * Any route, by its path after /v1/. However often it is sent, it is applied once.
   * @param {string} path @param {CallOptions} [options] @returns {Promise<any>}
   */
  async call(path, options = {}) {
    const all = { patience: 60, ...this.settings, ...options };
    const { body, keepalive, method = body ? "POST" : "GET", key = randomHex() } = all;
    const [headers, { token }] = [this.headersFor(all), this.settings];
    if (method !== "GET") headers["Idempotency-Key"] = key;
    if (body) headers["Content-Type"] = "application/json";
    const request = { method, headers, keepalive, body: body ? JSON.stringify(body) : undefined };
    try {
      return await this.connection.send(`${this.url}/v1/${path}`, request, all);
    } catch (error) {
      if (!(error instanceof Refusal && error.code === "token_expired")) throw error;
      if (token === this.settings.token) await all.onExpired?.();
      if (token === this.settings.token) throw error;
      return this.call(path, { ...options, key });
    }
  }

  /**
   * Keep a request in the store until it is answered, so that it outlives the app.
   * One that is still kept in that slot goes instead. With `replacing`, it does so only if it has
   * the same body.
   * @param {string} slot @param {string} path @param {CallOptions & {replacing?: boolean}} options
   * @returns {Promise<any>}
   */
  async callDurably(slot, path, { replacing, ...options }) {
    let kept = await this.recall(slot);
    if (!kept || (replacing && JSON.stringify(kept.body) !== JSON.stringify(options.body)))
      kept = { key: randomHex(), body: options.body };
    await this.remember(slot, kept);
    try {
      const reply = await this.call(path, { ...options, ...kept });
      await this.remember(slot, null);
      return reply;
    } catch (error) {
      if (error instanceof Refusal) await this.remember(slot, null);
      throw error;
    }
  }

  /** @param {Settings} settings */
  headersFor({ token, apiKey, language }) {
    /** @type {Record<string, string>} */
    const headers = {};
    const latest = areAlike(token, this.settings.token) ? this.settings.token : token;
    if (latest) headers.Authorization = `Bearer ${latest}`;
    if (apiKey) headers["X-API-Key"] = apiKey;
    if (language) headers["Accept-Language"] = language;
    return headers;
  }

  /** @param {string} name @returns {Promise<any>} */
  async recall(name) {
    return JSON.parse((await this.#store.getItem(`gin-rummy:${name}`)) ?? "null");
  }

  /** @param {string} name @param {unknown} value null forgets */
  async remember(name, value) {
    if (value === null) await this.#store.removeItem(`gin-rummy:${name}`);
    else await this.#store.setItem(`gin-rummy:${name}`, JSON.stringify(value));
  }
}

/** @returns {Store} */
function storeInMemory() {
  const values = new Map();
  return {
    getItem: (name) => values.get(name) ?? null,
    setItem: (name, value) => values.set(name, value),
    removeItem: (name) => values.delete(name),
  };
}
