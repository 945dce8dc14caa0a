// The page at /: the lobby, invitations, and the table. Its state is in the address's fragment,
// which browsers do not send, so a join code reaches no log.
/** @import { Game } from "./types" */
import { call, HOME, Problem, randomHex } from "./api.js";
import { face } from "./cards.js";
import { h } from "./dom.js";
import { recall, remember } from "./memory.js";
import { explain } from "./words.js";
import "./table.js";

const BOT_AFTER_SECONDS = 30;
const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const lobby = /** @type {HTMLFormElement} */ (byId("lobby"));
const invitation = /** @type {HTMLFormElement} */ (byId("invitation"));
const place = () => new URLSearchParams(location.hash.slice(1));

/** @type {{name: string, description: string, seats: number[]}[]} */
let presets = [];

/** @param {string} path @param {Parameters<typeof call>[1]} [options] */
const ask = (path, options) =>
  call(`${HOME}v1/${path}`, { attempts: 4, apiKey: lobby.key.value.trim(), ...options });

/** @param {HTMLElement} section @param {string} [message] */
function show(section, message = "") {
  for (const each of [lobby, invitation, byId("game")]) each.hidden = each !== section;
  if (section !== byId("game")) byId("game").replaceChildren();
  byId("new-game").hidden = section === lobby;
  byId("problem").hidden = !message;
  byId("problem").textContent = message;
}

/** @param {string} [message] */
async function showLobby(message) {
  history.replaceState(null, "", location.pathname);
  document.title = "Gin Rummy";
  const last = recall("unfinished");
  byId("resume").hidden = !last;
  byId("resume").querySelector("a")?.setAttribute("href", `#game=${last}`);
  if (!presets.length) {
    presets = (await ask("rules", { attempts: Infinity })).presets;
    lobby.preset.append(
      ...presets.map(({ name }) =>
        h("option", { value: name }, name[0].toUpperCase() + name.slice(1)),
      ),
    );
    lobby.seats.append(
      ...[...new Set(presets.flatMap(({ seats }) => seats))].map((n) => h("option", {}, String(n))),
    );
    describePreset();
  }
  show(lobby, message);
}

/** Keep the rules and the number of players compatible, whichever was changed. @param {Event} [event] */
function describePreset(event) {
  const fits = (/** @type {typeof presets[number]} */ preset) =>
    preset.seats.includes(Number(lobby.seats.value));
  let preset = presets[lobby.preset.selectedIndex];
  if (!fits(preset) && event?.target === lobby.seats) preset = presets.find(fits) ?? preset;
  if (!fits(preset)) lobby.seats.value = preset.seats[0];
  lobby.preset.value = preset.name;
  byId("about").textContent = preset.description;
}

/** @param {string} gameId */
function showTable(gameId) {
  const { token, codes = [] } = recall(`seat:${gameId}`) ?? {};
  const waiting = h("div", { slot: "waiting", id: "invitations" });
  const table = h(
    "gin-rummy-table",
    { "game-id": gameId, token, "api-key": lobby.key.value.trim() },
    waiting,
  );

  table.addEventListener("gin-update", (event) => {
    const game = /** @type {CustomEvent<Game>} */ (event).detail;
    if (game.id !== place().get("game")) {
      remember(`seat:${game.id}`, { token }); // a rematch
      history.replaceState(null, "", `#game=${game.id}`);
    }
    if (token) remember("unfinished", game.status === "finished" ? null : game.id);
    document.title = game.legal_moves.length ? "Your turn · Gin Rummy" : "Gin Rummy";
    /** @type {{seat: number, join_code: string}[]} */
    const open = game.id === gameId ? codes : [];
    waiting.replaceChildren(
      ...open
        .filter(({ seat }) => !game.players[seat].joined)
        .map((code) => inviteLink(gameId, code)),
    );
    if (game.status === "finished" && !game.hand_number)
      showLobby("That game was called off before it began.");
  });
  table.addEventListener("gin-error", (event) => {
    const { code, detail, fatal } = /** @type {CustomEvent} */ (event).detail;
    if (!fatal) return;
    remember(`seat:${gameId}`, null);
    if (recall("unfinished") === gameId) remember("unfinished", null);
    showLobby(explain({ code, message: detail }));
  });
  byId("game").replaceChildren(table);
  show(byId("game"));
}

