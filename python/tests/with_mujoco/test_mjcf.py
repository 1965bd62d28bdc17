"""MuJoCo itself is the oracle: at a fine step, and with no contact, both must move alike."""

import mujoco
import numpy as np
import pytest
from pytest import approx

import skerry
import twins

GYMNASIUM_MODELS = sorted(twins.GYMNASIUM_MODELS.glob("*.xml"))
FINE_STEP = 5e-5


def write(folder, body, rest=""):
    path = folder / "model.xml"
    path.write_text(f"<mujoco><worldbody>{body}</worldbody>{rest}</mujoco>")
    return path


def assert_links_move_alike(pair, batch, seconds, tolerance):
    model, data = pair.model, mujoco.MjData(pair.model)
    model.opt.timestep = FINE_STEP
    model.opt.density = model.opt.viscosity = 0
    model.opt.disableflags |= int(mujoco.mjtDisableBit.mjDSBL_CONTACT)
    if not any(name.endswith(".x") for name in pair.robot.joint_names):
        state = pair.mujoco_states(batch)[0]
        mujoco.mj_setState(model, data, state, mujoco.mjtState.mjSTATE_FULLPHYSICS)
    data.ctrl = batch.control[0]
    mujoco.mj_kinematics(model, data)
    start = data.xpos.copy()
    assert batch.link_poses[0, :, :3] == approx(start, abs=1e-5)
    steps = round(seconds / FINE_STEP)
    mujoco.mj_step(model, data, steps)
    mujoco.mj_kinematics(model, data)
    batch.step(steps)
    assert abs(data.xpos - start).max() > 10 * tolerance
    assert batch.link_poses[0, :, :3] == approx(data.xpos, abs=tolerance)
    overlap = (batch.link_poses[0, :, 3:] * np.roll(data.xquat, -1, 1)).sum(1)
    assert abs(overlap) == approx(1, abs=1e-5)
    return data


@pytest.mark.parametrize("path", GYMNASIUM_MODELS, ids=lambda path: path.stem)
def test_each_of_gymnasiums_models_moves_as_in_mujoco(tmp_path, path):
    spec = mujoco.MjSpec.from_file(str(path))
    spec.option.disableflags |= int(mujoco.mjtDisableBit.mjDSBL_CONTACT)
    (tmp_path / path.name).write_text(spec.to_xml())
    pair = twins.from_mjcf(tmp_path / path.name)
    batch = skerry.Batch(pair.robot, time_step=FINE_STEP)
    random = np.random.default_rng(0)
    low, high = np.clip(pair.robot.joint_limits, -3, 3).T
    batch.reset(
        joint_positions=low + (high - low) * random.uniform(0.4, 0.6, len(low)),
        joint_velocities=random.uniform(-1, 1, len(low)),
    )
    batch.control = random.uniform(-0.05, 0.05, batch.control.shape)
    data = assert_links_move_alike(pair, batch, 0.05, 1e-4)
    state = np.r_[0, data.qpos]
    assert batch.joint_positions[0] == approx(pair.joint_positions(state), abs=1e-3)


@pytest.mark.parametrize("path", GYMNASIUM_MODELS, ids=lambda path: path.stem)
def test_each_of_gymnasiums_models_survives_random_controls(path):
    robot = twins.load_quietly(path)
    batch = skerry.Batch(robot, 8)
    random = np.random.default_rng(0)
    for _ in range(100):
        batch.control = random.uniform(*robot.control_limits.T, batch.control.shape)
        batch.step(4)
        low, high = robot.joint_limits.T
        assert np.maximum(low - batch.joint_positions, batch.joint_positions - high).max() < 0.1
    assert not batch.lost.any()


ROD = """<geom type="capsule" fromto="0 0 0 .3 .1 0" size=".03" contype="0" conaffinity="0"/>
    <body pos=".3 .1 0"/>"""
