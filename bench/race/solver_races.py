"""Races that load the solver: stacks, piles, joints and sleep."""

import math
import random

import accuracy
from course import Limit, Race, grid_side, heap_places, random_rock, random_rotation
from scene import CUBE, Scene, Terrain, box, capsule, sphere
from vectors import Vector


def add_pyramid(scene: Scene, base: int, x: float, z: float) -> None:
    for row in range(base):
        for i in range(base - row):
            scene.body(f"{x}/{z}/{row}/{i}", "cube", (x + i - (base - row - 1) / 2, row + 0.5, z))


def add_ragdoll(scene: Scene, name: str, at: Vector) -> None:
    """Eleven parts and ten limited joints. Parts collide unless a joint links them."""

    def place(x: float, y: float) -> list[float]:
        return [at[0] + x, at[1] + y, at[2]]

    def part(label: str, shape: str, x: float, y: float) -> str:
        return scene.body(f"{name}/{label}", shape, place(x, y))

    def socket(a: str, b: str, anchor: Vector, axis: Vector, cone: float) -> None:
        # No peer damps the swing within a cone.
        scene.joint("ball", a, b, anchor=anchor, axis=axis, cone=cone, cone_damping=0)

    up, down, across = (0, 1, 0), (0, -1, 0), (1, 0, 0)
    hips, chest = part("hips", "trunk", 0, 1.05), part("chest", "trunk", 0, 1.38)
    socket(hips, chest, place(0, 1.2), up, 0.5)
    socket(chest, part("head", "head", 0, 1.72), place(0, 1.6), up, 0.6)
    for side in (-1, 1):
        for limb, root, x, top, cone in (
            ("leg", hips, 0.11, 0.9, 1.0),
            ("arm", chest, 0.26, 1.55, 1.4),
        ):
            upper = part(f"{limb}{side}a", "limb", side * x, top - 0.21)
            lower = part(f"{limb}{side}b", "limb", side * x, top - 0.63)
            socket(root, upper, place(side * x, top), down, cone)
            scene.joint(
                "hinge",
                upper,
                lower,
                anchor=place(side * x, top - 0.42),
                axis=across,
                limits=(0, 2.2),
            )


def pyramid(scale: float) -> Race:
    """One island of 5,050 cubes that may not sleep."""
    scene, base = Scene(200, sleep=False), grid_side(100, scale)
    scene.floor(max(200, base))
    scene.share("cube", CUBE)
    add_pyramid(scene, base, 0, 0)
    return Race(scene, [Limit("worst drift, m", accuracy.worst_drift, 0.75)])


def many_pyramids(scale: float) -> Race:
    """196 islands of 55 cubes that may not sleep."""
    scene, side = Scene(100, sleep=False), grid_side(14, scale)
    scene.floor(6 * side + 16)
    scene.share("cube", CUBE)
    for i in range(side):
        for k in range(side):
            add_pyramid(scene, 10, 12 * i - 6 * (side - 1), 12 * k - 6 * (side - 1))
    return Race(scene, [Limit("worst drift, m", accuracy.worst_drift, 0.012)])


def hull_pile(scale: float) -> Race:
    """3,072 rocks of 24 vertices, in eight kinds, poured into a pit."""
    scene, rng, side = Scene(300), random.Random(1), grid_side(16, scale)
    half = 13 * side / 16
    scene.floor(max(100, half + 2))
    scene.walls(half, 30)
    for kind in range(8):
        scene.share(f"rock{kind}", random_rock(rng, 24, 0.7))
    for i, at in enumerate(heap_places(side, 12, 1.5, 1)):
        scene.body(f"rock{i}", f"rock{rng.randrange(8)}", at, rotation=random_rotation(rng))
    return Race(scene, [Limit("pile height, relative", accuracy.pile_height(half, 4.1), 0.06)])