/** @param {string} gameId @param {{seat: number, join_code: string}} credential */
function inviteLink(gameId, { seat, join_code: code }) {
  const link = `${location.origin}${location.pathname}#game=${gameId}&join=${code}`;
  const field = /** @type {HTMLInputElement} */ (
    h("input", { readonly: true, value: link, onfocus: () => field.select() })
  );
  const copy = async () => {
    field.select(); // for Ctrl-C, where the clipboard is not offered
    await navigator.clipboard?.writeText(link).then(
      () => (button.textContent = "Copied"),
      () => {},
    );
  };
  const button = h("button.primary", { onclick: copy }, "Copy");
  return h("div.row", {}, h("label", {}, `Send this link to player ${seat + 1}`, field), button);
}

/** @param {string} way */
async function start(way) {
  const me = { name: lobby.player.value.trim() || null, entropy: randomHex() };
  const seats = Number(lobby.seats.value);
  const terms = {
    rules: { preset: lobby.preset.value, target_score: Number(lobby.goal.value) },
    clock: lobby.clock.value ? { turn_seconds: Number(lobby.clock.value) } : null,
  };
  if (way === "match") {
    const { game, token } = await ask("matchmaking", {
      body: { ...me, ...terms, seats, bot_after_seconds: BOT_AFTER_SECONDS },
    });
    return sit(game.id, { token });
  }
  const others = Array.from({ length: seats - 1 }, (_, index) =>
    way === "bot"
      ? { bot: lobby.bot.value, name: seats > 2 ? `Bot ${index + 1}` : null }
      : { open: true },
  );
  const { game, credentials } = await ask("games", {
    body: { ...terms, players: [me, ...others] },
  });
  sit(game.id, { token: credentials[0].token, codes: credentials.slice(1) });
}

async function join() {
  const [gameId, code] = [place().get("game") ?? "", place().get("join")];
  // Kept first, so that a reload after a lost reply repeats this request and gets the same seat.
  const request = recall(`joining:${code}`) ?? {
    key: randomHex(),
    body: { join_code: code, name: invitation.player.value.trim() || null, entropy: randomHex() },
  };
  remember(`joining:${code}`, request);
  try {
    const { token } = await ask(`games/${encodeURIComponent(gameId)}/join`, request);
    sit(gameId, { token });
  } catch (error) {
    if (error instanceof Problem && error.code !== "unreachable") remember(`joining:${code}`, null);
    throw error;
  }
  remember(`joining:${code}`, null);
}

/** @param {string} gameId @param {object} seat */
function sit(gameId, seat) {
  remember(`seat:${gameId}`, seat);
  location.hash = `game=${gameId}`;
}

/** @param {HTMLFormElement} form @param {(way: string) => Promise<void>} action */
function onSubmit(form, action) {
  form.player.value = recall("name") ?? "";
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    remember("name", form.player.value);
    const buttons = [...form.querySelectorAll("button")];
    for (const button of buttons) button.disabled = true;
    try {
      await action(event.submitter?.getAttribute("value") ?? "");
    } catch (error) {
      const problem = error instanceof Problem ? error : new Problem("", String(error));
      if (problem.code === "invalid_api_key") byId("key").hidden = false;
      if (["unreachable", "invalid_request", "rate_limited"].includes(problem.code))
        show(form, explain(problem));
      else await showLobby(explain(problem));
    }
    for (const button of buttons) button.disabled = false;
  });
}

function route() {
  const gameId = place().get("game");
  if (!gameId) showLobby();
  else if (place().has("join") && !recall(`seat:${gameId}`)) show(invitation);
  else showTable(gameId);
}

byId("fan").append(...["TS", "JH", "QC", "KD", "AS"].map(face));
lobby.addEventListener("change", describePreset);
onSubmit(lobby, start);
onSubmit(invitation, join);
addEventListener("hashchange", route);
route();
