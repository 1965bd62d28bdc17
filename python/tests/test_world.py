import copy
import inspect
import pickle
import subprocess
import sys
import threading
import tomllib
import typing
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import skerry
from models import G
from skerry import Shape, _fields

STEP = 1 / 60


@pytest.fixture
def world():
    world = skerry.World()
    world.add_body(Shape.box((50, 0.5, 50)), type="static", position=(0, -0.5, 0))
    return world


def run(world, steps):
    for _ in range(steps):
        world.step(STEP)


def test_a_thrown_ball_follows_a_parabola():
    world = skerry.World(gravity=(0, 0, -G))
    ball = world.add_body(Shape.sphere(0.5), linear_velocity=np.array([3.0, 0, 0]))
    run(world, 60)
    assert world.body(ball).position == approx([3, 0, -G / 2], abs=0.03)


def test_a_resting_box_bears_its_weight_and_falls_asleep(world):
    ground = world.bodies()[0]
    box = world.add_body(Shape.box((0.5, 0.5, 0.5)), position=(0, 0.6, 0), mass=3)
    begins, slept = [], []
    for _ in range(90):
        world.step(STEP)
        begins += [(event.a, event.b) for event in world.events().contact_begins]
        slept += world.events().slept.tolist()
    assert (begins, slept) == ([(ground, box)], [box])
    (contact,) = world.contacts(box)
    assert contact.impulses.sum() / STEP == approx(3 * G, rel=1e-3)
    assert contact.positions.shape == (4, 3)


def test_a_drive_takes_a_hinge_to_its_target_and_can_be_retuned():
    world = skerry.World(gravity=(0, 0, 0))
    wheel = world.add_body(Shape.cylinder(0.5, 0.1), mass=1)
    hinge = world.add_joint("hinge", b=wheel, drive=skerry.Drive(stiffness=100, damping=10))
    world.set_joint_target(hinge, target=1)
    run(world, 120)
    assert world.joint(hinge).angle == approx(1, abs=1e-3)
    world.tune_joint(hinge, limits=(-0.5, 0.5))
    run(world, 120)
    assert world.joint(hinge).angle == approx(0.5, abs=1e-3)
    assert world.joint_def(hinge)["drive"]["target"] == 1


def test_bodies_are_added_read_and_hit_in_bulk(world):
    places = np.array([[x, 1, 0] for x in range(5)])
    balls = world.add_bodies(Shape.sphere(0.25), places, type="kinematic")
    assert (world.states(balls).position == places).all()
    hits = world.cast_rays(places + [0, 1, 0], np.tile([0, -5, 0], (5, 1)), ignore=balls[:1])
    assert hits.body.tolist() == [world.bodies()[0], *balls[1:].tolist()]
    assert hits.point[:, 1] == approx([0, 1.25, 1.25, 1.25, 1.25], abs=1e-5)


def test_queries_find_what_geometry_says(world):
    ground = world.bodies()[0]
    ball = Shape.sphere(0.5)
    assert world.cast_ray((0, 2, 0), (0, -4, 0)).fraction == approx(0.5)
    assert world.cast_ray((0, 2, 0), (0, 4, 0)) is None
    assert [hit.body for hit in world.cast_ray_all((0, 2, 0), (0, -4, 0))] == [ground]
    assert world.cast_shape(ball, (0, 2, 0), (0, -3, 0)).fraction == approx(0.5, abs=1e-3)
    assert world.overlap(ball, (0, 0.4, 0)) == [ground]
    assert world.collide(ball, (0, 0.4, 0))[0].depth == approx(0.1, abs=1e-5)
    assert world.closest_point((1, 2, 3), 5).point == approx([1, 0, 3], abs=1e-5)


def test_an_edit_changes_only_what_it_names(world):
    box = world.add_body(Shape.box((1, 1, 1)), friction=0.25, lock=["rx", "z"], user_data=2**63)
    world.edit_body(box, position=(0, 5, 0), mass=2)
    now = world.body_def(box)
    assert (now["friction"], now["lock"], now["user_data"]) == (0.25, ["z", "rx"], 2**63)
    assert (now["mass"], now["position"][1]) == (2, 5)
    assert world.body(world.add_body(**now)).mass == 2


def test_pickles_and_snapshots_go_on_bit_for_bit(world):
    rock = Shape.hull(np.random.default_rng(1).normal(size=(30, 3)))
    pair = Shape.compound([skerry.Child(shape=rock), {"shape": rock, "position": (2, 0, 0)}])
    world.add_bodies(pair, [[0, 4 * i + 3, 0] for i in range(4)])
    run(world, 50)
    restored = skerry.World(threads=2)
    restored.restore(skerry.Snapshot.from_bytes(world.snapshot().to_bytes()))
    copies = [pickle.loads(pickle.dumps(world)), copy.deepcopy(world), restored]
    for each in (world, *copies):
        run(each, 50)
    assert {each.state_hash() for each in copies} == {world.state_hash()}
    again = pickle.loads(pickle.dumps(rock))
    assert (again.geometry()["vertices"] == rock.geometry()["vertices"]).all()


