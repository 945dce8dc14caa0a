import json
import subprocess
import sys

import numpy as np

from tests.harness.processes import ROOT

BOTS = ROOT / "service/ginrummy/bots"


def test_a_short_training_writes_every_weight_that_ships(tmp_path):
    command = [sys.executable, "-m", "training", "--effort", "0.002", "--into", tmp_path]
    subprocess.run(command, cwd=ROOT, check=True)

    def shapes(folder):
        styles = json.loads((folder / "styles.json").read_text())
        names = {
            (style, part, *weights) for style in styles for part, weights in styles[style].items()
        }
        networks = np.load(folder / "evaluator/weights.npz")
        assert all(np.isfinite(layer).all() for layer in networks.values())
        return names, {name: layer.shape for name, layer in networks.items()}

    assert shapes(tmp_path) == shapes(BOTS)
