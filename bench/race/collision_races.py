"""Races that load collision: compounds, meshes, fast bodies, and bodies that come and go.

Each limit on penetration, jitter or energy is 1.5 times Box3D's figure, or a floor. See README.md.
"""

import math
import random

import accuracy
import motion
import penetration
from course import Limit, Race, grid_side, heap_places, random_rock, random_rotation
from frames import Measure, among_older
from penetration import Block
from scene import Json, Scene, Terrain, box, capsule, compound, cylinder, grid_mesh, sphere

LOST, DEPTH = "bodies lost", "p99 penetration, m"
JITTER, GAIN = "jitter, m/s", "energy gained, J/kg"
MOST_GAIN = 0.01  # In J/kg, enough to lift every body by a millimetre. Box3D gains nothing.


def hills(x: float, z: float) -> float:
    return 1.5 * math.sin(0.2 * x) * math.cos(0.25 * z)


def closing_steps(scene: Scene, samples: int) -> range:
    """The last steps that have a frame in every race here."""
    last, stride = scene.data["steps"], motion.ENERGY_STRIDE
    return range(last, last - samples * stride, -stride)


def under(terrain: Terrain) -> Measure:
    return accuracy.lost(lambda x, y, z: y > terrain.height(x, z))


def table() -> Json:
    legs = [(box(0.05, 0.3, 0.05), (x, -0.35, z)) for x in (-0.5, 0.5) for z in (-0.3, 0.3)]
    return compound((box(0.6, 0.05, 0.4), (0, 0, 0)), *legs)


def furniture(scale: float) -> Race:
    """1,000 tables of five boxes, poured into a pit."""
    scene, rng, side = Scene(300), random.Random(21), grid_side(10, scale)
    scene.floor(max(100, side + 2))
    scene.walls(side, 20)
    scene.share("table", table())
    for i, at in enumerate(heap_places(side, 10, 1.9, 1.2)):
        scene.body(f"t{i}", "table", at, rotation=random_rotation(rng))
    # Box3D leaves over 1% of the tables with a leg right through another, so p99 would say nothing.
    statics = penetration.static_blocks(scene)
    depth = penetration.in_anything(scene, statics, closing_steps(scene, 2), rank=90)
    limits = [
        Limit(LOST, accuracy.lost(lambda x, y, z: y > 0 and max(abs(x), abs(z)) < side), 0),
        Limit("p90 penetration, m", depth, 0.013),
        Limit(JITTER, motion.jitter(scene), 0.00063),
        Limit(GAIN, motion.energy_gain(scene), MOST_GAIN),
    ]
    return Race(scene, limits, trace_every=1)


