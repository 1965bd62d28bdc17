"""A batch that is spread over Ray's actors. It needs the package `ray`, and `ray.init`."""

import contextlib
import operator
import pickle
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

import numpy as np
import ray
from numpy.typing import ArrayLike, NDArray
from ray import cloudpickle

from skerry._batch import Batch
from skerry._errors import Error
from skerry._robot import Robot

__all__ = ["Cluster"]

Arguments = ParamSpec("Arguments")
Outcome = TypeVar("Outcome")

MAX_DEATHS = 4  # Of one worker within one call. So many mean that the call kills it.


class _Worker:
    """It can build its batch from the arguments, or else from a snapshot."""

    def __init__(self, worlds: range, robot: Robot, options: dict[str, Any]) -> None:
        self.worlds, self.robot, self.options = worlds, robot, options

    def start(self, snapshot: bytes | None, calls: list[bytes]) -> None:
        self.batch = (
            pickle.loads(snapshot)
            if snapshot
            else Batch(self.robot, len(self.worlds), **self.options)
        )
        for call in calls:
            # One that failed the first time fails at the same point again.
            with contextlib.suppress(Exception):
                self.run(call)

    def run(self, call: bytes) -> Any:
        function, arguments, keywords = cloudpickle.loads(call)
        return function(self.batch, self.worlds, *arguments, **keywords)

    def snapshot(self) -> bytes:
        return pickle.dumps(self.batch)


@dataclass
class _Share:
    """A worker's worlds, and what it takes to bring them back."""

    worlds: range
    actor: Any = None
    started: Any = None  # The outcome of the actor's start.
    snapshot: bytes | None = None
    calls: list[bytes] = field(default_factory=list)  # Since then.


def _roll_out(
    batch: Batch,
    worlds: range,
    policy: Callable[[Batch, range], ArrayLike],
    actions: int,
    steps_per_action: int,
    record: tuple[str, ...],
) -> dict[str, NDArray[Any]]:
    frames = []
    for _ in range(actions):
        batch.control = policy(batch, worlds)
        batch.step(steps_per_action)
        frames.append([np.array(getattr(batch, name)) for name in record])
    return dict(zip(record, map(np.stack, zip(*frames, strict=True)), strict=True))


class Cluster:
    """`count` worlds, dealt in order to so many actors, each of which holds a `Batch`.

    Every world gets the bits that it would get in one batch on one machine. Each worker sends a
    snapshot after every `snapshot_period` calls. One that dies is replaced from its last, and is
    given the calls since then again. So a function must depend only on its arguments and its batch,
    in whose `user_data` it may keep things.

    `options` are those of `Batch`. Each actor asks Ray for a CPU for each of its `threads`.
    """

    def __init__(
        self, robot: Robot, count: int, *, workers: int, snapshot_period: int = 10, **options: Any
    ) -> None:
        if not 1 <= operator.index(workers) <= operator.index(count):
            raise Error(f"workers: must be from 1 to the count of {count} worlds, not {workers}")
        if operator.index(snapshot_period) < 1:
            raise Error(f"snapshot_period: must be at least 1, not {snapshot_period}")
        if not ray.is_initialized():
            raise Error("Ray is not running: call ray.init first")
        Batch(robot, 1, **options)  # Refuses bad ones here, and not in every actor.
        self._cpus = options.get("threads", 1)
        needed, there = workers * self._cpus, ray.cluster_resources().get("CPU", 0)
        if needed > there:
            raise Error(f"workers: would wait for ever for {needed} CPUs, since Ray has {there:g}")
        self._robot, self._options, self._period = robot, options, snapshot_period
        self._shares = [
            _Share(range(i * count // workers, (i + 1) * count // workers)) for i in range(workers)
        ]
        self.replacements = 0  # Of workers, so far.
        for share in self._shares:
            self._launch(share)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Ends the actors."""
        while self._shares:
            ray.kill(self._shares.pop().actor)

    def run(
        self,
        function: Callable[Concatenate[Batch, range, Arguments], Outcome],
        *arguments: Arguments.args,
        **keywords: Arguments.kwargs,
    ) -> list[Outcome]:
        """Calls `function(batch, worlds, ...)` on every worker, and returns the results in order.

        `worlds` holds the numbers that the batch's worlds have in the whole. If the function
        raises, so does this, once every worker has ended the call.
        """
        if not self._shares:
            raise Error("the cluster is closed")
        if len(self._shares[0].calls) >= self._period:
            for share, saved in zip(
                self._shares, self._ask(lambda actor: actor.snapshot.remote()), strict=True
            ):
                share.snapshot, share.calls = saved, []
        call = cloudpickle.dumps((function, arguments, keywords))
        try:
            return self._ask(lambda actor: actor.run.remote(call))
        finally:
            for share in self._shares:
                share.calls.append(call)

    def rollout(
        self,
        policy: Callable[[Batch, range], ArrayLike],
        actions: int,
        steps_per_action: int = 1,
        record: tuple[str, ...] = ("joint_positions", "joint_velocities"),
    ) -> dict[str, NDArray[Any]]:
        """Sets the control to `policy(batch, worlds)` and steps, so many times, on the workers.

        It returns each array of `Batch` that `record` names, as (actions, worlds, ...).
        """
        if operator.index(actions) < 1:
            raise Error(f"actions: must be at least 1, not {actions}")
        for name in record:
            if name in ("robot", "time_step", "parameters") or not isinstance(
                getattr(Batch, name, None), property
            ):
                raise Error(f"record: a Batch has no array named {name!r}")
        parts = self.run(_roll_out, policy, actions, steps_per_action, record)
        return {name: np.concatenate([part[name] for part in parts], 1) for name in record}

    def state_hashes(self) -> NDArray[np.uint64]:
        """As those of a `Batch`."""
        return np.concatenate(self.run(lambda batch, _: batch.state_hashes()))

    def _launch(self, share: _Share) -> None:
        kind: Any = ray.remote(num_cpus=self._cpus)(_Worker)
        share.actor = kind.remote(share.worlds, self._robot, self._options)
        share.started = share.actor.start.remote(share.snapshot, share.calls)

    def _ask(self, request: Callable[[Any], Any]) -> list[Any]:
        pending = [request(share.actor) for share in self._shares]
        answers, failures = [], []
        for share, answer in zip(self._shares, pending, strict=True):
            try:
                answers.append(self._wait(share, answer, request))
            except ray.exceptions.RayTaskError as failure:
                failures.append(failure)
        if failures:
            raise failures[0]
        return answers

    def _wait(self, share: _Share, answer: Any, request: Callable[[Any], Any]) -> Any:
        for _ in range(MAX_DEATHS):
            try:
                ray.get(share.started)
                return ray.get(answer)
            except (ray.exceptions.RayActorError, ray.exceptions.ObjectLostError):
                ray.kill(share.actor)
                self.replacements += 1
                self._launch(share)
                answer = request(share.actor)
        self.close()
        raise Error(f"a worker died {MAX_DEATHS} times in one call, so the cluster is closed")
