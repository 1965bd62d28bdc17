import gymnasium
import numpy as np
import pytest
from pytest import approx

from skerry.envs import Ant, Humanoid

LEAN = {
    Ant: ("Ant-v5", {"include_cfrc_ext_in_observation": False}),
    Humanoid: (
        "Humanoid-v5",
        {
            f"include_{part}_in_observation": False
            for part in ("cinert", "cvel", "qfrc_actuator", "cfrc_ext")
        },
    ),
}


@pytest.mark.parametrize("kind", LEAN)
def test_an_observation_means_what_gymnasiums_does(kind):
    name, options = LEAN[kind]
    theirs = gymnasium.make(name, **options).unwrapped
    ours = kind(1)
    assert ours.single_action_space == theirs.action_space
    ours.reset(seed=1)
    robot = ours.batch.robot
    ours.batch.reset(
        joint_positions=robot.joint_limits.mean(1),
        root_poses=(0, 0, 0.95 if kind is Ant else 1.9, 0.1, 0.05, 0.6, 0.8),
        root_velocities=(1, 0, 0, 0.5, -1, 2),
    )
    action = np.full((1, len(robot.actuator_names)), 0.02, np.float32)
    first = ours.step(action)[0][0]
    count = theirs.model.nq - 2
    theirs.set_state(np.r_[0, 0, first[:count]], first[count:])
    expected, reward, *_ = theirs.step(action[0])
    seen, rewards, *_ = ours.step(action)
    assert seen[0, :count] == approx(expected[:count], abs=0.01)
    assert seen[0, count:] == approx(expected[count:], abs=0.1)
    assert rewards[0] == approx(reward, abs=0.5)


def test_a_seed_fixes_the_episodes_and_each_starts_again_in_the_step_after_its_end():
    runs = []
    for threads in (1, 2):
        envs = gymnasium.make_vec("skerry.envs:Skerry/Humanoid-v0", num_envs=40, threads=threads)
        envs = gymnasium.wrappers.vector.RecordEpisodeStatistics(envs)
        envs.reset(seed=3)
        envs.action_space.seed(3)
        ended, episodes = np.zeros(40, bool), 0
        for _ in range(60):
            seen, rewards, terminated, truncated, _ = envs.step(envs.action_space.sample())
            assert seen in envs.observation_space
            assert (seen[ended, 0] > 1.38).all() and not rewards[ended].any()
            assert (terminated == (seen[:, 0] < 1)).all() and not truncated.any()
            ended = terminated
            episodes += ended.sum()
        assert episodes >= 40
        runs.append(seen)
    assert (runs[0] == runs[1]).all()


def test_an_episode_is_cut_off_at_its_limit():
    envs = Ant(2, max_episode_steps=3)
    envs.reset(seed=0)
    assert [envs.step(np.zeros((2, 8)))[3].all() for _ in range(7)] == [0, 0, 1, 0, 0, 0, 1]