def debris_on_hills(scale: float) -> Race:
    """2,400 boxes, balls, pills and rocks, rolling on 80,000 triangles."""
    scene, rng, side = Scene(300), random.Random(22), grid_side(40, scale)
    cells = round((2 * side + 40) / 0.6)
    terrain = scene.terrain(Terrain(cells, cells, 0.6, hills))
    kinds = [
        scene.share("box", box(0.5, 0.35, 0.6)),
        scene.share("ball", sphere(0.5)),
        scene.share("pill", capsule(0.35, 0.5)),
        scene.share("rock", random_rock(rng, 14, 0.7)),
    ]
    for i, at in enumerate(heap_places(side, 2, 2, 3)[: 3 * side**2 // 2]):
        scene.body(f"d{i}", kinds[i % 4], at, rotation=random_rotation(rng))
    limits = [
        Limit(LOST, under(terrain), 0),
        Limit(DEPTH, penetration.in_terrain(scene, terrain, closing_steps(scene, 4)), 0.015),
        Limit(GAIN, motion.energy_gain(scene), MOST_GAIN),
    ]
    return Race(scene, limits, trace_every=motion.ENERGY_STRIDE)


def fountain(scale: float) -> Race:
    """Twenty bodies are added on every step, and each is removed two seconds later."""
    steps, life, rate, width = 360, 120, 20 * scale, max(1, scale)
    scene, rng = Scene(steps), random.Random(24)
    scene.floor(98 + 2 * width)
    kinds = [scene.share("box", box(0.15, 0.15, 0.15)), scene.share("ball", sphere(0.15))]
    jets = [math.floor(rate * (step + 1)) - math.floor(rate * step) for step in range(steps)]
    for step in range(steps):
        old = jets[step - life] if step >= life else 0
        for i in range(max(jets[step], old)):
            angle = 0.314 * i / width + 0.1 * step
            x, z = math.cos(angle), math.sin(angle)
            body = {
                "name": f"{step}/{i}",
                "shape": kinds[i % 2],
                "position": (2 * width * x, 1, 2 * width * z),
                "linear_velocity": (
                    rng.uniform(3, 9) * x,
                    rng.uniform(2, 6),
                    rng.uniform(3, 9) * z,
                ),
            }
            if i < jets[step]:
                scene.act(step, "add_body", body=body)
            if i < old:
                scene.act(step, "remove_body", body=f"{step - life}/{i}")
    depth = penetration.in_anything(
        scene, penetration.static_blocks(scene), closing_steps(scene, 12)
    )
    age = 30  # Bodies are born overlapping, and pushing them apart rightly adds energy.
    limits = [
        Limit(LOST, accuracy.lost(lambda x, y, z: y > 0), 0),
        Limit(DEPTH, among_older(scene, age, depth), 0.077),
        Limit(GAIN, among_older(scene, age, motion.energy_gain(scene)), MOST_GAIN),
    ]
    return Race(scene, limits, settling_steps=life, trace_every=motion.ENERGY_STRIDE)


def traffic(scale: float) -> Race:
    """400 carts with four driven wheels, on hills."""
    scene, side, radius, spin = Scene(300, sleep=False), grid_side(20, scale), 0.4, 8
    cells = 6 * side + 40
    terrain = scene.terrain(Terrain(cells, cells, 1.0, lambda x, z: 0.2 * hills(x, z)))
    scene.share("body", box(1.2, 0.2, 0.6))
    scene.share("wheel", sphere(radius))
    carts, motor = [], {"speed": -spin, "max_force": 400}
    for i, (x, y, z) in enumerate(heap_places(side, 1, 6, 1)):
        carts.append(scene.body(f"c{i}", "body", (x, y, z), mass=400))
        for dx in (-0.9, 0.9):
            for dz in (-1.05, 1.05):
                at = (x + dx, 0.8, z + dz)
                wheel = scene.body(f"c{i}/{dx}/{dz}", "wheel", at, mass=25, friction=1)
                scene.joint("hinge", carts[-1], wheel, anchor=at, axis=(0, 0, 1), motor=motor)
    limits = [
        Limit("mean joint gap, m", accuracy.joint_gap(scene), 0.002),
        Limit(DEPTH, penetration.in_terrain(scene, terrain, closing_steps(scene, 4)), 0.005),
        Limit("kinetic energy, relative", motion.pace_error(carts, spin * radius), 0.017),
    ]
    return Race(scene, limits, trace_every=motion.ENERGY_STRIDE)


def bouncing_gas(scale: float) -> Race:
    """2,000 fast, bouncing balls and cubes in a closed room, without gravity."""
    scene, rng, side = Scene(200, gravity=(0, 0, 0)), random.Random(25), grid_side(20, scale)
    scene.floor(max(100, side + 2), restitution=1)
    scene.walls(side, 10)
    scene.body("roof", box(side + 2, 1, side + 2), (0, 21, 0), type="static")
    kinds = [scene.share("box", box(0.2, 0.2, 0.2)), scene.share("ball", sphere(0.2))]
    names = []
    for i, (x, _, z) in enumerate(heap_places(side, 5, 1.9, 0)):
        at, velocity = (x, 2 + 3.5 * (i // side**2), z), [rng.gauss(0, 20) for _ in range(3)]
        names.append(
            scene.body(f"g{i}", kinds[i % 2], at, restitution=0.9, linear_velocity=velocity)
        )
    depth = penetration.in_anything(
        scene, penetration.static_blocks(scene), closing_steps(scene, 12)
    )
    limits = [
        Limit(LOST, accuracy.lost(lambda x, y, z: 0 < y < 20 and max(abs(x), abs(z)) < side), 0),
        Limit(DEPTH, depth, 0.11),
        Limit("rebound energy, relative", motion.rebound_error(names[1::2], side - 0.2, 0.9), 0.01),
        Limit(GAIN, motion.energy_gain(scene), MOST_GAIN),
    ]
    return Race(scene, limits, trace_every=motion.ENERGY_STRIDE)


def strew(scene: Scene, rng: random.Random, kinds: list[str], count: int, columns: int) -> None:
    """Drops bodies from 1.2 m, in rows along X that are 2 m apart."""
    rows = math.ceil(count / columns)
    for i in range(count):
        at = (2 * (i % columns) - (columns - 1), 1.2, 2 * (i // columns) - (rows - 1))
        scene.body(f"r{i}", kinds[i % len(kinds)], at, rotation=random_rotation(rng))


def resting_limits(scene: Scene, terrain: Terrain, depth: float, jitter: float) -> list[Limit]:
    return [
        Limit(LOST, under(terrain), 0),
        Limit(DEPTH, penetration.in_terrain(scene, terrain, closing_steps(scene, 2)), depth),
        Limit(JITTER, motion.jitter(scene), jitter),
        Limit(GAIN, motion.energy_gain(scene), MOST_GAIN),
    ]


def rubble_on_gravel(scale: float) -> Race:
    """240 slabs and rocks on ground of 20 cm cells with 15 mm of noise; they may not sleep."""
    scene, rng = Scene(150, sleep=False), random.Random(31)
    count, columns = max(2, round(240 * scale)), grid_side(20, scale)
    nx, nz = 10 * columns + 20, 10 * math.ceil(count / columns) + 40
    terrain = scene.terrain(Terrain(nx, nz, 0.2, lambda x, z: rng.uniform(-0.015, 0.015)))
    kinds = [
        scene.share("slab", box(0.7, 0.15, 0.5)),
        scene.share("rock", random_rock(rng, 18, 0.6)),
    ]
    strew(scene, rng, kinds, count, columns)
    return Race(scene, resting_limits(scene, terrain, depth=0.014, jitter=0.0012), trace_every=1)


def cylinders_on_rough(scale: float) -> Race:
    """400 drums, discs and logs on 25 cm cells with 30 mm of noise; they may not sleep."""
    scene, rng, side = Scene(240, sleep=False), random.Random(32), grid_side(20, scale)
    cells = 8 * side + 40
    terrain = scene.terrain(Terrain(cells, cells, 0.25, lambda x, z: rng.uniform(-0.03, 0.03)))
    kinds = [
        scene.share("drum", cylinder(0.3, 0.45)),
        scene.share("disc", cylinder(0.5, 0.12)),
        scene.share("log", cylinder(0.15, 0.8)),
    ]
    strew(scene, rng, kinds, side**2, side)
    return Race(scene, resting_limits(scene, terrain, depth=0.007, jitter=0.00026), trace_every=1)


def add_stairs(scene: Scene, steps: int, rise: float, tread: float, half_width: int) -> list[Block]:
    """A mesh that climbs along X from the origin, between two landings. Returns its solid."""
    landing = 12
    profile = [(float(x), 0.0) for x in range(-landing, 0)]
    profile += [(i * tread, (i + up) * rise) for i in range(steps) for up in (0, 1)]
    profile += [(steps * tread + x, steps * rise) for x in range(landing + 1)]
    rows = [[(x, y, z) for z in range(-half_width, half_width + 1)] for x, y in profile]
    scene.body("stairs", grid_mesh(rows), (0, 0, 0), type="static")
    # Each block reaches far into the flight, so that a body's way out is by a tread or a riser.
    far = steps * tread + 2 * landing
    corners = [(-landing, 0.0), *((i * tread, (i + 1) * rise) for i in range(steps))]
    return [Block((x + far, y - far, 0), (far, far, half_width)) for x, y in corners]


def compounds_on_stairs(scale: float) -> Race:
    """300 tables, chairs and shelves, thrown down a mesh of 80 stairs."""
    scene, rng, count = Scene(300), random.Random(33), max(3, round(300 * scale))
    rise, tread, rows = 0.18, 0.3, 12
    columns = math.ceil(count / rows)
    stairs = add_stairs(scene, 80, rise, tread, columns + 4)
    legs = [(box(0.03, 0.2, 0.03), (x, -0.24, z)) for x in (-0.2, 0.2) for z in (-0.2, 0.2)]
    seat, back = (box(0.25, 0.04, 0.25), (0, 0, 0)), (box(0.03, 0.25, 0.25), (-0.22, 0.29, 0))
    sides = [(box(0.03, 0.6, 0.18), (x, 0, 0)) for x in (-0.4, 0.4)]
    boards = [(box(0.37, 0.03, 0.18), (0, y, 0)) for y in (-0.57, -0.19, 0.19, 0.57)]
    kinds = [
        scene.share("table", table()),
        scene.share("chair", compound(seat, back, *legs)),
        scene.share("shelf", compound(*sides, *boards)),
    ]
    for i in range(count):
        x, z = 1 + 2 * (i % rows), 2 * (i // rows) - (columns - 1)
        at = (x, x * rise / tread + 1.5, z)
        scene.body(
            f"f{i}",
            rng.choice(kinds),
            at,
            rotation=random_rotation(rng),
            linear_velocity=(-2, 0, 0),
        )
    limits = [
        Limit(LOST, accuracy.lost(lambda x, y, z: y > max(0, x * rise / tread - rise)), 0),
        Limit(DEPTH, penetration.in_anything(scene, stairs, closing_steps(scene, 2)), 0.032),
        Limit(GAIN, motion.energy_gain(scene), MOST_GAIN),
    ]
    return Race(scene, limits, trace_every=motion.ENERGY_STRIDE)