CASES = {
    "ball": (f'<body><joint type="ball" damping=".01" pos="0 0 .1"/>{ROD}</body>', ""),
    "skew axes": (f'<body><joint axis="0 1 0"/><joint axis="1 1 0" pos=".1 0 0"/>{ROD}</body>', ""),
    "spring and reference": (
        f'<body><joint axis="0 1 0" ref="20" springref="50" stiffness="2"/>{ROD}</body>',
        "",
    ),
    "servos": (
        f'<body><joint name="a" axis="0 -1 0"/><joint name="b" axis="0 0 1"/>{ROD}</body>',
        """<actuator><position joint="a" kp="3" kv=".2" gear="2" forcerange="-1 1"/>
        <velocity joint="b" kv="1" gear="-1.5"/></actuator>""",
    ),
    "geared rotor": (
        f'<body><joint name="a" axis="0 1 0"/>{ROD}</body>',
        '<actuator><motor joint="a" gear="2" damping=".1" armature=".01"/></actuator>',
    ),
    "equalities": (
        f"""<body name="a"><joint name="a" axis="0 1 0"/>{ROD}</body>
        <body pos="0 1 0"><joint name="b" axis="0 1 0" ref="10"/>{ROD}</body>
        <body name="c" pos=".3 .1 0" euler="10 20 30"><freejoint/>{ROD}</body>
        <body name="d" pos=".2 0 0" euler="0 50 0"><freejoint/>{ROD}</body>""",
        """<default><equality solref=".0002 1" solimp=".9999 .9999 .001"/></default>
        <equality><joint joint1="b" joint2="a" polycoef="0 -.5"/>
        <connect body1="c" body2="a" anchor=".1 0 0"/>
        <weld body1="d" body2="a" anchor="0 .1 0"/></equality>""",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_what_gymnasium_lacks_moves_as_in_mujoco(tmp_path, case):
    pair = twins.from_mjcf(write(tmp_path, *CASES[case]))
    batch = skerry.Batch(pair.robot, time_step=FINE_STEP)
    batch.control = [0.8, 0.5][: len(pair.robot.actuator_names)]
    assert_links_move_alike(pair, batch, 0.15, 1e-3)


def test_one_match_of_contype_and_conaffinity_is_enough(tmp_path):
    kinds = [(1, 0), (0, 2), (2, 1), (4, 4)]
    balls = "".join(
        f'<body pos="{i} 0 .2"><freejoint/><geom size=".1" contype="{a}" conaffinity="{b}"/></body>'
        for i, (a, b) in enumerate(kinds)
    )
    floor = '<geom type="plane" size="9 9 1" contype="2" conaffinity="1"/>'
    batch = skerry.Batch(skerry.load_robot(write(tmp_path, floor + balls)))
    batch.step(300)
    assert (batch.root_poses[0, :, 2] > 0).tolist() == [True, True, False, False]


def test_what_cannot_be_kept_is_listed_by_name(tmp_path):
    rest = """<tendon><fixed name="cable"><joint joint="a" coef="1"/></fixed></tendon>
        <actuator><motor name="winch" tendon="cable"/><pid name="loop" joint="a" kp="1" kv="1"/>
        <motor name="plain" joint="a" ctrlrange="-1 2"/></actuator>
        <sensor><jointpos name="encoder" joint="a"/></sensor><option viscosity=".1"/>"""
    with pytest.warns(skerry.RobotWarning):
        robot = skerry.load_robot(write(tmp_path, f'<body><joint name="a"/>{ROD}</body>', rest))
    assert {note.name for note in robot.notes} == {"cable", "winch", "loop", "encoder", "option"}
    assert (robot.actuator_names, robot.control_limits.tolist()) == (("plain",), [[-1, 2]])


def test_mujocos_reason_for_refusing_a_file_is_passed_on(tmp_path):
    with pytest.raises(skerry.Error, match="model.xml: MuJoCo cannot compile it: .*mass"):
        skerry.load_robot(write(tmp_path, "<body><joint/></body>"))
