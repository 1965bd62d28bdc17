import pickle

import numpy as np
import pytest
from pytest import approx

import skerry
from models import ARM, PENDULUM, WALKER, G, load, wiggle


@pytest.fixture
def walker(tmp_path):
    return load(tmp_path, WALKER)


def walk(batch, worlds, actions=20):
    for _ in range(actions):
        batch.control[:] = wiggle(batch, worlds)
        batch.step(10)
    return batch.state_hashes().tolist()


def test_setting_joints_places_the_links_and_sets_them_moving(tmp_path):
    batch = skerry.Batch(load(tmp_path, ARM), 100)
    (a, b), (da, db) = np.random.default_rng(0).uniform(-9, 9, (2, 2, 100))
    batch.reset(joint_positions=np.c_[a, b], joint_velocities=np.c_[da, db])
    tip = batch.robot.link_names.index("tip")
    place = np.exp(1j * a) + np.exp(1j * (a + b))
    speed = 1j * (da * np.exp(1j * a) + (da + db) * np.exp(1j * (a + b)))
    assert batch.link_poses[:, tip, :2] == approx(np.c_[place.real, place.imag], abs=1e-5)
    assert batch.link_velocities[:, tip, :2] == approx(np.c_[speed.real, speed.imag], abs=1e-4)
    assert batch.joint_positions == approx(np.c_[a, b], abs=1e-5)  # With their whole turns.
    assert batch.joint_velocities == approx(np.c_[da, db], abs=1e-4)
    assert batch.control == approx(np.c_[a, b], abs=1e-6)


def test_a_standing_robots_feet_bear_its_weight(walker):
    batch = skerry.Batch(walker, 3)
    batch.step(500)
    forces = dict(zip(walker.link_names, batch.contact_forces[2], strict=True))
    for i in range(4):
        assert forces[f"foot{i}"][2] == approx(6 * G / 4, rel=0.02)
        assert not forces[f"leg{i}"].any()
    assert forces["ground"] == approx([0, 0, -6 * G], abs=0.05)


def test_each_world_gets_the_bits_that_it_would_get_alone(walker):
    together = walk(skerry.Batch(walker, 150, threads=3), range(150))
    assert len(set(together)) == 7
    for world in (0, 3, 149):
        assert walk(skerry.Batch(walker), [world]) == [together[world]]


def test_a_reset_forgets_the_past_and_leaves_the_others_be(walker):
    batch, undisturbed, fresh = (skerry.Batch(walker, 5) for _ in range(3))
    walk(batch, range(5), 7)
    walk(undisturbed, range(5), 7)
    done = np.array([False, True, False, False, True])
    start = np.linspace(-0.2, 0.2, 20).reshape(5, 4)
    batch.reset(done, joint_positions=start)
    fresh.reset([4, 1], joint_positions=start[[4, 1]])
    hashes = [np.array(walk(each, range(5)), np.uint64) for each in (batch, fresh, undisturbed)]
    assert (hashes[0] == np.where(done, *hashes[1:])).all()


def test_each_world_has_its_own_gravity_masses_and_gains_through_a_reset(tmp_path):
    batch = skerry.Batch(load(tmp_path, PENDULUM, stiffness=2000, damping=200), 4)
    batch.set_parameters([1], gravity=(0, 0, -3))
    batch.set_parameters([2], masses=[6])
    batch.set_parameters([3], stiffness=[500], damping=[50])
    for _ in range(2):
        batch.reset(joint_positions=[np.pi / 2])
        batch.step(1500)
        sag = np.pi / 2 - batch.joint_positions[:, 0]
        assert sag == approx([2 * G / 2000, 2 * 3 / 2000, 6 * G / 2000, 2 * G / 500], rel=0.01)


def test_a_pushed_cube_slides_as_far_as_its_worlds_friction_lets_it(walker):
    cube = skerry.Shape.box((0.1, 0.1, 0.1))
    batch = skerry.Batch(walker.with_body("cube", cube, mass=2, position=(3, 0, 0.1)), 2)
    batch.set_parameters(friction=np.outer([0.2, 0.5], np.ones(len(batch.robot.body_names))))
    batch.push("cube", (4, 0, 0))
    batch.step(700)
    assert batch.root_poses[:, 1, 0] - 3 == approx(2**2 / (2 * G * np.array([0.2, 0.5])), rel=0.02)


def test_saved_and_pickled_worlds_go_on_bit_for_bit(walker):
    batch = skerry.Batch(walker, 6)
    batch.set_parameters([2], gravity=(1, 0, -5), damping=[1, 2, 3, 4])
    walk(batch, range(6), 5)
    copy, saved = pickle.loads(pickle.dumps(batch)), pickle.loads(pickle.dumps(batch.save(2)))
    expected = walk(batch, range(6))
    assert walk(copy, range(6)) == expected
    batch.restore(saved, [0, 5])
    hashes = walk(batch, [2] * 6)
    assert (hashes[0], hashes[5]) == (expected[2], expected[2])


