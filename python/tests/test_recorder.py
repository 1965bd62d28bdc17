"""The file's content is tested in C++. These see that each call reaches it."""

import signal
import subprocess
import sys

import pytest

import skerry
from models import PENDULUM


def count_frames(path):
    data, at, count = path.read_bytes(), 12, 0
    while at < len(data):
        at += 16 + int.from_bytes(data[at : at + 4], "little")
        count += 1
    assert at == len(data)
    return count


def test_a_recording_has_its_frames_names_and_marks(tmp_path):
    world = skerry.World()
    ball = world.add_body(skerry.Shape.sphere(0.5))
    pin = world.add_joint("ball", b=ball, anchor=(0, 1, 0))
    with skerry.Recorder(tmp_path / "é.skr", contacts=True) as recorder:
        recorder.name_body(ball, "the bäll")
        recorder.name_joint(pin, "the pin")
        recorder.mark("begin")
        for _ in range(5):
            world.step(0.01)
            recorder.record(world, 0.01)
    assert count_frames(tmp_path / "é.skr") == 5
    for text in ("the bäll", "the pin", "begin"):
        assert text.encode() in (tmp_path / "é.skr").read_bytes()
    with pytest.raises(skerry.Error, match="closed"):
        recorder.record(world, 0.01)


def test_a_program_that_is_killed_loses_no_frame(tmp_path):
    program = """if True:
        import os, signal, sys, skerry
        world, recorder = skerry.World(), skerry.Recorder(sys.argv[1])
        world.add_body(skerry.Shape.sphere(0.5))
        for _ in range(7):
            world.step(0.01)
            recorder.record(world, 0.01)
        os.kill(os.getpid(), signal.SIGKILL)
    """
    ended = subprocess.run([sys.executable, "-c", program, tmp_path / "run.skr"], check=False)
    assert ended.returncode == -signal.SIGKILL
    assert count_frames(tmp_path / "run.skr") == 7


def test_one_world_of_a_batch_is_recorded_under_its_robots_names(tmp_path):
    (tmp_path / "robot.urdf").write_text(PENDULUM)
    batch = skerry.Batch(skerry.load_robot(tmp_path / "robot.urdf"), 3)
    recorder = skerry.Recorder(tmp_path / "run.skr")
    for _ in range(4):
        batch.step(5)
        recorder.record_batch(batch, 5 * batch.time_step, world=2)
    with pytest.raises(skerry.Error, match="worlds"):
        recorder.record_batch(batch, 0, world=3)
    assert count_frames(tmp_path / "run.skr") == 4
    for name in (*batch.robot.body_names, *batch.robot.joint_names):
        assert name.encode() in (tmp_path / "run.skr").read_bytes()


def test_bad_input_is_refused_by_name(tmp_path):
    with pytest.raises(skerry.Error, match="No such file"):
        skerry.Recorder(tmp_path / "no/folder")
    recorder = skerry.Recorder(tmp_path / "run.skr")
    with pytest.raises(skerry.Error, match="elapsed"):
        recorder.record(skerry.World(), float("nan"))
    with pytest.raises(TypeError, match="world"):
        recorder.record(None, 0)
    with pytest.raises(TypeError, match="text"):
        recorder.mark(7)
    assert count_frames(tmp_path / "run.skr") == 0


def test_a_still_body_says_what_it_waits_for():
    world = skerry.World(gravity=(0, 0, 0))
    ball = skerry.Shape.sphere(0.5)
    still = world.add_body(ball)
    restless = world.add_body(ball, position=(0, 1, 0), can_sleep=False)
    for _ in range(60):
        world.step(1 / 60)
    report = world.why_awake(still)
    assert (report.reason, report.waits_for, report.joint) == ("waiting", [restless], None)
    assert world.why_awake(restless).reason == "may_not_sleep"
