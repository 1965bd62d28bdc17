"""Every URDF file of the package `example-robot-data`."""

from xml.etree import ElementTree

import pytest
from pytest import approx

import skerry
import twins

FILES = sorted(twins.EXAMPLE_ROBOTS.rglob("*.urdf"))
# urdfdom refuses these too.
BROKEN = {"falcon.urdf": "Z_propeller", "ur3.urdf": "No name"}


def test_the_package_is_there():
    assert len(FILES) == 72


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_it_keeps_its_mass_and_its_joints_hold(path):
    if path.name in BROKEN:
        with pytest.raises(skerry.Error, match=BROKEN[path.name]):
            skerry.load_robot(path)
        return
    batch = skerry.Batch(twins.load_quietly(path))
    masses = ElementTree.parse(path).findall("link/inertial/mass")
    if batch.robot.root_names:
        expected = sum(float(mass.get("value")) for mass in masses)
        assert batch.parameters["masses"].sum() == approx(expected, rel=0.03)
    batch.step(250)
    low, high = batch.robot.joint_limits.T
    assert not batch.lost.any()
    assert ((batch.joint_positions > low - 0.05) & (batch.joint_positions < high + 0.05)).all()
