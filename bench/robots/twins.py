"""One robot in Skerry and in MuJoCo, for races and tests.

The models are those of the packages `gymnasium` and `example-robot-data`.
"""

import sys
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import gymnasium
import mujoco
import mujoco.rollout
import numpy as np
from numpy.typing import NDArray

import skerry

GYMNASIUM_MODELS = Path(gymnasium.__file__).parent / "envs/mujoco/assets"
EXAMPLE_ROBOTS = Path(sys.prefix) / "share/example-robot-data/robots"

Numbers = NDArray[np.floating[Any]]


def load_quietly(path: Path, **options: Any) -> skerry.Robot:
    with warnings.catch_warnings(action="ignore", category=skerry.RobotWarning):
        return skerry.load_robot(path, **options)


@dataclass(frozen=True)
class Twins:
    """Their joints, roots and actuators have the same names, and the actuators the same order."""

    robot: skerry.Robot
    model: Any

    def _addresses(self, field: str) -> list[int]:
        """Of each of Skerry's coordinates in MuJoCo's state."""
        found = {
            self.model.joint(i).name or f"joint {i}": getattr(self.model, field)[i]
            for i in range(self.model.njnt)
        }
        return [found[name] for name in self.robot.joint_names]

    def mujoco_states(self, batch: skerry.Batch) -> Numbers:
        """The batch's present states. Its roots must be at rest."""
        model = self.model
        positions = np.tile(model.qpos0, (len(batch), 1))
        velocities = np.zeros((len(batch), model.nv))
        positions[:, self._addresses("jnt_qposadr")] = batch.joint_positions
        velocities[:, self._addresses("jnt_dofadr")] = batch.joint_velocities
        for root, name in enumerate(self.robot.root_names):
            first = model.jnt_qposadr[model.body(name).jntadr[0]]
            positions[:, first : first + 7] = batch.root_poses[:, root, [0, 1, 2, 6, 3, 4, 5]]
        return np.hstack([np.zeros((len(batch), 1)), positions, velocities])

    def roll_out_mujoco(self, states: Numbers, controls: Numbers, steps: int) -> Numbers:
        """The whole states after each action. `controls` is (worlds, actions, actuators)."""
        data = mujoco.MjData(self.model)
        found, _ = mujoco.rollout.rollout(self.model, data, states, np.repeat(controls, steps, 1))
        return np.asarray(found[:, steps - 1 :: steps])

    def joint_positions(self, states: Numbers) -> Numbers:
        return np.asarray(states[..., 1:][..., self._addresses("jnt_qposadr")])


def from_mjcf(path: Path) -> Twins:
    return Twins(load_quietly(path), mujoco.MjModel.from_xml_path(str(path)))


def _add_geom(spec: Any, body: Any, geometry: dict[str, Any]) -> None:
    built, kinds = geometry["shape"].geometry(), mujoco.mjtGeom
    rotation = np.roll(geometry["pose"]["rotation"], 1).astype(np.float64)
    geom = body.add_geom(pos=geometry["pose"]["position"], contype=1, conaffinity=0, density=0)
    if built["type"] == "hull":
        spec.add_mesh(name=geometry["name"], uservert=built["vertices"].flatten())
        geom.type, geom.meshname = kinds.mjGEOM_MESH, geometry["name"]
    elif built["type"] == "box":
        geom.type, geom.size = kinds.mjGEOM_BOX, built["half_extents"]
    else:
        geom.type = getattr(kinds, "mjGEOM_" + built["type"].upper())
        geom.size = built["radius"], built["half_height"], 0
        mujoco.mju_mulQuat(rotation, rotation.copy(), np.array([1.0, 1, 0, 0]) / np.sqrt(2))
    geom.quat = rotation


def spec_of_urdf(path: Path, robot: skerry.Robot) -> Any:
    """MuJoCo reads the links and joints itself. It cannot read COLLADA, so it is given the shapes
    that Skerry made, which meet only the ground. It is given the same servos too."""
    tree = ElementTree.parse(path).getroot()
    for link in tree.iter("link"):
        for part in [*link.findall("visual"), *link.findall("collision")]:
            link.remove(part)
    ElementTree.SubElement(ElementTree.SubElement(tree, "mujoco"), "compiler", fusestatic="false")
    spec = mujoco.MjSpec.from_string(ElementTree.tostring(tree, "unicode"))
    spec.option.timestep = robot.time_step
    spec.option.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    description = robot._description
    for each in description["links"]:
        if each["name"] == "ground":
            spec.worldbody.add_geom(type=mujoco.mjtGeom.mjGEOM_PLANE, size=(0, 0, 1))
            continue
        for geometry in each["geometries"]:
            _add_geom(spec, spec.body(each["name"]), geometry)
    for name in robot.root_names:
        spec.body(name).add_freejoint()
    for actuator in description["actuators"]:
        servo = spec.add_actuator(target=actuator["joint"], trntype=mujoco.mjtTrn.mjTRN_JOINT)
        servo.set_to_position(kp=actuator["stiffness"], kv=actuator["damping"])
    return spec


def go2() -> Twins:
    """It stands with bent legs, under the gains that are usual for learning to walk."""
    path = EXAMPLE_ROBOTS / "go2_description/urdf/go2.urdf"
    bent = {"thigh": 0.8, "calf": -1.5}
    pose = {
        f"{leg}_{part}_joint": angle
        for leg in ("FL", "FR", "RL", "RR")
        for part, angle in bent.items()
    }
    robot = load_quietly(path, joint_positions=pose, stiffness=25, damping=0.5)
    return Twins(robot, spec_of_urdf(path, robot).compile())
