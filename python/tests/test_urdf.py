import math
import pickle

import numpy as np
import pytest
from pytest import approx

import skerry
from models import ARM, BALL, PENDULUM, WALKER, WORLD, G, joint, limit, link, load, urdf

TETRAHEDRON = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"


def acceleration(robot, torque):
    batch = skerry.Batch(robot, gravity=(0, 0, 0))
    batch.control = [torque]
    batch.step(10)
    return batch.joint_velocities[0, 0] / (10 * batch.time_step)


def texts(robot, name):
    return " ".join(note.text for note in robot.notes if note.name == name)


def test_a_pendulum_has_the_period_of_its_inertia(tmp_path):
    batch = skerry.Batch(load(tmp_path, PENDULUM, control="force", armature=0.5))
    batch.joint_positions = [0.01]
    period = 2 * math.pi * math.sqrt((2 + 0.01 + 0.5) / (2 * G))
    batch.step(round(1.25 * period / batch.time_step))
    assert batch.joint_positions[0, 0] == approx(0, abs=1e-4)
    assert batch.joint_velocities[0, 0] == approx(-0.01 * 2 * math.pi / period, rel=0.005)


def test_fixed_links_are_merged_with_their_inertia_and_keep_their_frames(tmp_path):
    text = urdf(
        WORLD,
        link("hub", 0),
        link("weight", 3, "0.5 0 0", (0.2, 0.3, 0.4)),
        joint("spin", "world", "hub", axis="0 0 1"),
        joint("spoke", "hub", "weight", "fixed", "1 0 0", rpy=f"{math.pi / 2} 0 0"),
    )
    robot = load(tmp_path, text, control="force")
    assert robot.body_names == ("hub",)
    assert acceleration(robot, 7) == approx(7 / (0.3 + 3 * 1.5**2), rel=1e-4)
    assert skerry.Batch(robot).link_poses[0, 2, :3] == approx([1, 0, 0], abs=1e-6)


def test_limits_effort_damping_and_friction_are_kept(tmp_path):
    more = limit(-1, 2, effort=10) + '<dynamics damping="4" friction="2"/>'
    text = urdf(WORLD, link("cart", 0.1), joint("rail", "world", "cart", "prismatic", more=more))
    batch = skerry.Batch(load(tmp_path, text, control="force"))
    batch.control = [1000]
    batch.step(200)
    assert batch.joint_velocities[0, 0] == approx((10 - 2) / 4, rel=1e-3)
    batch.step(500)
    assert batch.joint_positions[0, 0] == approx(2, abs=1e-4)


@pytest.mark.parametrize(
    ("control", "field"), [("position", "positions"), ("velocity", "velocities")]
)
def test_a_servo_reaches_its_setpoint(tmp_path, control, field):
    batch = skerry.Batch(load(tmp_path, ARM, control=control))
    batch.control = [0.3, -0.2]
    batch.step(1000)
    assert getattr(batch, "joint_" + field)[0] == approx([0.3, -0.2], abs=5e-3)


def test_a_mimic_joint_follows_and_has_no_actuator(tmp_path):
    mimic = '<mimic joint="lead" multiplier="-2" offset="0.1"/>'
    text = urdf(
        WORLD,
        link("a"),
        link("b"),
        joint("lead", "world", "a"),
        joint("tail", "world", "b", more=mimic),
    )
    robot = load(tmp_path, text)
    assert (robot.actuator_names, robot.joint_positions[1]) == (("lead",), approx(0.1))
    batch = skerry.Batch(robot)
    batch.control = [0.4]
    batch.step(500)
    assert batch.joint_positions[0] == approx([0.4, -0.7], abs=1e-3)


def test_a_planar_joint_is_three_coordinates_of_one_joint(tmp_path):
    robot = load(
        tmp_path, urdf(WORLD, link("puck"), joint("table", "world", "puck", "planar", axis="0 0 1"))
    )
    assert (robot.joint_names, robot.body_names) == (
        ("table.x", "table.y", "table.angle"),
        ("puck",),
    )
    batch = skerry.Batch(robot)
    batch.joint_velocities = [1, 2, 3]
    batch.step(1000)
    assert batch.joint_positions[0] == approx([2, 4, 6], abs=2e-3)
    assert batch.link_poses[0, 1, :3] == approx([2, 4, 0], abs=2e-3)


def test_each_repair_is_listed_by_name(tmp_path):
    text = urdf(
        WORLD,
        link("impossible", moments=(1, 1, 5)),
        link("massless", 0),
        link("point", moments=(0, 0, 0), shape='<box size="1 1 0"/>'),
        joint("first", "world", "impossible", "revolute", more=limit(-1, 1).replace('"0"', '"2"')),
        joint("second", "world", "massless"),
        joint("third", "world", "point", more='<mimic joint="nobody"/>'),
    )
    (tmp_path / "odd.urdf").write_text(text)
    with pytest.warns(skerry.RobotWarning, match="impossible: no real body") as caught:
        robot = skerry.load_robot(tmp_path / "odd.urdf")
    assert len(caught) == 1
    assert "(2.5, 2.5, 5)" in texts(robot, "impossible")
    assert "no mass" in texts(robot, "massless")
    assert "no inertia" in texts(robot, "point") and "left out" in texts(robot, "point")
    assert "velocity limit" in texts(robot, "first")
    assert "nobody" in texts(robot, "third")


