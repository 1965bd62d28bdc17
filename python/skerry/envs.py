"""Gymnasium's ant and humanoid, as vector environments. They need `gymnasium` and `mujoco`.

    import skerry.envs
    envs = skerry.envs.Ant(num_envs=4096, threads=8)
    envs = gymnasium.make_vec("skerry.envs:Skerry/Ant-v0", num_envs=4096)  # The same.

The models are Gymnasium's own files. docs/batches.md says how the tasks differ from its own.
"""

import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from skerry._arrays import Floats
from skerry._batch import Batch
from skerry._errors import Error
from skerry._robot import Robot, RobotWarning, load_robot

__all__ = ["Ant", "Humanoid", "Locomotion", "Task"]

Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Task:
    """To go along X without falling. A step's reward is

    forward_weight · the root's speed along X + healthy_reward - control_weight · |action|²
    """

    healthy_heights: tuple[float, float]  # Of the root. Outside them, the episode ends.
    steps_per_action: int = 5
    forward_weight: float = 1
    healthy_reward: float = 1
    control_weight: float = 0
    position_noise: float = 0  # The most that a reset adds to each coordinate.
    velocity_noise: float = 0


def _seen_from(rotations: Floats, vectors: Floats) -> Floats:
    axes, w = rotations[:, :3], rotations[:, 3:]
    twice = 2 * np.cross(vectors, axes)
    return np.asarray(vectors + w * twice + np.cross(twice, axes), np.float32)


class Locomotion(VectorEnv[Floats, Floats, NDArray[Any]]):
    """A task for any robot whose first root is its trunk. An action is a row of the control.

    An observation is as MuJoCo's qpos[2:] and qvel: the root's height, its rotation as
    (w, x, y, z), the joints' positions, the root's velocity, its spin along its own axes, and the
    joints' velocities. An episode that has ended starts again in the next step.
    """

    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP, "render_modes": []}

    def __init__(
        self,
        robot: Robot,
        task: Task,
        num_envs: int = 1,
        max_episode_steps: int = 1000,
        **options: Any,
    ) -> None:
        """`options` are those of `Batch`."""
        if not robot.root_names:
            raise Error("robot: must have a free link to walk with")
        self.batch = Batch(robot, num_envs, **options)
        self.task = task
        self.num_envs = num_envs
        self.max_episode_steps = max_episode_steps
        low, high = robot.control_limits.T
        self.single_action_space = Box(low.copy(), high.copy(), dtype=np.float32)
        self.single_observation_space = Box(-np.inf, np.inf, self._observe().shape[1:], np.float32)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self._root_poses = self.batch.root_poses[0]
        self._ages = np.zeros(num_envs, np.int64)
        self._has_ended = np.zeros(num_envs, bool)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Floats, dict[str, Any]]:
        """Starts every episode, or those of the mask `options["reset_mask"]`."""
        super().reset(seed=seed)
        self._start(np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs)), bool))
        return self._observe(), {}

    def step(self, actions: Floats) -> tuple[Floats, Floats, Flags, Flags, dict[str, Any]]:
        """The info has `x_position` and `x_velocity`."""
        batch, task = self.batch, self.task
        batch.control = actions
        before = batch.root_poses[:, 0, 0]
        batch.step(task.steps_per_action)
        x, _, height = batch.root_poses[:, 0, :3].T
        goes_on = ~self._has_ended
        speed = (x - before) / (task.steps_per_action * batch.time_step) * (goes_on & ~batch.lost)
        low, high = task.healthy_heights
        is_healthy = (height >= low) & (height <= high) & ~batch.lost
        cost = task.control_weight * np.square(batch.control).sum(1)
        rewards = task.forward_weight * speed + np.float32(task.healthy_reward) * is_healthy - cost
        self._ages += 1
        terminated = goes_on & ~is_healthy
        truncated = goes_on & (self._ages >= self.max_episode_steps)
        self._start(~goes_on)
        self._has_ended = terminated | truncated
        known = np.ones(self.num_envs, bool)
        info = {"x_position": batch.root_poses[:, 0, 0], "x_velocity": speed}
        info |= {"_x_position": known, "_x_velocity": known}
        return self._observe(), rewards * goes_on, terminated, truncated, info

    def _start(self, mask: Flags) -> None:
        count = int(np.count_nonzero(mask))
        if count == 0:
            return
        robot, task = self.batch.robot, self.task

        def noise(size: float, *shape: int) -> NDArray[np.float64]:
            return self.np_random.uniform(-size, size, (count, *shape))

        joints, roots = len(robot.joint_names), len(robot.root_names)
        positions = robot.joint_positions + noise(task.position_noise, joints)
        self.batch.reset(
            mask,
            joint_positions=np.clip(positions, *robot.joint_limits.T),
            joint_velocities=noise(task.velocity_noise, joints),
            root_poses=self._root_poses + noise(task.position_noise, roots, 7),
            root_velocities=noise(task.velocity_noise, roots, 6),
        )
        self._ages[mask] = 0
        self._has_ended[mask] = False

    def _observe(self) -> Floats:
        batch = self.batch
        pose, velocity = batch.root_poses[:, 0], batch.root_velocities[:, 0]
        spin = _seen_from(pose[:, 3:], velocity[:, 3:])
        parts = pose[:, [2, 6, 3, 4, 5]], batch.joint_positions, velocity[:, :3], spin
        return np.hstack([*parts, batch.joint_velocities])


def _gymnasiums(name: str) -> Robot:
    with warnings.catch_warnings(action="ignore", category=RobotWarning):
        return load_robot(Path(gymnasium.__file__).parent / "envs/mujoco/assets" / name)


class Ant(Locomotion):
    """Ant-v5, without contact forces in its observation or its reward."""

    def __init__(self, num_envs: int = 1, **options: Any) -> None:
        task = Task((0.2, 1), control_weight=0.5, position_noise=0.1, velocity_noise=0.17)
        super().__init__(_gymnasiums("ant.xml"), task, num_envs, **options)


class Humanoid(Locomotion):
    """Humanoid-v5, with only positions and velocities in its observation, and no contact cost."""

    def __init__(self, num_envs: int = 1, **options: Any) -> None:
        task = Task((1, 2), 5, 1.25, 5, 0.1, position_noise=0.01, velocity_noise=0.01)
        super().__init__(_gymnasiums("humanoid.xml"), task, num_envs, **options)


gymnasium.register("Skerry/Ant-v0", vector_entry_point="skerry.envs:Ant")
gymnasium.register("Skerry/Humanoid-v0", vector_entry_point="skerry.envs:Humanoid")
