"""A Unitree Go2 from `example-robot-data`, whose feet are round."""

import race


def test_round_feet_that_land_do_not_throw_the_legs_off_course():
    """Against its own fine run, Skerry strays about as far as MuJoCo does from its own."""
    go2 = race.RACES["go2"]()
    _, ours = race.report_skerry(go2, substeps=1, worlds=1, repeats=1)
    _, theirs = race.report_mujoco(go2, "EULER", repeats=1)
    assert ours < 1.5 * theirs