@pytest.mark.parametrize(
    "name", ["package://parts/meshes/a.obj", "../meshes/a.obj", "file://{}/a.obj"]
)
def test_a_mesh_is_found_and_scaled(tmp_path, name):
    for folder in ("meshes", "urdf"):
        (tmp_path / "parts" / folder).mkdir(parents=True)
    (tmp_path / "parts/meshes/a.obj").write_text(TETRAHEDRON)
    mesh = f'<mesh filename="{name.format(tmp_path / "parts/meshes")}" scale="2 3 -4"/>'
    batch = skerry.Batch(load(tmp_path / "parts/urdf", urdf(link("rock", shape=mesh))))
    assert batch.root_poses[0, 0, 2] == approx(4, abs=0.01)  # It stands on its lowest point.


def test_a_package_that_is_elsewhere_must_be_named(tmp_path):
    (tmp_path / "a.obj").write_text(TETRAHEDRON)
    text = urdf(link("rock", shape='<mesh filename="package://far_away/a.obj"/>'))
    with pytest.raises(skerry.Error, match='link "rock".*far_away.*`packages`'):
        load(tmp_path, text)
    assert "convex hull" in texts(load(tmp_path, text, packages={"far_away": tmp_path}), "rock")


def test_links_collide_with_each_other_only_if_asked_and_not_where_they_start(tmp_path):
    def slider(name, x):
        rail = joint(name + "_rail", "world", name, "prismatic", f"{x} 0 0", "1 0 0", limit(-5, 5))
        return link(name, shape=BALL) + rail

    text = urdf(WORLD, slider("a", 0), slider("b", 1), slider("c", 1.1))
    for collide, end in ((False, 2), (True, 0.8)):
        robot = load(tmp_path, text, self_collision=collide, stiffness=1e5)
        batch = skerry.Batch(robot)
        batch.set_parameters(masses=[1, 1e3, 1e3])
        batch.control = [2, 0, 0]
        batch.step(1000)
        assert batch.joint_positions[0, 0] - batch.joint_positions[0, 1] == approx(end, abs=0.01)
    assert '"b"' in texts(robot, "c")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "not valid URDF"),
        (PENDULUM[:-30], "not valid URDF"),
        (PENDULUM.replace('value="2"', 'value="2,5"'), "2,5"),
        (PENDULUM.replace('axis xyz="0 1 0"', 'axis xyz="0 0 0"'), 'joint "swing".axis'),
        (urdf(link("a", shape="<cone/>")), "cone"),
        (urdf(WORLD, link("a"), joint("x", "world", "a"), joint("y", "world", "a")), "two joints"),
        (urdf(WORLD, link("a"), link("b"), joint("x", "a", "b"), joint("y", "b", "a")), "loop"),
        (
            urdf(WORLD, link("a"), joint("x", "world", "a", "revolute", more=limit(1, 0))),
            "must rise",
        ),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, text, words):
    with pytest.raises(skerry.Error, match=f"robot.urdf: .*{words}"):
        load(tmp_path, text)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_windows_saved_is_the_same_robot(tmp_path, encoding):
    (tmp_path / "saved.URDF").write_text(WALKER, encoding, newline="\r\n")
    robots = skerry.load_robot(tmp_path / "saved.URDF"), load(tmp_path, WALKER)
    assert len({int(skerry.Batch(robot).state_hashes()[0]) for robot in robots}) == 1


def test_robots_in_one_world_meet_each_other(tmp_path):
    robot = pickle.loads(pickle.dumps(load(tmp_path, WALKER, ground=False)))
    world = skerry.World(gravity=(0, 0, -G))
    world.add_body(skerry.Shape.box((9, 9, 1)), type="static", position=(0, 0, -1))
    world.add_robot(robot, position=(0, 0, 0.4))
    rider = world.add_robot(robot, position=(0, 0, 1), rotation=(1, 0, 0, 0))
    for _ in range(120):
        world.step(1 / 60)
    assert world.body(rider.bodies["trunk"]).position[2] == approx(0.5, abs=0.01)
    assert np.abs([world.joint(each).angle for each in rider.joints.values()]).max() < 0.01


def test_a_chain_of_mimics_starts_in_line_whatever_its_order(tmp_path):
    parts = [link(name) for name in "abc"] + [joint("c", "world", "c")]
    for name, leader in ("ab", "bc"):
        parts.append(joint(name, "world", name, more=f'<mimic joint="{leader}" multiplier="2"/>'))
    text = urdf(WORLD, *parts)
    assert load(tmp_path, text, joint_positions={"c": 0.5}).joint_positions.tolist() == [2, 1, 0.5]
    with pytest.raises(skerry.Error, match='"b" follows "c"'):
        load(tmp_path, text, joint_positions={"b": 0.5})