def test_arrays_may_be_kept_and_cannot_be_written(walker):
    batch = skerry.Batch(walker, 2)
    kept = batch.joint_positions
    walk(batch, range(2))
    batch.reset([0], joint_positions=[0.5] * 4)
    assert not kept.any()
    with pytest.raises(ValueError, match="read-only"):
        batch.joint_positions[0] = 1


def with_nan(rows, columns):
    array = np.zeros((rows, columns))
    array[-1, 1] = np.nan
    return array


@pytest.mark.parametrize(
    ("call", "kind", "words"),
    [
        (
            lambda b: b.reset([0, 2], joint_positions=with_nan(2, 4)),
            skerry.Error,
            "joint_positions of world 2, for hip1: must be from .* not nan",
        ),
        (
            lambda b: b.reset(joint_velocities=np.zeros((3, 5))),
            skerry.Error,
            r"joint_velocities: must have the shape \(3, 4\) or \(4,\), not \(3, 5\)",
        ),
        (
            lambda b: b.place(root_poses=np.zeros(7)),
            skerry.Error,
            "root_poses of world 0, for trunk: its rotation is zero",
        ),
        (lambda b: b.reset([True, False]), skerry.Error, r"worlds: must have the shape \(3,\)"),
        (lambda b: b.reset([0, 3]), skerry.Error, r"worlds\[1\]: must be from 0 to 2, not 3"),
        (lambda b: b.reset([1, 1]), skerry.Error, "lists world 1 twice"),
        (lambda b: b.reset([0.5]), TypeError, "worlds: must hold"),
        (lambda b: setattr(b, "control", [["a"] * 4] * 3), TypeError, "control: must hold real"),
        (
            lambda b: b.set_parameters(gravity=(0, 0, 1), masses=[-1] * 6),
            skerry.Error,
            "masses of world 0, for trunk",
        ),
        (lambda b: b.push("nose", (1, 0, 0)), skerry.Error, "no link is named 'nose'"),
        (lambda b: b.step(0), skerry.Error, "steps"),
        (
            lambda b: b.restore(skerry.Batch(b.robot, substeps=3).save()),
            skerry.Error,
            "other settings",
        ),
    ],
)
def test_bad_input_names_the_world_and_the_field_and_changes_nothing(walker, call, kind, words):
    batch, twin = skerry.Batch(walker, 3), skerry.Batch(walker, 3)
    walk(batch, range(3), 2)
    walk(twin, range(3), 2)
    with pytest.raises(kind, match=words):
        call(batch)
    assert walk(batch, range(3), 2) == walk(twin, range(3), 2)


def test_a_nan_in_the_control_stops_the_step_of_every_world(walker):
    batch = skerry.Batch(walker, 3)
    before = batch.state_hashes()
    batch.control[:] = with_nan(3, 4)
    with pytest.raises(skerry.Error, match="control of world 2, for hip1"):
        batch.step()
    assert (batch.state_hashes() == before).all()


def test_a_world_that_loses_a_body_is_flagged_until_it_is_reset(walker):
    batch = skerry.Batch(walker, 2, time_step=1)
    batch.set_parameters([1], gravity=(0, 0, 1e6))
    batch.step(60)
    assert batch.lost.tolist() == [False, True]
    with pytest.raises(skerry.Error, match="world 1: has lost a body"):
        batch.place(joint_positions=[0] * 4)
    batch.reset(batch.lost)
    assert not batch.lost.any()


def test_the_first_episode_has_the_bits_of_one_after_a_reset(tmp_path):
    batch = skerry.Batch(load(tmp_path, WALKER, joint_positions={"hip0": 0.3, "hip3": -0.7}), 2)
    batch.reset([1])
    assert len(set(walk(batch, [0, 0], 3))) == 1


def test_a_start_beyond_half_a_turn_keeps_its_whole_turns(tmp_path):
    robot = load(tmp_path, ARM, joint_positions={"shoulder": 3.5, "elbow": -7})
    assert skerry.Batch(robot).joint_positions[0] == approx([3.5, -7], abs=1e-5)
    world = skerry.World(gravity=(0, 0, -G))
    shoulder = world.add_robot(robot).joints["shoulder"]
    for _ in range(10):
        world.step(1 / 60)
    assert (world.joint(shoulder).turns, world.joint(shoulder).speed) == (1, approx(0, abs=1e-3))


def test_a_save_of_a_robot_with_other_lengths_is_refused(tmp_path):
    longer = skerry.Batch(load(tmp_path, ARM.replace('"1 0 0"', '"2 0 0"')))
    with pytest.raises(skerry.Error, match="another robot"):
        skerry.Batch(load(tmp_path, ARM)).restore(longer.save())


def test_a_small_change_of_friction_keeps_each_parts_share(walker):
    slippery = walker.with_body("ski", skerry.Shape.sphere(0.01), link="leg0", friction=0.01)
    batch = skerry.Batch(slippery, 2, gravity=(3, 0, -G))
    batch.set_parameters([1], friction=batch.parameters["friction"][0] * 1.01)
    batch.step(300)
    assert batch.root_poses[1] == approx(batch.root_poses[0], abs=1e-3)
