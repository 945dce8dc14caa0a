// A game played on hints, with a client generated from the spec:
//   npm install openapi-fetch openapi-typescript typescript@5 @types/node
//   npx openapi-typescript http://127.0.0.1:8000/openapi.json -o gin.d.ts
//   npx tsc --strict --module nodenext --target es2022 play.mts && node play.mjs
import createClient from "openapi-fetch";
import type { paths } from "./gin.js";

const api = createClient<paths>({ baseUrl: process.argv[2] ?? "http://127.0.0.1:8000" });

function ok<T>(result: { data?: T; error?: { detail: string } }): T {
  if (result.data === undefined) throw new Error(result.error?.detail);
  return result.data;
}

const created = ok(await api.POST("/v1/games", { body: { players: [{}, { bot: "easy" }] } }));
const seat = {
  params: { path: { game_id: created.game.id } },
  headers: { Authorization: `Bearer ${created.credentials[0].token}` },
};

let game = created.game;
while (game.status === "playing") {
  const hint = ok(await api.GET("/v1/games/{game_id}/hint", seat));
  const reply = ok(await api.POST("/v1/games/{game_id}/moves", { ...seat, body: hint.move }));
  for (const event of reply.events) {
    if (event.type === "hand_ended") console.log(event.result.number, event.result.outcome);
    if (event.type === "game_ended") console.log(`Seat ${event.winner} wins.`);
  }
  game = reply.game;
}
