"""One world of rigid bodies."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Unpack, cast

import numpy as np
from numpy.typing import ArrayLike

from skerry import _core
from skerry._arrays import floats, integers
from skerry._core import Shape, Snapshot
from skerry._fields import (
    Body,
    BodyFields,
    BodyOptions,
    Joint,
    JointFields,
    JointTarget,
    JointTuning,
    JointType,
    PairRule,
    PlacedBody,
    Pose,
    QueryFilter,
    Settings,
    Vector,
)
from skerry._games import GameCalls
from skerry._reports import (
    AwakeReport,
    BodyState,
    ClosestPoint,
    Contact,
    Events,
    Handles,
    Hit,
    JointState,
    Records,
    ShapeContact,
    Statistics,
)
from skerry._robot import Robot

UPRIGHT = (0.0, 0.0, 0.0, 1.0)


@dataclass(frozen=True)
class RobotHandles:
    """A robot's bodies and joints in a world, by name."""

    bodies: dict[str, Body]
    joints: dict[str, Joint]


def _records(array: Any) -> Records:
    return cast(Records, array.view(np.recarray))


def _contact(fields: dict[str, Any]) -> Contact:
    points = fields.pop("points")[: fields.pop("point_count")]
    for key in ("position", "separation", "impulse"):
        fields[key + "s"] = np.array([point[key] for point in points], np.float32)
    return Contact(**fields)


