"""Small robots for the tests, written as URDF."""

import warnings

import numpy as np

import skerry

G = 9.81


def link(name, mass=1.0, center="0 0 0", moments=(0.01, 0.01, 0.01), shape="", at="0 0 0"):
    xx, yy, zz = moments
    inertial = f"""<inertial><origin xyz="{center}"/><mass value="{mass}"/>
        <inertia ixx="{xx}" iyy="{yy}" izz="{zz}" ixy="0" ixz="0" iyz="0"/></inertial>"""
    collision = f'<collision><origin xyz="{at}"/><geometry>{shape}</geometry></collision>'
    return f'<link name="{name}">{inertial if mass else ""}{collision if shape else ""}</link>'


def joint(name, parent, child, kind="continuous", xyz="0 0 0", axis="0 1 0", more="", rpy="0 0 0"):
    return f"""<joint name="{name}" type="{kind}"><parent link="{parent}"/><child link="{child}"/>
        <origin xyz="{xyz}" rpy="{rpy}"/><axis xyz="{axis}"/>{more}</joint>"""


def limit(low, high, effort=100):
    return f'<limit lower="{low}" upper="{high}" effort="{effort}" velocity="0"/>'


def urdf(*parts):
    return f'<robot name="test">{"".join(parts)}</robot>'


def load(folder, text, **options):
    path = folder / "robot.urdf"
    path.write_text(text)
    with warnings.catch_warnings(action="ignore", category=skerry.RobotWarning):
        return skerry.load_robot(path, **options)


WORLD = link("world", 0)
BALL = '<sphere radius="0.1"/>'

# A bob of 2 kg, 1 m under a hinge about Y.
PENDULUM = urdf(WORLD, link("bob", 2, "0 0 -1"), joint("swing", "world", "bob"))

# Two links of 1 m that lie along X, with hinges about Z, and a frame at the tip.
ARM = urdf(
    WORLD,
    link("upper", center="0.5 0 0"),
    link("lower", center="0.5 0 0"),
    link("tip", 0),
    joint("shoulder", "world", "upper", axis="0 0 1"),
    joint("elbow", "upper", "lower", xyz="1 0 0", axis="0 0 1"),
    joint("wrist", "lower", "tip", "fixed", xyz="1 0 0"),
)

# A trunk of 4 kg on four legs of 0.5 kg, with a massless foot on each.
WALKER = urdf(
    link("trunk", 4, moments=(0.1, 0.2, 0.25), shape='<box size="0.6 0.4 0.1"/>'),
    *(
        link(f"leg{i}", 0.5, "0 0 -0.15")
        + link(f"foot{i}", 0, shape=BALL)
        + joint(f"hip{i}", "trunk", f"leg{i}", "revolute", f"{x} {y} 0", more=limit(-1, 1))
        + joint(f"ankle{i}", f"leg{i}", f"foot{i}", "fixed", "0 0 -0.3")
        for i, (x, y) in enumerate([(0.3, 0.2), (0.3, -0.2), (-0.3, 0.2), (-0.3, -0.2)])
    ),
)


def wiggle(batch, worlds):
    """A policy that differs from world to world, in arithmetic that is the same everywhere."""
    offsets = np.array(worlds, np.float32)[:, None] % 7 / 10
    return offsets - batch.joint_positions[:, ::-1] - 0.1 * batch.joint_velocities