def mixer(scale: float) -> Race:
    """6,000 boxes, spheres and capsules, stirred by a kinematic paddle."""
    scene, rng, side = Scene(300), random.Random(2), grid_side(20, scale)
    half = side / 2
    scene.floor(max(100, half + 2))
    scene.walls(half, 15)
    spin = min(
        0.6, 6 / half
    )  # A longer paddle's tips are no faster, or they would throw grains out.
    scene.body(
        "paddle",
        box(0.8 * half, 1, 0.3),
        (0, 1.05, 0),
        type="kinematic",
        angular_velocity=(0, spin, 0),
    )
    kinds = [
        scene.share("box", box(0.3, 0.25, 0.2)),
        scene.share("ball", sphere(0.3)),
        scene.share("pill", capsule(0.2, 0.2)),
    ]
    for i, at in enumerate(heap_places(side, 15, 0.95, 2.7)):
        scene.body(f"grain{i}", rng.choice(kinds), at, rotation=random_rotation(rng))
    return Race(scene, [Limit("pile height, relative", accuracy.pile_height(half, 1.7), 0.06)])


def ragdolls(scale: float) -> Race:
    """300 ragdolls, in heaps of three, on a terrain of 28,800 triangles; they may not sleep."""
    scene, rng, side = Scene(300, sleep=False), random.Random(3), grid_side(10, scale)

    def ground(x: float, z: float) -> float:
        return 0.5 * math.sin(0.8 * x) * math.cos(0.6 * z)

    cells = 10 * side + 20
    scene.terrain(Terrain(cells, cells, 0.5, ground))
    scene.share("trunk", capsule(0.14, 0.05))
    scene.share("head", sphere(0.11))
    scene.share("limb", capsule(0.07, 0.14))
    for i in range(3 * side**2):
        x = 5 * (i % side - (side - 1) / 2) + rng.uniform(-0.3, 0.3)
        z = 5 * (i // side % side - (side - 1) / 2) + rng.uniform(-0.3, 0.3)
        add_ragdoll(scene, f"doll{i}", (x, 1 + 2 * (i // side**2), z))
    error = accuracy.on_ground(ground, accuracy.joint_gap(scene))
    return Race(scene, [Limit("mean joint gap, m", error, 0.0006)])


def joint_net(scale: float) -> Race:
    """A hanging net of 10,000 balls and 19,701 ball joints."""
    scene = Scene(100, sleep=False)
    scene.share("knot", sphere(0.4))
    for x in range(
        max(2, round(100 * scale))
    ):  # Only the width scales, so each joint's load stays.
        for y in range(100):
            knot = scene.body(
                f"{x}/{y}", "knot", (x, -y, 0), group=1, type="dynamic" if y else "static"
            )
            if y:
                scene.joint("ball", f"{x}/{y - 1}", knot, anchor=(x, 0.5 - y, 0))
            if x and y:
                scene.joint("ball", f"{x - 1}/{y}", knot, anchor=(x - 0.5, -y, 0))
    return Race(scene, [Limit("mean joint gap, m", accuracy.joint_gap(scene), 0.002)])


def sleepy_town(scale: float) -> Race:
    """60,000 cubes asleep in 10,000 pyramids; on every step four of those are nudged awake."""
    settling, nudging = 120, 300
    scene, rng, side = Scene(settling + nudging), random.Random(4), grid_side(100, scale)
    scene.floor(3 * side)
    scene.share("cube", CUBE)
    across = [5 * (i - side // 2) for i in range(side)]
    places = [(x, z) for x in across for z in across]
    for x, z in places:
        add_pyramid(scene, 3, x, z)
    tops = [f"{x}/{z}/2/0" for x, z in rng.sample(places, min(1200, len(places)))]
    for i, top in enumerate(tops):
        after = settling + i * nudging // len(tops)
        scene.act(after, "apply_impulse", body=top, impulse=(500, 0, 0))
    error = accuracy.sleep_faults(tops, fewest_awake=len(tops) // 2, most_awake=len(tops))
    return Race(scene, [Limit("sleep faults", error, 0)], settling)
