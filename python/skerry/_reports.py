"""What a world hands back. The fields are those of the C++ structs of the same names."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from skerry._arrays import Floats
from skerry._fields import Body, BodyType, Joint, JointType

Records = np.recarray[tuple[int], np.dtype[Any]]
Handles = NDArray[np.uint64]


@dataclass(frozen=True, eq=False)
class BodyState:
    position: Floats
    rotation: Floats
    linear_velocity: Floats
    angular_velocity: Floats
    center_of_mass: Floats
    mass: float
    type: BodyType
    asleep: bool
    sleep_timer: float
    island: int
    user_data: int


@dataclass(frozen=True)
class AwakeReport:
    """`waits_for` has the bodies that are linked to this one and not ready to sleep."""

    reason: Literal[
        "not_awake",
        "may_not_sleep",
        "too_fast",
        "settling",
        "gathering_speed",
        "held_by_kinematic",
        "driven",
        "waiting",
        "conveyed",
        "wheel_driven",
    ]
    linear_speed: float
    linear_threshold: float
    angular_speed: float
    angular_threshold: float
    sleep_timer: float
    sleep_time: float
    body: Body | None
    joint: Joint | None
    waits_for: list[Body]


@dataclass(frozen=True, eq=False)
class JointState:
    type: JointType
    a: Body | None
    b: Body | None
    anchor_a: Floats
    anchor_b: Floats
    angle: float
    turns: int
    travel: float
    speed: float
    force: Floats
    torque: Floats
    coordinates: Floats
    speeds: Floats
    user_data: int


@dataclass(frozen=True, eq=False)
class Contact:
    """One manifold. `positions`, `separations` and `impulses` have a row for each of its points."""

    a: Body
    b: Body
    normal: Floats
    friction_impulse: Floats
    touching: bool
    part_a: int
    part_b: int
    positions: Floats
    separations: Floats
    impulses: Floats


@dataclass(frozen=True, eq=False)
class Events:
    """The last step's events, as arrays. Those of pairs have the fields `a` and `b`."""

    contact_begins: Records
    contact_ends: Records
    contact_hits: Records
    sensor_enters: Records
    sensor_exits: Records
    slept: Handles
    woke: Handles
    moved: Handles
    lost: Handles
    broken_joints: Handles


@dataclass(frozen=True)
class Statistics:
    bodies: int
    awake_bodies: int
    contacts: int
    joints: int
    islands: int


@dataclass(frozen=True, eq=False)
class Hit:
    body: Body
    fraction: float
    point: Floats
    normal: Floats
    part: int


@dataclass(frozen=True, eq=False)
class ShapeContact:
    body: Body
    point: Floats
    normal: Floats
    depth: float
    part: int
    own_part: int


@dataclass(frozen=True, eq=False)
class ClosestPoint:
    body: Body
    point: Floats
    normal: Floats
    distance: float
    part: int
