"""Records a world to a file, which `skerry view` turns into a replay."""

import os
from typing import Self

from skerry import _core
from skerry._batch import Batch
from skerry._errors import Error
from skerry._fields import Body, Joint
from skerry._world import RobotHandles, World


class Recorder:
    """Writes a frame at each call of `record`. A program that crashes loses none of them.

    Args:
        path: Any file there is replaced.
        contacts: Adds contact points, and exactly which bodies are linked, at a far higher cost.
    """

    def __init__(self, path: str | os.PathLike[str], *, contacts: bool = False) -> None:
        self._core: _core.Recorder | None = _core.Recorder(os.fsencode(path), contacts)
        self._copy: World | None = None  # Of a batch's world.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Closes the file. Names and marks that no frame has followed are not in it."""
        self._core = self._copy = None

    def name_body(self, body: Body, name: str) -> None:
        """Gives the name that the replay shows. It goes into the next frame."""
        self._open().name_body(body, name)

    def name_joint(self, joint: Joint, name: str) -> None:
        """The same, for a joint."""
        self._open().name_joint(joint, name)

    def name_robot(self, handles: RobotHandles, prefix: str = "") -> None:
        """Names all that `World.add_robot` has added."""
        for name, body in handles.bodies.items():
            self.name_body(body, prefix + name)
        for name, joint in handles.joints.items():
            self.name_joint(joint, prefix + name)

    def mark(self, text: str, body: Body | None = None) -> None:
        """Puts an event of your own into the next frame."""
        self._open().mark(text, body)

    def record(self, world: World, elapsed: float) -> None:
        """Adds a frame of the world as it is now, so many seconds after the last one.

        Unless that is zero, the frame has the events of the world's last step.
        """
        if not isinstance(world, World):
            raise TypeError(f"world: must be a World, not {type(world).__name__}")
        self._open().record(world._core, elapsed)

    def record_batch(self, batch: Batch, elapsed: float, world: int = 0) -> None:
        """The same for one world of a batch, under its robot's names."""
        if not isinstance(batch, Batch):
            raise TypeError(f"batch: must be a Batch, not {type(batch).__name__}")
        (snapshot,) = batch.save([world]).snapshots
        copy = self._copy or World()
        copy.restore(snapshot)
        if self._copy is None:
            self.name_robot(World().add_robot(batch.robot))
        self.record(copy, elapsed)
        self._copy = copy

    def _open(self) -> _core.Recorder:
        if self._core is None:
            raise Error("the recorder is closed")
        return self._core
