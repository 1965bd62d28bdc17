"""A Franka Panda from `example-robot-data`, under PD control."""

import mujoco
import numpy as np
from pytest import approx

import skerry
import twins

PANDA = twins.EXAMPLE_ROBOTS / "panda_description/urdf/panda.urdf"
HOME = [0, -0.3, 0, -2.2, 0, 1.9, 0.785]  # The hand points down.
TIP = "panda_hand_tcp"


def panda(opening=0.04):
    pose = {f"panda_joint{i + 1}": angle for i, angle in enumerate(HOME)}
    pose["panda_finger_joint1"] = opening
    return twins.load_quietly(
        PANDA, joint_positions=pose, fixed_base=True, stiffness=2000, damping=100, armature=0.1
    )


def tip_of(batch):
    return batch.link_poses[0, batch.robot.link_names.index(TIP), :3]


def test_with_three_kilograms_in_its_hand_its_tip_is_where_mujocos_is():
    robot = panda(0.02)
    spec = twins.spec_of_urdf(PANDA, robot)
    spec.body(TIP).add_body().add_geom(size=(0.05, 0, 0), mass=3, contype=0, conaffinity=0)
    spec.add_equality(
        type=mujoco.mjtEq.mjEQ_JOINT, name1="panda_finger_joint2", name2="panda_finger_joint1"
    )
    model = spec.compile()
    model.dof_armature[:] = 0.1
    batch = skerry.Batch(robot.with_body("load", skerry.Shape.sphere(0.05), link=TIP, mass=3))
    data = mujoco.MjData(model)
    data.qpos, data.ctrl = batch.joint_positions[0], batch.control[0]
    start = tip_of(batch)
    mujoco.mj_step(model, data, 1500)
    batch.step(1500)
    assert np.linalg.norm(tip_of(batch) - start) > 0.005
    print("tip against MuJoCo's, in mm:", 1e3 * np.linalg.norm(tip_of(batch) - data.body(TIP).xpos))
    assert np.linalg.norm(tip_of(batch) - data.body(TIP).xpos) < 0.0005


def test_it_lifts_and_shakes_a_cube_without_dropping_it():
    robot = panda()
    place = tip_of(skerry.Batch(robot)) - [0, 0, 0.005]
    robot = robot.with_body(
        "table", skerry.Shape.box((0.1, 0.1, 0.02)), static=True, position=place - [0, 0, 0.04]
    )
    robot = robot.with_body("cube", skerry.Shape.box((0.02, 0.02, 0.02)), mass=0.1, position=place)
    batch = skerry.Batch(robot)
    hand = robot.link_names.index("panda_hand")

    def cube_in_hand():
        pose = batch.link_poses[0, hand].astype(np.float64)
        seen = np.empty(3)
        mujoco.mju_rotVecQuat(
            seen, batch.root_poses[0, 0, :3] - pose[:3], np.r_[-pose[6], pose[3:6]]
        )
        return seen

    batch.control[0, 7] = 0
    batch.step(400)
    grasped = cube_in_hand()
    for time in np.arange(0, 4, 0.01):
        lift, shake = min(time, 1), (time > 1) * np.sin(2 * np.pi * 3 * (time - 1))
        batch.control[0, :7] = np.array(HOME) + [
            0.1 * shake,
            -0.4 * lift,
            0,
            0.1 * shake,
            0,
            0.2 * shake,
            0,
        ]
        batch.step(5)
    assert batch.root_poses[0, 0, 2] > place[2] + 0.1
    print("slip, in mm:", 1e3 * np.linalg.norm(cube_in_hand() - grasped))
    assert cube_in_hand() == approx(grasped, abs=0.005)  # A quarter of a finger's pad.
