"""Short, seeded runs of the fault, crash and fuzz benchmarks."""

import os
import random

import pytest

from tests.benchmarks import faults, fuzz

pytestmark = pytest.mark.skipif(os.name != "posix", reason="they use sh and resource limits")


def test_judges_that_object_or_misbehave_never_pass_a_defect(server, home):
    verdicts, _ = faults.run(60, server, home)
    assert verdicts["pass"] == 0 and verdicts["revise"] and verdicts["unreviewed"]


@pytest.mark.parametrize("mishap", ["killed", "out_of_room"])
@pytest.mark.parametrize("scenario", ["reviews", "batch", "repair", "settings"])
def test_a_kill_or_a_full_disk_loses_nothing_finished_and_leaves_nothing_half_written(cli, server, scenario, mishap):
    from tests.benchmarks import crashes

    crashes.run(getattr(crashes, scenario), getattr(crashes, mishap), cli, server, times=2)


@pytest.mark.parametrize("reader", [fuzz.replies, fuzz.verifier, fuzz.diff])
def test_a_reader_takes_or_refuses_mutated_input(reader):
    seeds, read = reader()
    rng = random.Random(1)
    for _ in range(300):
        read(fuzz.mutated(rng, seeds))
