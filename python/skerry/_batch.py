"""Many copies of a robot, in joint space."""

import copy
import hashlib
import math
import operator
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from skerry import _core
from skerry._arrays import Floats, as_array, check_range, check_shape, frozen
from skerry._core import Snapshot
from skerry._errors import Error
from skerry._fields import Settings
from skerry._robot import Robot

Numbers = NDArray[np.uint32]

# Within these, nothing that is worked out from them leaves the engine's range.
MAX_VALUE = 1e6  # Of a position, a speed, a setpoint, an impulse, gravity or friction.
MAX_GAIN = 1e12
MAX_MASS_RATIO = 1e4
# By default a step is cut into substeps of at most so many seconds.
LONGEST_SUBSTEP = 0.005
PARAMETERS = ("gravity", "masses", "friction", "stiffness", "damping")
XYZ = ("x", "y", "z")
POSE_COLUMNS = (*XYZ, "qx", "qy", "qz", "qw")
VELOCITY_COLUMNS = (*XYZ, "rx", "ry", "rz")


@dataclass(frozen=True, eq=False)
class SavedWorlds:
    """Some worlds of a batch, with their controls and parameters. It can be pickled."""

    snapshots: tuple[Snapshot, ...]
    rows: dict[str, Floats]
    origin: bytes  # A hash of the robot, the settings and the time step.


