"""Skerry, a 3D rigid-body physics engine that gives the same bits on every machine.

`World` is one world of bodies and joints. `load_robot` reads URDF and MJCF, and `Batch` steps
thousands of copies of a robot in joint space. `skerry.envs` has tasks for Gymnasium, and
`skerry.cluster` spreads a batch over Ray. Quaternions are (x, y, z, w).
"""

from skerry._batch import Batch, SavedWorlds
from skerry._core import Shape, Snapshot
from skerry._core import version as __version__
from skerry._errors import Error, StaleHandleError
from skerry._fields import (
    Body,
    Child,
    Drive,
    Inertia,
    Joint,
    JointAxis,
    Material,
    Motor,
    Pose,
    RotationDrive,
    SleepRule,
    Spring,
)
from skerry._games import CharacterMove, CharacterState, Wheel, WheelControl, WheelState
from skerry._recorder import Recorder
from skerry._reports import (
    AwakeReport,
    BodyState,
    ClosestPoint,
    Contact,
    Events,
    Hit,
    JointState,
    ShapeContact,
    Statistics,
)
from skerry._robot import Note, Robot, RobotWarning, load_robot
from skerry._world import RobotHandles, World

__all__ = [
    "AwakeReport",
    "Batch",
    "Body",
    "BodyState",
    "CharacterMove",
    "CharacterState",
    "Child",
    "ClosestPoint",
    "Contact",
    "Drive",
    "Error",
    "Events",
    "Hit",
    "Inertia",
    "Joint",
    "JointAxis",
    "JointState",
    "Material",
    "Motor",
    "Note",
    "Pose",
    "Recorder",
    "Robot",
    "RobotHandles",
    "RobotWarning",
    "RotationDrive",
    "SavedWorlds",
    "Shape",
    "ShapeContact",
    "SleepRule",
    "Snapshot",
    "Spring",
    "StaleHandleError",
    "Statistics",
    "Wheel",
    "WheelControl",
    "WheelState",
    "World",
    "__version__",
    "load_robot",
]
