import math

import pytest
from pytest import approx

import skerry
from models import G
from skerry import Shape

STEP = 1 / 60


@pytest.fixture
def world():
    world = skerry.World()
    world.add_body(Shape.box((50, 0.5, 50)), type="static", position=(0, -0.5, 0))
    return world


def test_a_character_walks_at_its_speed_until_a_wall_stops_it(world):
    world.add_body(Shape.box((0.5, 2, 5)), type="static", position=(3.5, 2, 0))
    hero = world.add_character(radius=0.25)
    places = []
    for _ in range(120):
        world.step(STEP)
        world.move_characters([{"character": hero, "velocity": (2, 0, 0)}], STEP)
        places.append(world.character(hero).position[0])
    assert (places[59], places[-1]) == approx((2, 3 - 0.25), abs=0.02)
    state = world.character(hero)
    assert (state.footing, state.ground) == ("on_ground", world.bodies()[0])
    assert world.character_def(hero)["radius"] == 0.25


def test_a_parked_car_sags_by_its_springs_and_then_drives_off(world):
    car = world.add_body(Shape.box((0.8, 0.1, 2)), position=(0, 0.6, 0), mass=1000)
    corners = [(x, 0, z) for z in (1.4, -1.4) for x in (0.9, -0.9)]
    wheel = {"radius": 0.3, "travel": 0.3, "frequency": 1.5}
    world.set_vehicle(car, [{"position": corner, **wheel} for corner in corners])
    for _ in range(180):
        world.step(STEP)
    assert [wheel.load for wheel in world.wheels(car)] == approx([250 * G] * 4, rel=0.01)
    assert world.wheels(car)[0].extension == approx(0.3 - G / (3 * math.pi) ** 2, abs=0.005)
    world.set_wheel_controls(car, [{"drive_torque": 150}] * 4)
    for _ in range(60):
        world.step(STEP)
    # The wheels' inertia and rolling resistance take a little.
    assert 0.8 < world.body(car).linear_velocity[2] / (4 * 150 / 0.3 / 1000) < 1
    assert len(world.vehicle_def(car)["wheels"]) == 4


def test_a_bad_move_or_wheel_is_named_and_changes_nothing(world):
    hero = world.add_character()
    crate = world.add_body(Shape.box((1, 1, 1)), position=(5, 1, 0))
    before = world.state_hash()
    with pytest.raises(skerry.Error, match="velocity"):
        world.move_characters([{"character": hero, "velocity": (math.nan, 0, 0)}], STEP)
    with pytest.raises(skerry.Error, match="radius"):
        world.set_vehicle(crate, [{"position": (0, 0, 0), "radius": -1}])
    assert world.state_hash() == before
