"""`gin-rummy`, with one seed and no entropy for every game, so that all get the same cards."""

from msgspec.structs import replace

from ginrummy.cli.main import main
from ginrummy.engine import game as engine

SEED = "0" * 64

if __name__ == "__main__":
    start = engine.start
    engine.start = lambda game, entropy: start(replace(game, seed=SEED), "," * entropy.count(","))
    main()
