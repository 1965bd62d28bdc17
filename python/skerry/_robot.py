"""Robots: what their files describe, and how they are loaded."""

import copy
import os
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypedDict, Unpack

import numpy as np

from skerry import _core
from skerry._arrays import Floats, frozen
from skerry._core import Shape
from skerry._errors import Error
from skerry._fields import Pose, Settings, Vector

# As in formats/robot/description.h, with a dict for each struct.
Description = dict[str, Any]

GROUND_HALF_EXTENTS = (500, 500, 5)
WATER_DENSITY = 1000


class Note(NamedTuple):
    """A repair to a robot's file, or a part of it that could not be kept."""

    name: str
    text: str


class RobotWarning(UserWarning):
    """A robot was loaded with notes."""

    __module__ = "skerry"


class UrdfOptions(TypedDict, total=False):
    fixed_base: bool | None
    self_collision: bool
    control: Literal["position", "velocity", "force"]
    stiffness: float | None
    damping: float | None
    armature: float
    friction: float


class Robot:
    """A model of links, joints and actuators, with Z up. `load_robot` makes one. It never changes.

    Attributes:
        joint_names: One for each column of joint space. A ball joint has three.
        joint_limits: The least and the greatest of each, which may be infinite.
        joint_positions: Those with which it starts.
        actuator_names: One for each column of the control.
        control_limits: As `joint_limits`. A control outside them counts as the nearest inside.
        link_names: Every link of the file, those that were merged too.
        root_names: The links that are free, such as a walker's trunk or a loose cube.
        body_names: What the links were merged into, and each shape that does not move.
        notes: Each repair, and whatever could not be kept.
        time_step: The file's, or else 0.002 s.
    """

    def __init__(self, description: Description, settings: Settings, time_step: float) -> None:
        self._description = description
        self._settings = settings
        self.time_step = time_step
        self._rig = self._assemble({}, 1, description.get("joint_positions"))
        self._summary = summary = self._rig.summary()
        joints = [each["source"] for each in summary["coordinates"]]
        actuators = description["actuators"]
        self.joint_names: tuple[str, ...] = tuple(joint["name"] for joint in joints)
        self.joint_limits = _limits(joints, "limits")
        self.joint_positions = _column(summary["coordinates"], "start")
        self.actuator_names: tuple[str, ...] = tuple(each["name"] for each in actuators)
        self.control_limits = _limits(actuators, "control_limits")
        self.link_names: tuple[str, ...] = tuple(link["name"] for link in description["links"])
        self.root_names = tuple(self.link_names[link] for link in summary["roots"])
        self.body_names: tuple[str, ...] = tuple(body["name"] for body in summary["bodies"])
        self.notes = tuple(dict.fromkeys(Note(**note) for note in summary["notes"]))

    def __reduce__(self) -> tuple[Any, ...]:
        return Robot, (self._description, self._settings, self.time_step)

    def __repr__(self) -> str:
        return (
            f"<skerry.Robot of {len(self.link_names)} links, {len(self.joint_names)} coordinates"
            f" and {len(self.actuator_names)} actuators>"
        )

    def _assemble(self, pose: Pose, group: int, positions: Mapping[str, float] | None) -> _core.Rig:
        description = dict(self._description)
        starts = {**description.pop("joint_positions", {}), **(positions or {})}
        return _core.Rig(description, {"pose": pose, "group": group, "joint_positions": starts})

    def _with(self, **changes: Any) -> "Robot":
        return Robot({**self._description, **changes}, self._settings, self.time_step)

    def _link_index(self, field: str, name: str) -> int:
        if name not in self.link_names:
            raise Error(f"{field}: no link is named {name!r}; there are {self.link_names}")
        return self.link_names.index(name)

    def with_body(
        self,
        name: str,
        shape: Shape,
        *,
        link: str | None = None,
        static: bool = False,
        mass: float | None = None,
        friction: float = 1,
        **pose: Unpack[Pose],
    ) -> "Robot":
        """A copy with one more link: a loose object, an obstacle if `static`, or a load on `link`.

        The pose is in that link's frame, or else the world's. The default mass is that of water.
        """
        if static and link is not None:
            raise Error("static: is not for a body that is fixed to a link")
        if mass is not None and not mass > 0:
            raise Error(f"mass: must be positive, not {mass}")
        if not isinstance(shape, Shape):
            raise TypeError(f"shape: must be a Shape, not {type(shape).__name__}")
        filled = shape.mass_properties()
        if filled["mass"] == 0 and not static:
            raise Error("shape: a mesh or height field has no volume, so it must be static")
        density = WATER_DENSITY if mass is None or static else mass / filled["mass"]
        geometry = {"name": name, "shape": shape, "friction": friction}
        links = self._description["links"]
        parent = None if link is None else self._link_index("link", link)
        if parent is not None:
            geometry |= _filter_near(links, parent)
        added = {
            "name": name,
            "parent": parent,
            "pose": copy.deepcopy(pose),
            "joints": [{"name": name, "type": "free"}] if link is None and not static else [],
            "geometries": [geometry],
            "mass": density * filled["mass"],
            "inertial_frame": Pose(position=filled["center"], rotation=filled["principal_axes"]),
            "inertia": dict(zip(("xx", "yy", "zz"), density * filled["moments"], strict=True)),
        }
        return self._with(links=[*links, added])

    def _lowest_point(self) -> float:
        world = _core.World(1)
        world.add_rig(self._rig)
        height = 1e3
        slab = Shape.box((*GROUND_HALF_EXTENTS[:2], 1))
        hit = world.cast_shape(slab, {"position": (0, 0, -height - 1)}, (0, 0, 2 * height), {})
        return float(hit["point"][2]) if hit["body"] else 0

    def _raised(self, position: Vector) -> "Robot":
        root, *rest = self._description["links"]
        return self._with(links=[{**root, "pose": {"position": position}}, *rest])


