"""With default settings, no failover loses what was acknowledged."""

import time

import pytest

from tests.harness.rated_play import rated_play
from tests.harness.topologies import Cluster, Sentinel, locked_out


@pytest.mark.parametrize("topology", [Sentinel, Cluster])
def test_by_command_by_a_kill_and_by_a_cut(topology):
    with topology() as store, rated_play(store) as load:
        load.services[0].workers()[0].kill()
        store.fail_over()
        load.carry_on()
        for fault in (store.primary_killed, store.primary_cut_off):
            began = time.monotonic()
            with fault():  # play goes on before the old primary is back
                load.carry_on()
                print(f"{fault.__name__}: all played again after {time.monotonic() - began:.1f} s")
            load.carry_on()


def test_a_replica_that_is_cut_off_is_waited_for_since_it_may_be_promoted():
    with Sentinel() as store, rated_play(store) as load:
        [old] = store.primaries()
        with locked_out(old, "replica"):
            time.sleep(3)
            store.fail_over()
        load.carry_on()
