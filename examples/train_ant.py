"""Trains Gymnasium's ant to walk in Skerry, and then tries the same policy in MuJoCo.

The policy is linear, and is found by augmented random search (Mania, Guy and Recht, 2018). Each
world tries its own perturbation of the weights. It needs `gymnasium`, `mujoco` and `tqdm`.
"""

import argparse
import os
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from skerry import Recorder
from skerry.envs import Ant

Numbers = NDArray[Any]

DIRECTIONS = 128  # Each is tried both ways.
BEST_DIRECTIONS = 32
EPISODE_STEPS = 100
NOISE = 0.03
LEARNING_RATE = 0.02
TRIALS = 16
TRIAL_STEPS = 1000  # 50 s.
REPLAY_STEPS = 200


@dataclass
class Policy:
    """Its weights act on observations that are scaled by the mean and the spread of all so far."""

    weights: Numbers
    sums: Numbers  # Of ones, of the observations, and of their squares.

    def note(self, observations: Numbers) -> None:
        self.sums += [(observations.astype(np.float64) ** power).sum(0) for power in range(3)]

    def scaled(self, observations: Numbers) -> Numbers:
        count, total, squares = self.sums
        spread = np.sqrt(np.maximum(squares / count - (total / count) ** 2, 1e-4))
        return np.asarray((observations - total / count) / spread)

    def act(self, observations: Numbers, changes: Numbers | float = 0) -> Numbers:
        pushes = (self.weights + changes) @ self.scaled(observations)[..., np.newaxis]
        return np.asarray(np.clip(pushes[..., 0], -1, 1), np.float32)


def improve(policy: Policy, envs: Ant, random: np.random.Generator) -> float:
    """One round of the search. Returns the worlds' mean speed along X."""
    directions = random.standard_normal((DIRECTIONS, *policy.weights.shape))
    changes = NOISE * np.concatenate([directions, -directions])
    observations, _ = envs.reset()
    returns, is_alive, seen = np.zeros(len(changes)), np.ones(len(changes), bool), []
    distance = 0.0
    for _ in range(EPISODE_STEPS):
        seen.append(observations[is_alive])
        observations, rewards, terminated, _, info = envs.step(policy.act(observations, changes))
        # With the whole reward for staying upright, it would learn to stand still.
        returns += is_alive * (rewards - 0.5 * envs.task.healthy_reward)
        distance += float((is_alive * info["x_velocity"]).mean())
        is_alive &= ~terminated
    pairs = returns.reshape(2, DIRECTIONS)
    best = np.argsort(-pairs.max(0))[:BEST_DIRECTIONS]
    slope = np.tensordot(pairs[0, best] - pairs[1, best], directions[best], 1)
    policy.weights += LEARNING_RATE * slope / (BEST_DIRECTIONS * pairs[:, best].std())
    policy.note(np.concatenate(seen))
    return distance / EPISODE_STEPS


def median_walk(policy: Policy, envs: Any) -> float:
    """How far it gets along X before its episode ends, in metres."""
    observations, _ = envs.reset(seed=0)
    reach, is_alive = np.zeros(TRIALS), np.ones(TRIALS, bool)
    for _ in range(TRIAL_STEPS):
        observations, _, terminated, _, info = envs.step(policy.act(observations))
        reach = np.where(is_alive, info["x_position"], reach)
        is_alive &= ~terminated
    return float(np.median(reach))


def record_walk(policy: Policy, path: Path) -> None:
    envs = Ant()
    observations, _ = envs.reset(seed=0)
    with Recorder(path) as recorder:
        recorder.record_batch(envs.batch, 0)
        for _ in range(REPLAY_STEPS):
            observations, *_ = envs.step(policy.act(observations))
            recorder.record_batch(envs.batch, envs.task.steps_per_action * envs.batch.time_step)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=150)
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--output", type=Path, default=Path("ant_policy.npz"))
    options = parser.parse_args()

    envs = Ant(2 * DIRECTIONS, threads=options.threads)
    observations, _ = envs.reset(seed=0)
    size = observations.shape[1]
    policy = Policy(np.zeros((len(envs.batch.robot.actuator_names), size)), np.zeros((3, size)))
    policy.sums[[0, 2]] = 1
    random, start = np.random.default_rng(0), time.monotonic()
    bar = tqdm(range(1, options.rounds + 1), unit="round")
    for number in bar:
        speed = improve(policy, envs, random)
        bar.set_postfix_str(f"{speed:.2f} m/s")
        if number % 25 == 0:
            bar.write(f"round {number}, {time.monotonic() - start:.0f} s: {speed:.2f} m/s")
    np.savez(options.output, weights=policy.weights, sums=policy.sums)
    replay = options.output.with_suffix(".skr")
    record_walk(policy, replay)
    print(f"Wrote {options.output} and {replay}. To watch it walk: skerry view {replay}")

    theirs = gymnasium.make_vec("Ant-v5", TRIALS, "sync", include_cfrc_ext_in_observation=False)
    for engine, trial in (("Skerry", Ant(TRIALS)), ("MuJoCo", theirs)):
        print(
            f"In {engine} it walks {median_walk(policy, trial):.1f} m in an episode of up to 50 s"
        )


if __name__ == "__main__":
    main()
