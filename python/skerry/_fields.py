"""The keyword arguments of the calls, for type checkers. docs/api.md says what each means.

Each class is a plain dict: `Drive(stiffness=100)` is `{"stiffness": 100}`.
"""

from collections.abc import Sequence
from typing import Any, Literal, NewType, Required, TypedDict

import numpy as np
from numpy.typing import NDArray

from skerry._core import Shape

Body = NewType("Body", int)
Joint = NewType("Joint", int)

Vector = Sequence[float] | NDArray[np.floating[Any]]
Limits = tuple[float, float]
Axis = Literal["x", "y", "z", "rx", "ry", "rz"]
BodyType = Literal["static", "kinematic", "dynamic"]
JointType = Literal["fixed", "ball", "hinge", "slider", "distance", "general", "coupling"]
Mixing = Literal["geometric_mean", "mean", "minimum", "maximum", "product"]


class Pose(TypedDict, total=False):
    position: Vector
    rotation: Vector


class SleepRule(TypedDict, total=False):
    linear: float | None
    angular: float | None
    time: float | None


class Settings(TypedDict, total=False):
    gravity: Vector | None
    substeps: int
    length_unit: float
    sleep_when: SleepRule
    reduction: Literal["simple", "scored"]
    optimize_islands: bool
    restitution_threshold: float | None
    friction_mixing: Mixing
    restitution_mixing: Mixing
    hit_threshold: float | None


class Inertia(TypedDict, total=False):
    xx: Required[float]
    yy: Required[float]
    zz: Required[float]
    xy: float
    xz: float
    yz: float


class Material(TypedDict, total=False):
    friction: float
    restitution: float
    rolling_resistance: float
    surface_velocity: Vector
    id: int


class Filter(TypedDict, total=False):
    layers: int
    mask: int
    group: int


class Child(Pose, total=False):
    shape: Required[Shape]
    material: Material | None
    filter: Filter | None
    density: float | None
    sensor: bool


class BodyOptions(Filter, total=False):
    type: BodyType
    linear_velocity: Vector
    angular_velocity: Vector
    density: float | None
    mass: float | None
    center_of_mass: Vector | None
    inertia: Inertia | None
    friction: float
    restitution: float
    rolling_resistance: float
    surface_velocity: Vector
    material_id: int
    linear_damping: float
    angular_damping: float
    gravity_scale: float
    lock: Sequence[Axis]
    sensor: bool
    bullet: bool
    one_way: Vector | None
    enabled: bool
    can_sleep: bool
    asleep: bool
    sleep_when: SleepRule
    user_data: int


class PlacedBody(BodyOptions, Pose, total=False):
    pass


class BodyFields(PlacedBody, total=False):
    shape: Shape


class PairRule(TypedDict, total=False):
    collide: bool
    friction: float | None
    restitution: float | None
    rolling_resistance: float | None
    surface_velocity: Vector | None


class Motor(TypedDict):
    speed: float
    max_force: float


class Spring(TypedDict, total=False):
    frequency: Required[float]
    damping_ratio: float
    target: float | None


class Drive(TypedDict, total=False):
    stiffness: float
    damping: float
    target: float
    speed: float
    force: float
    max_force: float | None


class RotationDrive(TypedDict, total=False):
    stiffness: float
    damping: float
    target: Vector
    spin: Vector
    max_torque: float | None


class JointAxis(TypedDict, total=False):
    limits: Limits | None
    drive: Drive | None
    friction: float
    armature: float


class JointTuning(TypedDict, total=False):
    limits: Limits | None
    cone: float | None
    cone_damping: float | None
    motor: Motor | None
    spring: Spring | None
    drive: Drive | None
    rotation_drive: RotationDrive | None
    friction: float | None
    armature: float | None
    break_force: float | None
    break_torque: float | None
    collide: bool
    x: JointAxis | None
    y: JointAxis | None
    z: JointAxis | None
    rx: JointAxis | None
    ry: JointAxis | None
    rz: JointAxis | None
    order: Literal["xyz", "xzy", "yxz", "yzx", "zxy", "zyx"] | None


class JointFields(JointTuning, total=False):
    anchor: Vector
    anchor_b: Vector | None
    axis: Vector
    frame_a: Pose | None
    frame_b: Pose | None
    joint_a: Joint | None
    joint_b: Joint | None
    ratio: float | None
    offset: float | None
    user_data: int


class JointTarget(TypedDict, total=False):
    axis: Axis
    target: float
    speed: float
    force: float
    rotation: Vector
    spin: Vector


class QueryFilter(TypedDict, total=False):
    mask: int
    sensors: bool
    ignore: Sequence[Body]
    skip_initial_overlaps: bool
    every_part: bool
