import ipaddress
import os
import signal

import numpy as np
import pytest

import psutil
import skerry
from models import WALKER, load, wiggle
from skerry.cluster import Cluster


@pytest.fixture
def walker(tmp_path):
    return load(tmp_path, WALKER)


def on_one_machine(robot, count, actions):
    batch, seen = skerry.Batch(robot, count), []
    for _ in range(actions):
        batch.control = wiggle(batch, range(count))
        batch.step(10)
        seen.append(batch.joint_positions)
    return np.array(seen), batch.state_hashes()


def test_rollouts_have_the_bits_of_one_machine_even_if_workers_are_killed(walker):
    positions, hashes = on_one_machine(walker, 50, 24)
    with Cluster(walker, 50, workers=3, snapshot_period=3) as cluster:
        parts = []
        for part in range(6):
            parts.append(cluster.rollout(wiggle, 4, 10)["joint_positions"])
            if part in (0, 3):  # Before the first snapshot, and some calls after one.
                os.kill(cluster.run(lambda batch, worlds: os.getpid())[1], signal.SIGKILL)
        assert (np.concatenate(parts) == positions).all()
        assert (cluster.state_hashes() == hashes).all()
        assert cluster.replacements == 2


def test_a_worker_that_dies_in_the_middle_of_a_rollout_takes_it_again(walker, tmp_path):
    mark = tmp_path / "died"

    def fatal(batch, worlds):
        if worlds.start > 0 and batch.joint_positions.any() and not mark.exists():
            mark.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return wiggle(batch, worlds)

    with Cluster(walker, 9, workers=2) as cluster:
        cluster.rollout(fatal, 8, 10)
        assert (cluster.state_hashes() == on_one_machine(walker, 9, 8)[1]).all()
        assert cluster.replacements == 1


def test_errors_reach_the_caller(walker):
    with pytest.raises(skerry.Error, match="4 CPUs, since Ray has 3"):
        Cluster(walker, 9, workers=4)
    with Cluster(walker, 4, workers=2) as cluster, pytest.raises(skerry.Error, match="not nan"):
        cluster.rollout(lambda batch, worlds: np.full(4, np.nan), 1)


def test_ray_listens_on_loopback_alone(walker):
    with Cluster(walker, 2, workers=2) as cluster:
        cluster.state_hashes()
        own = psutil.Process()
        addresses = {
            ipaddress.ip_address(socket.laddr.ip.removeprefix("::ffff:"))
            for process in (own, *own.children(recursive=True))
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE
            for socket in process.net_connections()
            if socket.status == psutil.CONN_LISTEN
        }
    assert addresses
    assert all(address.is_loopback for address in addresses), addresses
