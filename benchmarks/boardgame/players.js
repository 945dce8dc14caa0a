// One socket plays both seats of a match, so the server sends one reply a move, as ours does.
// With two seats, a second socket hears each move too.
const { io } = require("socket.io-client");

const [port, connections, warmUpSeconds, seconds, seats] = process.argv.slice(2).map(Number);
const MOVES_A_GAME = 200;
const latencies = [];
const startAt = performance.now() + warmUpSeconds * 1000;
const stopAt = startAt + seconds * 1000;

function ask(socket, event, ...args) {
  return new Promise((resolve) => {
    socket.once(event, resolve);
    socket.emit(event, ...args);
  });
}

async function play(number) {
  const url = `http://127.0.0.1:${port}/draw-and-discard`;
  const connect = () => io(url, { transports: ["websocket"], forceNew: true });
  const sockets = Array.from({ length: seats }, connect);
  const [socket] = sockets;
  for (let game = 0; performance.now() < stopAt; game++) {
    const match = `${process.pid}-${number}-${game}`;
    for (const [seat, each] of sockets.entries()) {
      await ask(each, "sync", match, String(seat), undefined, 2);
    }
    for (let state = 0; state < MOVES_A_GAME && performance.now() < stopAt; state++) {
      const playerID = String((state >> 1) % 2);
      const move = state % 2 ? { type: "discard", args: [state % 11] } : { type: "draw", args: [] };
      const action = { type: "MAKE_MOVE", payload: { ...move, playerID } };
      const sentAt = performance.now();
      await ask(socket, "update", action, state, match, playerID);
      if (sentAt >= startAt) latencies.push(performance.now() - sentAt);
    }
  }
  for (const each of sockets) each.close();
}

setTimeout(
  () => {
    throw new Error("A move was never answered.");
  },
  (warmUpSeconds + seconds + 20) * 1000,
).unref();

Promise.all(Array.from({ length: connections }, (_, number) => play(number))).then(() => {
  latencies.sort((a, b) => a - b);
  const at = (share) => latencies[Math.floor(latencies.length * share)];
  const result = { rate: latencies.length / seconds, median_ms: at(0.5), p99_ms: at(0.99) };
  console.log(JSON.stringify(result));
});
