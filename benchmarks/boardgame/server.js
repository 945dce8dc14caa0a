// A draw-and-discard game with hidden hands. It has no melds or scoring, so it does less than we do.
const { Server } = require("boardgame.io/server");

const [port] = process.argv.slice(2);

const game = {
  name: "draw-and-discard",
  disableUndo: true,
  setup({ random }) {
    const stock = random.Shuffle(
      [..."CDHS"].flatMap((s) => [..."A23456789TJQK"].map((r) => r + s)),
    );
    return { hands: [stock.splice(0, 10), stock.splice(0, 10)], pile: stock.splice(0, 1), stock };
  },
  playerView: ({ G, playerID }) => ({
    hand: G.hands[playerID],
    pile: G.pile,
    stock: G.stock.length,
  }),
  turn: { minMoves: 2, maxMoves: 2 },
  moves: {
    draw({ G, playerID, random }) {
      if (G.stock.length <= 2) G.stock.push(...random.Shuffle(G.pile.splice(0, G.pile.length - 1)));
      G.hands[playerID].push(G.stock.pop());
    },
    discard({ G, playerID }, place) {
      G.pile.push(...G.hands[playerID].splice(place, 1));
    },
  },
};

// `port` goes to listen() as it is, which is the only way to name a host.
Server({ games: [game], origins: [] }).run({ port: { port: Number(port), host: "127.0.0.1" } });
