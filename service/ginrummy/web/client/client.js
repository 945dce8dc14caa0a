// A player at the service.
/** @import { Reply } from "./index.js" */
/** @import { Settings } from "./session.js" */
import { randomHex } from "./requests.js";
import { Session } from "./session.js";
import { POLL_SECONDS, Table } from "./table.js";

export class Client extends Session {
  /**
   * With a token, given or stored, and no other way to sign in, it is that token's player.
   * @param {Partial<Reply["SignInRequest"]>} [request] @returns {Promise<Reply["Profile"]>}
   */
  async signIn(request = {}) {
    this.settings.token ??= await this.recall("token");
    const isAnother = request.external_id || request.id_token || request.recovery_code;
    if (this.settings.token && !isAnother) return this.call("players/me");
    const options = { body: request, replacing: Boolean(isAnother) };
    // A code needs no token, and the one that is here may have been revoked.
    if (request.recovery_code) Object.assign(options, { token: null });
    const { player, token } = await this.callDurably("signing-in", "players", options);
    await this.remember("token", (this.settings.token = token));
    return player;
  }

  /** Forget the token here. It stays valid elsewhere. */
  signOut() {
    return this.remember("token", (this.settings.token = null));
  }

  /**
   * A move that was cut off when the app was killed is finished first.
   * @param {string} gameId
   * @param {Settings & {recent?: number}} [options] `token` may be a seat's, and `recent` limits
   *   how many of the earlier events are read
   */
  table(gameId, options) {
    return Table.open(this, gameId, options);
  }

  /** You sit in your player's seat, or else in the first. `credentials` has the others.
   * @param {Partial<Reply["GameRequest"]>} request */
  async createGame(request) {
    /** @type {Reply["Created"]} */
    const { game, credentials } = await this.call("games", { body: request });
    const token = game.you ? this.settings.token : credentials.find((each) => each.token)?.token;
    return Object.assign(await this.table(game.id, { token }), { credentials });
  }

  /** @param {Partial<Reply["MatchRequest"]>} [request] */
  quickMatch(request) {
    return this.#sit("matchmaking", request);
  }

  /** Accept a challenge, or with `join_code` take an open seat.
   * @param {string} gameId @param {Partial<Reply["JoinRequest"]>} [request] */
  join(gameId, request) {
    return this.#sit(`games/${encodeURIComponent(gameId)}/join`, request);
  }

  /**
   * Each notice after number `after`, once and in order, until `signal` aborts.
   * @param {{after?: number, signal?: AbortSignal}} [options]
   * @returns {AsyncGenerator<Reply["Notice"], never>}
   */
  async *notices({ after = 0, signal = this.settings.signal } = {}) {
    for (;;) {
      const options = { query: { after }, wait: POLL_SECONDS, patience: Infinity };
      /** @type {Reply["Inbox"]} */
      const page = await this.call("players/me/inbox", { ...options, signal });
      after = page.last_notice_id;
      yield* page.notices;
    }
  }

  /** @param {string} path @param {object} [request] */
  async #sit(path, request) {
    const { game, token } = await this.call(path, { body: { entropy: randomHex(), ...request } });
    return Table.open(this, game.id, { token, followsMoves: true });
  }
}