@pytest.mark.parametrize(
    ("fields", "kind", "words"),
    [
        ({"mass": -1}, skerry.Error, "mass: must be positive, not -1"),
        ({"position": (0, float("nan"), 0)}, skerry.Error, "position"),
        ({"position": (0, 1)}, skerry.Error, "position: must have 3 numbers, not 2"),
        ({"position": "abc"}, TypeError, "position: must be a sequence of 3 numbers, not str"),
        ({"position": (0, None, 0)}, TypeError, r"position\[1\]: must be a real number"),
        ({"frction": 1}, TypeError, 'no field "frction"; did you mean "friction"'),
        ({"type": "fixed"}, skerry.Error, 'type: must be one of "static"'),
        ({"sensor": "no"}, TypeError, "sensor: must be True or False"),
        ({"layers": -1}, skerry.Error, "layers: must be from 0 to 4294967295, not -1"),
        ({"inertia": {"xx": 1}}, skerry.Error, 'inertia: needs "yy"'),
        ({"shape": None}, TypeError, "shape: must be a Shape, not NoneType"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(world, fields, kind, words):
    before = world.snapshot().to_bytes()
    with pytest.raises(kind, match=words):
        world.add_body(**{"shape": Shape.sphere(1), **fields})
    assert world.snapshot().to_bytes() == before


def test_misuse_raises_and_does_not_abort(world):
    ball = world.add_body(Shape.sphere(1))
    world.remove_body(ball)
    with pytest.raises(skerry.StaleHandleError):
        world.body(ball)
    with pytest.raises(skerry.Error, match="truncated|short|damaged|not "):
        skerry.Snapshot.from_bytes(world.snapshot().to_bytes()[:-9])
    with pytest.raises(skerry.Error, match=r"triangles\[0, 2\]"):
        Shape.mesh(np.eye(3), [[0, 1, -2]])
    with pytest.raises(skerry.Error, match="threads"):
        skerry.World(threads=0)
    with pytest.raises(TypeError):
        Shape()
    with pytest.raises(TypeError, match="shape"):
        world.add_body(Shape.__new__(Shape))


def test_other_threads_run_during_a_step_and_wait_for_its_world(world):
    world.add_bodies(Shape.box((0.5, 0.5, 0.5)), np.mgrid[:16, 1:17, :16].reshape(3, -1).T)
    alone = copy.deepcopy(world)
    ready, seen = threading.Event(), []

    def watch():
        ready.wait()
        seen.append("ran")
        seen.append(world.statistics().bodies)

    watcher = threading.Thread(target=watch)
    watcher.start()
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # So that only a call that lets go of the GIL lets the other run.
    try:
        ready.set()
        steps = 0
        while not seen and steps < 500:
            world.step(STEP)
            steps += 1
        assert seen[0] == "ran"
    finally:
        sys.setswitchinterval(usual)
        watcher.join()
    run(alone, steps)
    assert (seen[1], world.state_hash()) == (4097, alone.state_hash())


def test_a_daemon_thread_that_steps_does_not_abort_the_exit():
    program = """if True:
        import threading, skerry
        world, stepped = skerry.World(), threading.Event()
        def loop():
            while True:
                world.step(0.01)
                stepped.set()
        threading.Thread(target=loop, daemon=True).start()
        stepped.wait()"""
    assert subprocess.run([sys.executable, "-B", "-c", program], check=False).returncode == 0


def test_the_package_has_the_engines_version():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())
    assert project["project"]["version"] == skerry.__version__


def test_the_types_of_keywords_list_the_engines_fields(world):
    def keys(fields):
        return set(typing.get_type_hints(fields))

    ground = world.bodies()[0]
    assert keys(_fields.Settings) == set(world.settings())
    assert keys(_fields.BodyFields) == set(world.body_def(ground))
    joint = world.add_joint("fixed", ground)
    assert keys(_fields.JointFields) | {"type", "a", "b"} == set(world.joint_def(joint))


@pytest.mark.parametrize("kind", [skerry.World, skerry.Batch, skerry.Robot, Shape, skerry.Snapshot])
def test_every_public_call_has_a_docstring(kind):
    public = [name for name in vars(kind) if not name.startswith("_")]
    assert public
    assert [name for name in public if not inspect.getdoc(getattr(kind, name))] == []