def _filter_near(links: list[dict[str, Any]], index: int) -> dict[str, Any]:
    """The filter of the link, or of the nearest that has a shape: before it, and else after it."""
    before = [index]
    while (parent := links[before[-1]]["parent"]) is not None:
        before.append(parent)
    tree = [before[-1]]
    for i, link in enumerate(links):
        if link["parent"] in tree:
            tree.append(i)
    for near in (*before, *tree):
        for geometry in links[near]["geometries"]:
            return {"filter": geometry.get("filter", {})}
    return {}


def _column(items: list[dict[str, Any]], key: str) -> Floats:
    return frozen(np.array([item[key] for item in items], np.float32))


def _limits(items: list[dict[str, Any]], key: str) -> Floats:
    rows = [item[key] or (-np.inf, np.inf) for item in items]
    return frozen(np.array(rows, np.float32).reshape(-1, 2))


def _load_urdf(
    path: Path,
    ground: bool | None,
    starts: dict[str, float],
    packages: Mapping[str, str | os.PathLike[str]],
    options: UrdfOptions,
) -> Robot:
    folders = {name: os.fspath(folder) for name, folder in packages.items()}
    description = _core.read_urdf(os.fsencode(path), options, folders)
    robot = Robot({**description, "joint_positions": starts}, {}, 0.002)
    if not (robot.root_names if ground is None else ground):
        return robot
    if robot.root_names:
        robot = robot._raised((0, 0, -robot._lowest_point()))
    name = "ground" if "ground" not in robot.link_names else "ground plane"
    return robot.with_body(
        name,
        Shape.box(GROUND_HALF_EXTENTS),
        static=True,
        friction=options.get("friction", 1),
        position=(0, 0, -GROUND_HALF_EXTENTS[2]),
    )


def _warn_of_notes(path: Path, notes: tuple[Note, ...]) -> None:
    names: dict[str, list[str]] = {}
    for note in notes:
        names.setdefault(note.text, []).append(note.name)
    lines = "".join(f"\n  {', '.join(each)}: {text}" for text, each in names.items())
    if lines:
        warnings.warn(f"{path.name} is loaded with these notes:{lines}", RobotWarning, 3)


def load_robot(
    path: str | os.PathLike[str],
    *,
    joint_positions: Mapping[str, float] | None = None,
    ground: bool | None = None,
    packages: Mapping[str, str | os.PathLike[str]] | None = None,
    **options: Unpack[UrdfOptions],
) -> Robot:
    """Reads a file that ends in .urdf, or MJCF in one that ends in .xml or .mjcf.

    Repairs, and whatever cannot be kept, are in `Robot.notes`, and are given as one RobotWarning.
    MJCF needs the package `mujoco`. It takes only the first of these arguments.

    Args:
        joint_positions: Where joints start, by name. The default is zero, or the nearest limit.
        ground: Whether there is ground at z = 0. By default, only a floating robot stands on it.
        packages: The folder of each `package://` that is not found beside or above the file.
        fixed_base: By default, the base is fixed only if the root link is named "world".
        self_collision: Whether its links collide with each other. By default they do not.
        control: What each joint's control sets: "position", the default, "velocity" or "force".
        stiffness: Of each servo. By default it has its full effort at 0.1 rad or 1 cm of error.
        damping: Of each servo. The default is its stiffness times 0.05 s.
        armature: A rotor's inertia, for each joint. The default is none.
        friction: Of every surface. The default is 1.
    """
    file = Path(path)
    file.stat()  # Raises the usual error if there is none.
    starts = dict(joint_positions or {})
    try:
        if file.suffix.lower() == ".urdf":
            robot = _load_urdf(file, ground, starts, packages or {}, options)
        elif file.suffix.lower() in (".xml", ".mjcf"):
            given = {"ground": ground, "packages": packages, **options}
            for name in (name for name, value in given.items() if value is not None):
                raise TypeError(f"{name}: is only for URDF, since MJCF says that itself")
            from skerry._mjcf import read_mjcf

            description, settings, time_step = read_mjcf(file)
            robot = Robot({**description, "joint_positions": starts}, settings, time_step)
        else:
            hint = ": expand its macros with xacro first" if file.suffix == ".xacro" else ""
            raise Error(f"must end in .urdf, .xml or .mjcf{hint}")
    except Error as error:
        raise Error(f"{file}: {error}") from None
    _warn_of_notes(file, robot.notes)
    return robot