class World(GameCalls):
    """Bodies, joints and their collisions. By default, gravity is 9.81 m/s² down Y.

    A call that fails raises an error that names the field, and changes nothing. Python's threads
    may share a world: their calls take turns. `threads` is how many a step uses.
    """

    def __init__(self, *, threads: int = 1, **settings: Unpack[Settings]) -> None:
        self._core = _core.World(threads)
        self._core.set_settings(settings)
        self._threads = threads

    def __getstate__(self) -> tuple[int, Snapshot]:
        return self._threads, self.snapshot()

    def __setstate__(self, state: tuple[int, Snapshot]) -> None:
        self._threads, snapshot = state
        self._core = _core.World(self._threads)
        self.restore(snapshot)

    def __repr__(self) -> str:
        counts = self.statistics()
        return f"<skerry.World of {counts.bodies} bodies and {counts.joints} joints>"

    def settings(self) -> Settings:
        """All the settings. None stands for a default."""
        return cast(Settings, self._core.settings())

    def configure(self, **settings: Unpack[Settings]) -> None:
        """Changes the settings that are given."""
        self._core.set_settings({**self.settings(), **settings})

    def shift_origin(self, origin: Vector) -> None:
        """Subtracts `origin` from every position."""
        self._core.shift_origin(origin)

    def step(self, time_step: float) -> None:
        """Advances by so many seconds. Other Python threads run meanwhile."""
        self._core.step(time_step)

    def events(self) -> Events:
        """Those of the last step, and of the edits before it."""
        lists = self._core.events()
        pairs: list[Any] = [_records(each) for each in lists[:5]]
        return Events(*pairs, *lists[5:])

    def statistics(self) -> Statistics:
        """How many bodies, contacts, joints and islands there are now."""
        return Statistics(**self._core.statistics())

    def snapshot(self) -> Snapshot:
        """After `restore` of this, the same calls give the same bits, handles and events."""
        return self._core.snapshot()

    def restore(self, snapshot: Snapshot) -> None:
        """Takes the state of a snapshot, of this world or any other."""
        self._core.restore(snapshot)

    def state_hash(self) -> int:
        """A hash of every body's handle, pose, velocity and sleep state."""
        return int(self._core.state_hash())

    # Bodies.

    def add_body(self, shape: Shape, **fields: Unpack[PlacedBody]) -> Body:
        """Adds a body, which is dynamic unless `type` says otherwise, and returns its handle."""
        return Body(self._core.add_body({"shape": shape, **fields}))

    def add_bodies(
        self,
        shape: Shape,
        positions: ArrayLike,
        rotations: ArrayLike | None = None,
        **fields: Unpack[BodyOptions],
    ) -> Handles:
        """Adds a like body at each row of `positions`, or none at all."""
        for key in fields.keys() & {"position", "rotation"}:
            raise TypeError(f"{key}: give {key}s instead, with a row for each body")
        places = floats("positions", positions, (None, 3))
        turns = np.tile(UPRIGHT, (len(places), 1)) if rotations is None else rotations
        poses = np.hstack([places, floats("rotations", turns, (len(places), 4))])
        return cast(Handles, self._core.add_bodies({"shape": shape, **fields}, poses))

    def remove_body(self, body: Body) -> None:
        """Removes it, with its joints."""
        self._core.remove_body(body)

    def bodies(self) -> list[Body]:
        """Every body, oldest first."""
        return list(self._core.bodies())

    def body(self, body: Body) -> BodyState:
        """Where it is and how it moves."""
        return BodyState(**self._core.body(body))

    def states(self, bodies: ArrayLike) -> Records:
        """Those of many bodies, with an array for each field: `world.states(bodies).position`.

        Here `type` is 0, 1 or 2, for static, kinematic or dynamic.
        """
        return _records(self._core.states(integers("bodies", bodies, (None,), np.uint64)))

    def body_def(self, body: Body) -> BodyFields:
        """The arguments with which `add_body` would make it as it is now."""
        return cast(BodyFields, self._core.body_def(body))

    def edit_body(self, body: Body, **fields: Unpack[BodyFields]) -> None:
        """Changes the fields that are given: its pose, its velocity, its mass or any other."""
        self._core.edit_body(body, fields)

    def move_kinematic(self, body: Body, time_step: float, **target: Unpack[Pose]) -> None:
        """Gives a kinematic body the velocity that takes it to the target in that time."""
        now = self.body(body)
        pose = {"position": now.position, "rotation": now.rotation, **target}
        self._core.move_kinematic(body, pose, time_step)

    def set_pair_rule(self, a: Body, b: Body, **rule: Unpack[PairRule]) -> None:
        """Changes the contacts between two bodies. With no fields, it removes their rule."""
        self._core.set_pair_rule(a, b, rule)

    def apply_force(self, body: Body, force: Vector, point: Vector | None = None) -> None:
        """It acts through the next step, at a point in the world or the centre of mass."""
        self._core.apply_force(body, force, point)

    def apply_torque(self, body: Body, torque: Vector) -> None:
        """It acts through the next step."""
        self._core.apply_torque(body, torque)

    def apply_impulse(self, body: Body, impulse: Vector, point: Vector | None = None) -> None:
        """It acts at once, at a point in the world or the centre of mass."""
        self._core.apply_impulse(body, impulse, point)

    def apply_angular_impulse(self, body: Body, impulse: Vector) -> None:
        """It acts at once."""
        self._core.apply_angular_impulse(body, impulse)

    def wake(self, body: Body) -> None:
        """Wakes it, and every body that is linked to it."""
        self._core.wake(body)

    def sleep(self, body: Body) -> None:
        """Puts it to sleep, and every body that is linked to it."""
        self._core.sleep(body)

    def why_awake(self, body: Body) -> AwakeReport:
        """What keeps it from sleeping."""
        fields, waits_for = self._core.why_awake(body)
        return AwakeReport(**fields, waits_for=waits_for)

    def contacts(self, body: Body) -> list[Contact]:
        """Its manifolds, whether it is awake or asleep."""
        return [_contact(fields) for fields in self._core.contacts(body)]

    # Joints.

    def add_joint(
        self,
        type: JointType,
        a: Body | None = None,
        b: Body | None = None,
        **fields: Unpack[JointFields],
    ) -> Joint:
        """Joins two bodies, of which one may be None for the world. See docs/joints.md."""
        return Joint(self._core.add_joint({"type": type, "a": a, "b": b, **fields}))

    def remove_joint(self, joint: Joint) -> None:
        """Removes it, with its couplings."""
        self._core.remove_joint(joint)

    def joints(self) -> list[Joint]:
        """Every joint, oldest first."""
        return list(self._core.joints())

    def joint(self, joint: Joint) -> JointState:
        """Its coordinate, its speed and its load."""
        return JointState(**self._core.joint(joint))

    def joint_def(self, joint: Joint) -> dict[str, Any]:
        """The arguments with which `add_joint` would make it, with a frame in each body."""
        return dict(self._core.joint_def(joint))

    def tune_joint(self, joint: Joint, **tuning: Unpack[JointTuning]) -> None:
        """Replaces the fields that are given. None removes one."""
        self._core.tune_joint(joint, tuning)

    def set_joint_target(self, joint: Joint, **target: Unpack[JointTarget]) -> None:
        """Sets what its drive aims for. A number that is not given is zero."""
        self._core.set_joint_targets([{"joint": joint, **target}])

    def add_robot(
        self,
        robot: Robot,
        *,
        joint_positions: Mapping[str, float] | None = None,
        **pose: Unpack[Pose],
    ) -> RobotHandles:
        """Adds a robot with all else that it was loaded with, its ground too. Its Z is up."""
        group = min([0, *(self.body_def(body)["group"] for body in self.bodies())]) - 1
        rig = robot._assemble(pose, group, joint_positions)
        handles = self._core.add_rig(rig)
        summary = rig.summary()
        bodies, joints = (
            {each["name"]: own for each, own in zip(summary[kind], handles[kind], strict=True)}
            for kind in ("bodies", "joints")
        )
        return RobotHandles(bodies, joints)

    # Queries. See docs/queries.md.

    def cast_ray(
        self, origin: Vector, translation: Vector, **filter: Unpack[QueryFilter]
    ) -> Hit | None:
        """The first hit on the way from `origin` to `origin + translation`."""
        hit = self._core.cast_ray(origin, translation, filter)
        return Hit(**hit) if hit["body"] else None

    def cast_ray_all(
        self, origin: Vector, translation: Vector, **filter: Unpack[QueryFilter]
    ) -> list[Hit]:
        """One hit for each body on the way, nearest first."""
        return [Hit(**hit) for hit in self._core.cast_ray_all(origin, translation, filter)]

    def cast_rays(
        self, origins: ArrayLike, translations: ArrayLike, **filter: Unpack[QueryFilter]
    ) -> Records:
        """The first hit of each row, with an array for each field. For a miss, `body` is 0."""
        starts = floats("origins", origins, (None, 3))
        rays = np.hstack([starts, floats("translations", translations, starts.shape)])
        return _records(self._core.cast_rays(rays, filter))

    def cast_shape(
        self,
        shape: Shape,
        position: Vector,
        translation: Vector,
        rotation: Vector = UPRIGHT,
        **filter: Unpack[QueryFilter],
    ) -> Hit | None:
        """The first hit of a convex or compound shape that moves without turning."""
        pose = Pose(position=position, rotation=rotation)
        hit = self._core.cast_shape(shape, pose, translation, filter)
        return Hit(**hit) if hit["body"] else None

    def overlap(
        self,
        shape: Shape,
        position: Vector,
        rotation: Vector = UPRIGHT,
        **filter: Unpack[QueryFilter],
    ) -> list[Body]:
        """The bodies that a shape overlaps, oldest first."""
        return list(self._core.overlap(shape, Pose(position=position, rotation=rotation), filter))

    def collide(
        self,
        shape: Shape,
        position: Vector,
        rotation: Vector = UPRIGHT,
        margin: float = 0,
        **filter: Unpack[QueryFilter],
    ) -> list[ShapeContact]:
        """Each point at which a shape touches a body or comes within `margin`, deepest first."""
        found = self._core.collide(
            shape, Pose(position=position, rotation=rotation), margin, filter
        )
        return [ShapeContact(**contact) for contact in found]

    def closest_point(
        self, point: Vector, max_distance: float, **filter: Unpack[QueryFilter]
    ) -> ClosestPoint | None:
        """The nearest point of any body within that distance."""
        found = self._core.closest_point(point, max_distance, filter)
        return ClosestPoint(**found) if found["body"] else None
