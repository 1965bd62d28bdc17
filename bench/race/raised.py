"""Where a peer runs above its defaults: only on a race whose limits it would miss otherwise.

The settings are environment variables, so they reach a runner whatever name it races under.
"""

VARIABLES = ["BEPU_ITERATIONS", "BEPU_SUBSTEPS", "JOLT_SLOP", "JOLT_STEPS", "JOLT_SWEEP"]
SETTINGS = {
    "pyramid": "JOLT_STEPS=2",
    "mixer": "JOLT_STEPS=2",
    "ragdolls": "JOLT_SWEEP=1",
    "joint_net": "JOLT_STEPS=3",
    "furniture": "JOLT_SLOP=0.01 JOLT_SWEEP=1 BEPU_ITERATIONS=2",
    "debris_on_hills": "JOLT_SLOP=0.002",
    "traffic": "JOLT_SLOP=0.002 JOLT_STEPS=3",
    "bouncing_gas": "JOLT_SWEEP=1",
}


def environment(race: str) -> list[str]:
    """The start of a command that runs with the race's settings, and with no others."""
    return ["env", *(f"--unset={name}" for name in VARIABLES), *SETTINGS.get(race, "").split()]
