"""python -m training [--seed N] [--effort SHARE] [--into FOLDER]"""

import argparse
import json
import os
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import islice
from pathlib import Path

# Before numpy loads: the processes use the cores, and one thread always adds up in the same order.
os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

BOTS = Path(__file__).parents[1] / "service/ginrummy/bots"


def main() -> None:
    import numpy as np

    from training import expert, master

    parser = argparse.ArgumentParser(description="Fit the weights of the expert and the master.")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--effort", type=float, default=1, help="The share of the usual work.")
    parser.add_argument("--into", type=Path, default=BOTS, help="Default: the package itself.")
    asked, started = parser.parse_args(), time.monotonic()
    terms = {"seed": asked.seed, "effort": asked.effort}
    (asked.into / "evaluator").mkdir(parents=True, exist_ok=True)

    def say(text: str) -> None:
        print(f"{(time.monotonic() - started) / 60:5.1f} min  {text}", flush=True)

    expert.chances_for(expert.TWO_SEATS, expert.FIRST_GUESS)  # compiles once, before the pool forks
    with ProcessPoolExecutor() as pool:
        fitting = pool.map(partial(expert.fit, **terms), range(len(expert.STYLES)))
        # The master never meets the style for many seats, so it does not wait for that one.
        styles = list(islice(fitting, expert.MANY_SEATS))
        say("The expert is fitted for two seats.")
        course = master.Course(np.stack(styles), **terms)
        course.learn_to_read()
        say("The reader is fitted.")
        styles += fitting
    text = json.dumps(dict(zip(expert.STYLES, map(expert.as_style, styles), strict=True)), indent=1)
    (asked.into / "styles.json").write_text(text + "\n")
    say(f"Wrote {asked.into / 'styles.json'}.")

    reader, value, error_networks = course.learn_to_judge(say)
    named = {"reader": reader, "value": value} | {
        f"error{n}": each for n, each in enumerate(error_networks)
    }
    layers = {
        f"{name}.{depth}": layer for name, each in named.items() for depth, layer in enumerate(each)
    }
    np.savez_compressed(asked.into / "evaluator/weights.npz", **layers)
    say(f"Wrote {asked.into / 'evaluator/weights.npz'}.")
    for book, name in enumerate(("tournament", "classic", "oklahoma", "straight")):
        say(f"The master wins {course.win_rate(book):.1%} of its {name} games against the expert.")


if __name__ == "__main__":
    main()
