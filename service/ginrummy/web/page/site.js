// What every screen of one element shares: the visitor, and the ways on when something goes wrong.
/** @import { GinRummyApp } from "../app.js" */
/** @import { Unreachable } from "../client/requests.js" */
/** @import { Translate } from "../types" */
import { Client } from "../client/client.js";
import { Refusal } from "../client/requests.js";
import { useTimeOf } from "../common/clock.js";
import { button } from "../common/dom.js";
import { recall, remember, storeFor } from "../common/memory.js";
import { Renewal } from "../common/renewal.js";
import { HOME } from "../common/service.js";
import { eraseButton, exportButton } from "./account.js";
import { Desk } from "./desk.js";
import { Needs } from "./needs.js";
import { link } from "./parts.js";

const CATCH_UP_MS = 10_000;

/** It also raises `connection`, when that is lost or found. */
export class Site extends Desk {
  /** Why there is no player. @type {Refusal | null} */
  refusal = null;
  isOffline = false;
  needs = new Needs(this);
  /** @type {Promise<void> | null} */
  #arrival = null;
  /** Set if the browser's usual token is of another app than the one asked for. */
  #drawer;
  #caughtUpAt = -Infinity;

  /** @param {GinRummyApp} app @param {Translate} t @param {AbortSignal} signal */
  constructor(app, t, signal) {
    const [isHostsUser, drawer] = [app.hasAttribute("token"), { app: "" }];
    const client = new Client(app.getAttribute("server") ?? HOME, {
      token: app.getAttribute("token"),
      language: app.languages.ours,
      store: isHostsUser ? undefined : storeFor(drawer),
      signal,
      onConnection: (isOnline) => this.#noteConnection(isOnline),
    });
    super(app.root, t, client);
    this.app = app;
    this.signal = signal;
    /** The host signs its own users in and out. */
    this.isHostsUser = isHostsUser;
    this.#drawer = drawer;
    app.renewal = new Renewal(app, client, signal);
    signal.addEventListener("abort", () => this.leaveScreen());
  }

  get token() {
    return this.client.settings.token ?? null;
  }

  /** @param {boolean} isOnline */
  #noteConnection(isOnline) {
    if (isOnline !== this.isOffline) return;
    this.isOffline = !isOnline;
    this.dispatchEvent(new Event("connection"));
    // A service that turns requests away must not get more of them for that.
    if (!isOnline || performance.now() < this.#caughtUpAt + CATCH_UP_MS) return;
    this.#caughtUpAt = performance.now();
    this.dispatchEvent(new Event("notice"));
  }

  /** A way to go on from this screen, which does nothing once the visitor has gone elsewhere. */
  wayOn() {
    const { screenSignal } = this;
    /** @param {string} place @param {{replace?: boolean}} [how] */
    return (place, how) => void (screenSignal.aborted || this.app.go(place, how));
  }

  /** Find the visitor's player, or make one. It is done once, unless it fails. */
  arrive() {
    return (this.#arrival ??= this.#signIn().catch((error) => {
      this.#arrival = null;
      throw error;
    }));
  }

  async #signIn() {
    const number = 1000 + Math.floor(Math.random() * 9000);
    const name = recall("name") || this.t("guest_name", { number });
    const app = this.app.getAttribute("app");
    if (this.isHostsUser && !this.token) throw new Refusal({ code: "invalid_token" });
    try {
      let player = await this.client.signIn({ name, app });
      if (app && player.app && player.app !== app && !this.isHostsUser) {
        [this.#drawer.app, this.client.settings.token] = [app, null];
        player = await this.client.signIn({ name, app });
      }
      this.player = player;
    } catch (error) {
      if (!(error instanceof Refusal) || this.token) throw error;
      remember("name", null); // it may be the name that was refused
      this.refusal = error;
    }
    useTimeOf(this.client);
    if (!this.player) return;
    const [notice, { signal }] = [() => this.dispatchEvent(new Event("notice")), this];
    document.addEventListener("visibilitychange", notice, { signal });
    addEventListener("online", notice, { signal });
    this.attempt(() => this.needs.follow());
    this.attempt(async () => {
      const notices = this.client.notices();
      while (await notices.next()) notice();
    });
  }

  /** Staff may have renamed the player, who is told so once. */
  async readOwnProfile() {
    const player = (this.player = await this.ask("players/me", { signal: this.screenSignal }));
    if (player.renamed_until && player.renamed_until !== recall("renamed")) {
      remember("renamed", player.renamed_until);
      this.tell(this.t("renamed", { name: player.name, time: this.t.time(player.renamed_until) }));
    }
    return this.requirePlayer();
  }

  /** For screens that mean nothing without a player. */
  requirePlayer() {
    if (this.player) return this.player;
    throw new Refusal({ code: "", detail: this.whyNoPlayer });
  }

  get whyNoPlayer() {
    const { refusal, t } = this;
    return !refusal || refusal.code === "guests_not_allowed"
      ? t("no_guests")
      : this.explain(refusal);
  }

  get mayRename() {
    return !this.isHostsUser && !this.player?.renamed_until;
  }

  /** @param {string} name */
  async rename(name) {
    if (!name || !this.mayRename) return;
    if (this.player && name !== this.player.name) {
      this.player = await this.ask("players/me", { method: "PATCH", body: { name } });
    }
    remember("name", name);
  }

  /** Forget the player, and arrive as a new guest. */
  async startAgain() {
    await this.client.signOut();
    this.app.go("", { quietly: true });
    this.app.restart();
  }

  /** @param {{code: string}} problem */
  #isSignedOut({ code }) {
    return ["invalid_token", "token_expired", !this.player && "player_not_found"].includes(code);
  }

  /** @param {Refusal | Unreachable} problem */
  explain(problem) {
    if (!this.#isSignedOut(problem)) return super.explain(problem);
    return this.t(this.isHostsUser ? "host_signed_out" : "signed_out");
  }

  /** @param {Refusal | Unreachable} problem */
  showProblem(problem) {
    const [{ code, message: detail }, { t }] = [problem, this];
    const fatal = this.#isSignedOut(problem);
    const mayReturn = fatal && !this.isHostsUser;
    super.showProblem(
      problem,
      mayReturn && link("#code", t("code.use_recovery"), "button"),
      mayReturn && button("again", t("start_again"), () => this.startAgain()),
      code === "player_banned" && exportButton(this),
      code === "player_banned" && !this.isHostsUser && eraseButton(this),
    );
    const params = problem instanceof Refusal ? problem.params : {};
    this.app.raise("gin-error", { code, detail, params, fatal });
  }
}
