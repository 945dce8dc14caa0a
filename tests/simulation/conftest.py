import pytest

pytest.register_assert_rewrite(*(f"tests.simulation.{name}" for name in ("model", "probes", "run")))


def pytest_generate_tests(metafunc):
    if "seed" in metafunc.fixturenames:
        first, _, last = metafunc.config.getoption("seeds").partition("-")
        metafunc.parametrize("seed", range(int(first), int(last or first) + 1))
