"""A world's characters and vehicles. See docs/characters.md and docs/vehicles.md."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Required, TypedDict, Unpack, cast

from skerry import _core
from skerry._arrays import Floats
from skerry._fields import Body, Filter, Vector


class CharacterFields(Filter, total=False):
    position: Vector
    up: Vector
    radius: float | None
    height: float | None
    step_height: float | None
    max_slope: float
    mass: float
    push_force: float | None
    user_data: int


class CharacterMove(TypedDict, total=False):
    character: Required[Body]
    velocity: Vector
    jump: float
    flying: bool
    height: float | None
    up: Vector | None


@dataclass(frozen=True, eq=False)
class CharacterState:
    """As its last move left it. In the air, `ground` is None and what follows it is zero."""

    position: Floats
    velocity: Floats
    up: Floats
    height: float
    turn: Floats
    footing: Literal["in_air", "on_steep_slope", "on_ground"]
    ground: Body | None
    ground_part: int
    ground_material: int
    ground_point: Floats
    ground_normal: Floats
    ground_velocity: Floats


class Wheel(TypedDict, total=False):
    position: Required[Vector]
    radius: float | None
    travel: float | None
    frequency: float
    damping_ratio: float
    opposite: int | None
    anti_roll: float
    inertia: float | None
    friction: float
    rolling_resistance: float
    longitudinal_stiffness: float
    cornering_stiffness: float


class VehicleAxes(TypedDict, total=False):
    forward: Vector
    up: Vector


class VehicleFields(VehicleAxes):
    wheels: Sequence[Wheel]


class WheelControl(TypedDict, total=False):
    steer: float
    drive_torque: float
    brake_torque: float


@dataclass(frozen=True, eq=False)
class WheelState:
    """Its Y is the axle. In the air, `ground` is None and what follows it is zero."""

    position: Floats
    rotation: Floats
    radius: float
    extension: float
    spin: float
    control: WheelControl
    ground: Body | None
    ground_part: int
    ground_material: int
    ground_point: Floats
    ground_normal: Floats
    load: float
    longitudinal_force: float
    lateral_force: float
    longitudinal_slip: float
    lateral_slip: float


class GameCalls:
    """A part of `World`."""

    _core: _core.World

    def add_character(self, **fields: Unpack[CharacterFields]) -> Body:
        """Adds an upright capsule that walks, with its feet at `position`. It is a body too."""
        return Body(self._core.add_character(fields))

    def character(self, character: Body) -> CharacterState:
        """Where it is, and what it stands on."""
        return CharacterState(**self._core.character(character))

    def character_def(self, character: Body) -> CharacterFields:
        """The arguments with which `add_character` would make it as it is now."""
        return cast(CharacterFields, self._core.character_def(character))

    def move_characters(self, moves: Sequence[CharacterMove], time_step: float) -> None:
        """Move every character once after each step. Other Python threads run meanwhile."""
        self._core.move_characters(moves, time_step)

    def set_vehicle(self, body: Body, wheels: Sequence[Wheel], **axes: Unpack[VehicleAxes]) -> None:
        """Puts a body on wheels, in place of any that it has. With none, it is no vehicle."""
        self._core.set_vehicle(body, {"wheels": wheels, **axes})

    def vehicle_def(self, body: Body) -> VehicleFields:
        """The arguments with which `set_vehicle` would give it the wheels that it has."""
        return cast(VehicleFields, self._core.vehicle_def(body))

    def set_wheel_controls(self, body: Body, controls: Sequence[WheelControl]) -> None:
        """One for each wheel. They hold until they are changed."""
        self._core.set_wheel_controls(body, controls)

    def wheels(self, body: Body) -> list[WheelState]:
        """Each wheel's pose, spin, load and slip."""
        return [WheelState(**fields) for fields in self._core.wheels(body)]