class Batch:
    """`count` worlds that each hold the robot, and step together with no Python loop.

    Every array has a row for each world. Write to `control`, call `step`, and read the rest. Those
    are new arrays after each step, so they may be kept. Each world gets the bits that it would get
    alone, whatever the count, the threads or the machine.

    `worlds` is a mask, a list of numbers, or None for all. An array that goes with it has a row
    for each that is chosen, or for every world, or is one row for all. A wrong shape, type or
    number raises an error that names the field and the world, and changes nothing.

    Args:
        time_step: In seconds. The default is the robot's.
        threads: How many a step uses.
        settings: A World's. By default nothing sleeps, and substeps are of 5 ms or less.
    """

    # So that a misspelt field is an error.
    __slots__ = (
        "_all",
        "_arguments",
        "_cache",
        "_control",
        "_core",
        "_holds",
        "_is_varied",
        "_origin",
        "_parameters",
        "_robot",
        "_start",
        "_state",
        "_time_step",
        "_user_data",
        "_usual",
        "__weakref__",
    )

    def __init__(
        self,
        robot: Robot,
        count: int = 1,
        *,
        time_step: float | None = None,
        threads: int = 1,
        **settings: Unpack[Settings],
    ) -> None:
        if not isinstance(robot, Robot):
            raise TypeError(f"robot: must be a Robot, not {type(robot).__name__}")
        if not 1 <= operator.index(count) <= 1 << 20:
            raise Error(f"count: must be from 1 to {1 << 20}, not {count}")
        self._robot = robot
        self._time_step = robot.time_step if time_step is None else time_step
        self._arguments = {
            "time_step": self._time_step,
            "threads": threads,
            **copy.deepcopy(settings),
        }
        self._user_data: dict[str, Any] = {}
        _core.World(1).step(self._time_step)  # The engine judges it.
        # The engine itself takes more substeps for a step of over 1/50 s.
        plain_step = self._time_step if self._time_step <= 1 / 50 else 1 / 60
        chosen: dict[str, Any] = {
            "gravity": (0, 0, -9.81),
            "substeps": math.ceil(plain_step / LONGEST_SUBSTEP - 1e-6) or 1,
            "sleep_when": {"linear": -1},
            **robot._settings,
            **{name: value for name, value in settings.items() if value is not None},
        }
        self._core = _core.RobotBatch(robot._rig, chosen, count, threads)
        self._all = np.arange(count, dtype=np.uint32)

        actuators = robot._description["actuators"]
        bodies = [body["def"] for body in robot._summary["bodies"]]
        self._usual = {
            "gravity": np.array(chosen["gravity"], np.float32),
            "masses": np.array([body["mass"] or 0 for body in bodies], np.float32),
            "friction": np.array([body["friction"] for body in bodies], np.float32),
            **{
                key: np.array([each[key] for each in actuators], np.float32)
                for key in ("stiffness", "damping", "scale", "offset")
            },
        }
        self._holds = np.array([each["setpoint"] == "position" for each in actuators], bool)
        self._parameters = {name: np.tile(self._usual[name], (count, 1)) for name in PARAMETERS}
        self._is_varied = np.zeros(count, bool)
        self._state = self._blank_state()
        self._cache: dict[str, Floats] = {}
        self._read(self._all)
        self._start = [robot.joint_positions, *(array[0].copy() for array in self._state[1:3])]
        # As a reset does, so that the first episode has the bits of any other.
        starts = self._starts(count)
        self._core.place(self._all, *starts, False)
        self._read(self._all)
        self._control = self._idle_control(starts[0])
        made = self._core.snapshot(0).to_bytes() + repr((actuators, self._time_step)).encode()
        self._origin = hashlib.sha256(made).digest()

    def __len__(self) -> int:
        return len(self._all)

    def __repr__(self) -> str:
        return f"<skerry.Batch of {len(self)} worlds>"

    def __getstate__(self) -> tuple[Any, ...]:
        return self._robot, self._arguments, self.save(), self._user_data

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        robot, arguments, saved, user_data = state
        Batch.__init__(self, robot, len(saved.snapshots), **arguments)
        self.restore(saved)
        self._user_data = user_data

    @property
    def user_data(self) -> dict[str, Any]:
        """A dict of your own, which is pickled with the batch."""
        return self._user_data

    @property
    def robot(self) -> Robot:
        """It has the names of the arrays' columns."""
        return self._robot

    @property
    def time_step(self) -> float:
        """In seconds."""
        return self._time_step

    @property
    def control(self) -> Floats:
        """(worlds, actuators). Write to it in place. It holds until it is changed."""
        return self._control

    @control.setter
    def control(self, value: ArrayLike) -> None:
        self._control[:] = self._checked_control(value)

    @property
    def joint_positions(self) -> Floats:
        """(worlds, coordinates), in radians or metres. Assigning to it places the links."""
        return frozen(self._state[0])

    @joint_positions.setter
    def joint_positions(self, value: ArrayLike) -> None:
        self.place(joint_positions=value)

    @property
    def joint_velocities(self) -> Floats:
        """(worlds, coordinates). Assigning to it sets the links moving."""
        return frozen(self._state[1])

    @joint_velocities.setter
    def joint_velocities(self, value: ArrayLike) -> None:
        self.place(joint_velocities=value)

    @property
    def root_poses(self) -> Floats:
        """(worlds, roots, 7): the position and the rotation of each link that is free."""
        return frozen(self._state[2][..., :7])

    @property
    def root_velocities(self) -> Floats:
        """(worlds, roots, 6): that of its origin and its spin, both along the world's axes."""
        return frozen(self._state[2][..., 7:])

    @property
    def link_poses(self) -> Floats:
        """(worlds, links, 7), as `root_poses`."""
        return frozen(self._links()[..., :7])

    @property
    def link_velocities(self) -> Floats:
        """(worlds, links, 6), as `root_velocities`."""
        return frozen(self._links()[..., 7:])

    @property
    def contact_forces(self) -> Floats:
        """(worlds, links, 3): the mean force of all contacts on each, in the last time step."""
        if "forces" not in self._cache:
            impulses = np.zeros((len(self), len(self._robot.link_names), 3), np.float32)
            self._core.read_contacts(impulses)
            self._cache["forces"] = impulses / np.float32(self._time_step)
        return frozen(self._cache["forces"])

    @property
    def lost(self) -> NDArray[np.bool_]:
        """Whether a body has flown out of the range of numbers. That world reads 0 until reset."""
        return frozen(self._state[3])

    @property
    def parameters(self) -> dict[str, Floats]:
        """A copy of every world's arguments of `set_parameters`."""
        return {name: array.copy() for name, array in self._parameters.items()}

    def step(self, steps: int = 1) -> None:
        """Takes so many time steps with the present control. Other Python threads run meanwhile."""
        if not 1 <= operator.index(steps) <= 1_000_000:
            raise Error(f"steps: must be from 1 to 1000000, not {steps}")
        control = self._checked_control(self._control)
        gains = self._parameters["stiffness"], self._parameters["damping"]
        state = self._blank_state()
        try:
            self._core.step(control, *gains, self._time_step, steps, *state)
        finally:  # So that they are in step with the engine even after Ctrl-C.
            self._state, self._cache = state, {}

    def reset(
        self,
        worlds: ArrayLike | None = None,
        *,
        joint_positions: ArrayLike | None = None,
        joint_velocities: ArrayLike | None = None,
        root_poses: ArrayLike | None = None,
        root_velocities: ArrayLike | None = None,
    ) -> None:
        """Starts worlds again, as the robot starts but for what is given.

        Their past has no effect on what follows. They keep their parameters, and their controls
        become those that hold the joints there, or else zero.
        """
        chosen, is_mask = self._choose(worlds)
        starts = self._starts(len(chosen))
        state = self._overlaid(
            starts, chosen, is_mask, joint_positions, joint_velocities, root_poses, root_velocities
        )
        self._core.place(chosen, *state, True)
        self._control[chosen] = self._idle_control(state[0])
        self._send_parameters(chosen[self._is_varied[chosen]])
        self._read(chosen)

    def place(
        self,
        worlds: ArrayLike | None = None,
        *,
        joint_positions: ArrayLike | None = None,
        joint_velocities: ArrayLike | None = None,
        root_poses: ArrayLike | None = None,
        root_velocities: ArrayLike | None = None,
    ) -> None:
        """Sets what is given, and keeps the rest. The links follow at once."""
        chosen, is_mask = self._choose(worlds)
        self._check_whole(chosen)
        present = [array[chosen] for array in self._state[:3]]
        state = self._overlaid(
            present, chosen, is_mask, joint_positions, joint_velocities, root_poses, root_velocities
        )
        self._core.place(chosen, *state, False)
        self._read(chosen)

    def push(self, link: str, impulses: ArrayLike, worlds: ArrayLike | None = None) -> None:
        """Gives a link an impulse at its origin, in N s along the world's axes."""
        chosen, is_mask = self._choose(worlds)
        self._check_whole(chosen)
        index = self._robot._link_index("link", link)
        rows = self._rows("impulses", impulses, chosen, is_mask, [XYZ])
        try:
            self._core.push(chosen, index, rows)
        finally:
            self._read(chosen)

    def set_parameters(
        self,
        worlds: ArrayLike | None = None,
        *,
        gravity: ArrayLike | None = None,
        masses: ArrayLike | None = None,
        friction: ArrayLike | None = None,
        stiffness: ArrayLike | None = None,
        damping: ArrayLike | None = None,
    ) -> None:
        """Gives worlds their own physics. Start from `parameters`, which has the present ones.

        Args:
            gravity: (worlds, 3).
            masses: (worlds, bodies), with 0 for a static one. Inertias change in proportion.
            friction: (worlds, bodies), of which the ground is one. It is the greatest of a body's
                parts', and the others change in proportion. In MJCF, a pair has the greater.
            stiffness: (worlds, actuators), with 0 for one that does not control a position.
            damping: (worlds, actuators).
        """
        chosen, is_mask = self._choose(worlds)
        self._check_whole(chosen)
        robot, usual = self._robot, self._usual["masses"].astype(np.float64)
        least = np.maximum(usual / MAX_MASS_RATIO, np.minimum(usual, 1 / MAX_VALUE))
        most = np.minimum(usual * MAX_MASS_RATIO, np.maximum(usual, MAX_GAIN))
        fields: dict[str, tuple[ArrayLike | None, Sequence[str], ArrayLike, ArrayLike]] = {
            "gravity": (gravity, XYZ, -MAX_VALUE, MAX_VALUE),
            "masses": (masses, robot.body_names, least, most),
            "friction": (friction, robot.body_names, 0, MAX_VALUE),
            "stiffness": (stiffness, robot.actuator_names, 0, MAX_GAIN * self._holds),
            "damping": (damping, robot.actuator_names, 0, MAX_GAIN),
        }
        changes = {
            name: self._rows(name, value, chosen, is_mask, [columns], low, high)
            for name, (value, columns, low, high) in fields.items()
            if value is not None
        }
        for name, rows in changes.items():
            self._parameters[name][chosen] = rows
        self._is_varied[chosen] = True
        self._send_parameters(chosen)
        self._read(chosen)

    def save(self, worlds: ArrayLike | None = None) -> SavedWorlds:
        """The whole state of those worlds. A `World` can restore each of its `snapshots` too."""
        chosen, _ = self._choose(worlds)
        rows = {**self._parameters, "control": self._control, "is_varied": self._is_varied}
        snapshots = tuple(self._core.snapshot(world) for world in chosen.tolist())
        kept = {name: array[chosen] for name, array in rows.items()}
        return SavedWorlds(snapshots, kept, self._origin)

    def restore(self, saved: SavedWorlds, worlds: ArrayLike | None = None) -> None:
        """Makes worlds go on as the saved ones would, bit for bit. One may be put into many."""
        if not isinstance(saved, SavedWorlds):
            raise TypeError(f"saved: must be what `save` returned, not {type(saved).__name__}")
        if saved.origin != self._origin:
            raise Error("saved: is of another robot, or of other settings or another time step")
        chosen, is_mask = self._choose(worlds)
        count = len(saved.snapshots)
        if count not in (1, len(chosen), len(self)):
            raise Error(f"saved: holds {count} worlds, but {len(chosen)} are chosen")
        of_all = count == len(self) and (is_mask or len(chosen) != count)
        rows = chosen if of_all else np.arange(len(chosen)) % count
        self._core.restore(chosen, [saved.snapshots[row] for row in rows.tolist()])
        arrays = {**self._parameters, "control": self._control, "is_varied": self._is_varied}
        for name, array in arrays.items():
            array[chosen] = saved.rows[name][rows]
        self._read(chosen)

    def state_hashes(self) -> NDArray[np.uint64]:
        """One for each world, of every body's pose and velocity."""
        hashes = np.empty(len(self), np.uint64)
        self._core.state_hashes(hashes)
        return hashes

    def _blank_state(self) -> list[NDArray[Any]]:
        """Positions, velocities, the roots' frames, and whether each world is lost."""
        joints = len(self), len(self._robot.joint_names)
        roots = len(self), len(self._robot.root_names), 13
        floats = [np.zeros(shape, np.float32) for shape in (joints, joints, roots)]
        return [*floats, np.zeros(len(self), bool)]

    def _starts(self, count: int) -> list[Floats]:
        return [np.repeat(array[np.newaxis], count, 0) for array in self._start]

    def _read(self, chosen: Numbers) -> None:
        if len(chosen) == 0:
            return
        state = [array.copy() for array in self._state]
        for array in state:
            array[chosen] = 0
        self._core.read(chosen, *state)
        self._state, self._cache = state, {}

    def _links(self) -> Floats:
        if "links" not in self._cache:
            links = np.zeros((len(self), len(self._robot.link_names), 13), np.float32)
            self._core.read_links(links)
            self._cache["links"] = links
        return self._cache["links"]

    def _send_parameters(self, chosen: Numbers) -> None:
        gravity, masses, friction, *gains = (self._parameters[name][chosen] for name in PARAMETERS)
        # Each step sends the true controls.
        idle = np.zeros_like(gains[0])
        self._core.set_parameters(chosen, gravity, masses, friction, idle, *gains)

    def _idle_control(self, positions: Floats) -> Floats:
        scale, offset = self._usual["scale"], self._usual["offset"]
        control = np.zeros((len(positions), len(scale)), np.float32)
        driven = positions[:, self._robot._summary["driven"]]
        np.divide(driven - offset, scale, out=control, where=self._holds & (scale != 0))
        return control

    def _checked_control(self, value: ArrayLike) -> Floats:
        columns = [self._robot.actuator_names]
        limit = MAX_VALUE / np.maximum(abs(self._usual["scale"]) / 1e3, 1)
        return self._rows("control", value, self._all, False, columns, -limit, limit)

    def _check_whole(self, chosen: Numbers) -> None:
        for world in chosen[self._state[3][chosen]][:1]:
            raise Error(f"world {world}: has lost a body, and must be reset")

    def _choose(self, worlds: ArrayLike | None) -> tuple[Numbers, bool]:
        """Their numbers, and whether they were given as a mask."""
        if worlds is None:
            return self._all, False
        given = as_array("worlds", worlds, "biu", "True and False, or the numbers of worlds")
        if given.dtype.kind == "b":
            check_shape("worlds", given, (len(self),))
            return self._all[given], True
        check_shape("worlds", given, (None,), ())
        given = given.reshape(-1)
        check_range(given, 0, len(self) - 1, lambda index: f"worlds[{index[0]}]")
        numbers, counts = np.unique(given, return_counts=True)
        for world in numbers[counts > 1][:1]:
            raise Error(f"worlds: lists world {world} twice")
        return given.astype(np.uint32), False

    def _rows(
        self,
        name: str,
        value: ArrayLike,
        chosen: Numbers,
        is_mask: bool,
        axes: Sequence[Sequence[str]],
        low: ArrayLike = -MAX_VALUE,
        high: ArrayLike = MAX_VALUE,
    ) -> Floats:
        """A copy with a row for each chosen world. `axes` has the names along each further axis."""
        array = as_array(name, value, "fiu", "real numbers")
        row = tuple(map(len, axes))
        if len(row) == 2 and row[0] == 1 and array.ndim in (1, 2):
            array = array[..., np.newaxis, :]  # A lone root needs no axis of its own.
        # With a list of as many numbers as there are worlds, a row goes with its place in the list.
        of_all = array.shape == (len(self), *row) and (is_mask or len(chosen) != len(self))
        check_shape(name, array, (len(chosen), *row), (len(self), *row), row)
        array = np.broadcast_to(array[chosen] if of_all else array, (len(chosen), *row))

        def place(index: tuple[int, ...]) -> str:
            column = ", ".join(names[i] for names, i in zip(axes, index[1:], strict=True))
            return f"{name} of world {chosen[index[0]]}, for {column}"

        check_range(array, low, high, place)
        return np.array(array, np.float32, order="C")

    def _overlaid(
        self, state: list[Floats], chosen: Numbers, is_mask: bool, *given: ArrayLike | None
    ) -> list[Floats]:
        """The state of the chosen worlds, with those of its four fields that are given."""
        joints, roots = self._robot.joint_names, self._robot.root_names
        fields: list[tuple[str, Floats, list[Sequence[str]]]] = [
            ("joint_positions", state[0], [joints]),
            ("joint_velocities", state[1], [joints]),
            ("root_poses", state[2][..., :7], [roots, POSE_COLUMNS]),
            ("root_velocities", state[2][..., 7:], [roots, VELOCITY_COLUMNS]),
        ]
        for (name, part, axes), value in zip(fields, given, strict=True):
            if value is not None:
                part[...] = self._rows(name, value, chosen, is_mask, axes)
        for row, root in np.argwhere(np.linalg.norm(state[2][..., 3:7], axis=-1) < 1e-6)[:1]:
            raise Error(
                f"root_poses of world {chosen[row]}, for {roots[root]}: its rotation is zero"
            )
        return state
