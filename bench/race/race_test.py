"""Tests the benchmark's arithmetic, error measures and reports. No engine runs."""

import json
import math
import re
import sys
import tempfile
import unittest
from dataclasses import replace
from pathlib import Path
from unittest import mock
from xml.etree import ElementTree

import accuracy
import chart
import heat
import motion
import penetration
import raised
import table
from collision_races import add_stairs
from failure import RaceError
from frames import Trace, among_older, judge, percentile, read_trace
from races import RACES
from results import Result, Results, Score, load
from scene import CUBE, Scene, Terrain, box, capsule, compound, cylinder, hull, sphere
from solids import make_solid
from vectors import UNTURNED, turn

BLANK = Result("pyramid", 1.0, 1, 10, {"worst drift, m": 0.5}, "monday")
SVG = "{http://www.w3.org/2000/svg}"


def body(x, y, z, q=UNTURNED, v=(0, 0, 0), w=(0, 0, 0), asleep=False):
    return {"p": [x, y, z], "q": q, "v": v, "w": w, "asleep": asleep}


def trace_of(*frames, every=1):
    return Trace([every * i for i in range(len(frames))], lambda step: frames[step // every])


def scene_of(**shapes):
    scene = Scene(1)
    for name, shape in shapes.items():
        scene.body(name, scene.share(name, shape), (0, 0, 0))
    return scene


def result(runner, mean_ms, error=0.1, **fields):
    score = Score("1.0", 3, mean_ms, 9, {"worst drift, m": error}, 20)
    return replace(BLANK, runner=runner, score=score, **fields)


def results_of(*items):
    results = Results("machine")
    for item in items:
        results.add(item)
    return results


class Arithmetic(unittest.TestCase):
    def test_each_figure_is_the_median_of_the_timed_runs_after_settling(self):
        traced = heat.Lap("a", [99, 0.5, 0.5], 1024, {"gap": 0.25, "drift": math.inf})
        runs = [([99, 1, 9], 4096), ([99, 5, 1], 2048), ([99, 70, 30], 3072)]
        timed = [heat.Lap("a", times, peak, {}) for times, peak in runs]
        errors = {"gap": 0.25, "drift": None}
        self.assertEqual(heat.score(traced, timed, 1), Score("a", 3, 5, 9, errors, 3))
        self.assertRaisesRegex(ValueError, "rounds", heat.score, traced, timed[:2], 1)

    def test_percentile(self):
        self.assertEqual(percentile(list(range(1000, 0, -1))), 991)
        self.assertEqual(percentile([7]), 7)

    def test_a_result_counts_up_to_the_limit(self):
        counts = [result("a", 1, error).counts for error in (0.5, 0.51, None)]
        self.assertEqual(counts, [True, False, False])

    def test_a_result_must_meet_every_limit(self):
        score = Score("1.0", 3, 1, 9, {"a": 1, "b": 3}, 20)
        over = replace(BLANK, runner="skerry", limits={"a": 2, "b": 2}, score=score)
        self.assertFalse(over.counts)
        self.assertIn(r"| 1; 3\* |", table.markdown(results_of(over)))


class Accuracy(unittest.TestCase):
    def test_drift_is_the_farthest_move(self):
        first = {"a": body(0, 0, 0), "b": body(1, 1, 1)}
        self.assertEqual(
            accuracy.worst_drift(trace_of(first, {"a": body(1, 0, 0), "b": body(4, 5, 1)})), 5
        )

    def test_a_lost_or_broken_body_is_infinitely_wrong(self):
        scene, first = scene_of(a=CUBE, b=CUBE), dict.fromkeys("ab", body(0, 0, 0))
        scene.floor(1)

        def drift(last, step=1):
            frames = [{"step": 0, "bodies": first}, {"step": step, "bodies": last}]
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, "trace.jsonl")
                path.write_text("\n".join(map(json.dumps, frames)))
                return judge(accuracy.worst_drift, read_trace(path, scene, 1))

        self.assertEqual(drift(first), 0)
        for rest in ({}, {"b": body(math.nan, 0, 0)}, {"b": body(0, 0, 0, v=(None, 0, 0))}):
            self.assertEqual(drift({"a": first["a"], **rest}), math.inf)
        self.assertRaisesRegex(ValueError, "step 2", drift, first, step=2)

    def test_bodies_come_and_go_after_their_steps_frame(self):
        scene = Scene(4)
        scene.act(1, "add_body", body={"name": "a"})
        scene.act(3, "remove_body", body="a")
        self.assertEqual([len(scene.moving(step)) for step in range(5)], [0, 0, 1, 1, 0])
        trace = trace_of({}, {}, {"a": 0}, {"a": 0}, {})
        counts = among_older(scene, 1, lambda older: [len(older.at(s)) for s in older.steps])(trace)
        self.assertEqual(counts, [0, 0, 0, 1, 0])

    def test_pile_height(self):
        measure = accuracy.pile_height(half_width=2, expected=4)
        self.assertEqual(measure(trace_of({"a": body(0, 1, 0), "b": body(1, 5, 1)})), 0.25)
        for astray in (body(0, 4, -3), body(3, 4, 0), body(0, -1, 0)):
            self.assertEqual(measure(trace_of({"a": astray})), math.inf)

    def test_joint_gap_follows_the_bodys_rotation(self):
        scene = Scene(1)
        post, arm = scene.body("post", CUBE, (0, 0, 0)), scene.body("arm", CUBE, (1, 0, 0))
        scene.joint("ball", post, arm, anchor=(0, 0, 0))
        swung = body(0, 1.25, 0, turn((0, 0, 1), math.pi / 2))
        self.assertAlmostEqual(accuracy.joint_gap(scene)(trace_of({"arm": swung})), 0.25)

    def test_a_body_off_the_ground_is_infinitely_wrong(self):
        measure = accuracy.on_ground(lambda x, z: x, lambda trace: 7)
        errors = [measure(trace_of({"a": body(2, y, 0)})) for y in (1.9, 2.1, 4)]
        self.assertEqual(errors, [math.inf, 7, math.inf])

    def test_sleep_faults(self):
        first = dict.fromkeys("abc", body(0, 0, 0))
        last = {"a": body(1, 0, 0), "b": body(0, 0, 0), "c": body(0, 0, 0, asleep=True)}
        faults = [accuracy.sleep_faults(["a", "b"], n, n)(trace_of(first, last)) for n in (0, 2, 3)]
        self.assertEqual(faults, [3, 1, 2])

    def test_scale_multiplies_the_bodies(self):
        for name, race in RACES.items():
            scenes = (race(scale).scene for scale in (0.04, 0.16))
            small, large = (len(scene.ever_moving()) for scene in scenes)
            self.assertAlmostEqual(large / small, 4, delta=0.3, msg=name)


class Solids(unittest.TestCase):
    def assert_moments(self, shape, volume, centre, diagonal):
        solid = make_solid(shape)
        found = [solid.volume, *solid.centre, *(solid.inertia[i][i] for i in range(3))]
        for value, expected in zip(found, [volume, *centre, *diagonal], strict=True):
            self.assertAlmostEqual(value, expected)

    def test_moments_match_the_textbook(self):
        self.assert_moments(box(1, 2, 3), 48, (0, 0, 0), (13 / 3, 10 / 3, 5 / 3))
        self.assert_moments(sphere(1), 4 / 3 * math.pi, (0, 0, 0), [0.4] * 3)
        self.assert_moments(cylinder(1, 3), 6 * math.pi, (0, 0, 0), (3.25, 0.5, 3.25))
        self.assert_moments(capsule(1, 1), 10 / 3 * math.pi, (0, 0, 0), (1.21, 0.46, 1.21))
        corner = hull([(1, 0, 0), (2, 0, 0), (1, 1, 0), (1, 0, 1)])
        self.assert_moments(corner, 1 / 6, (1.25, 0.25, 0.25), [0.075] * 3)

    def test_two_cubes_weigh_as_the_box_that_they_make(self):
        pair = compound((CUBE, (0, 0, 0)), (CUBE, (1, 0, 0)))
        self.assert_moments(pair, 2, (0.5, 0, 0), (1 / 6, 5 / 12, 5 / 12))


class Penetration(unittest.TestCase):
    def in_terrain(self, shape, pose, height):
        measure = penetration.in_terrain(scene_of(a=shape), Terrain(8, 8, 1, height), [0])
        return measure(trace_of({"a": pose}))

    def test_a_ball_in_a_slope_is_measured_along_the_normal(self):
        depths = [
            self.in_terrain(sphere(1), body(0, y, 0.3), lambda x, z: 0.75 * x) for y in (2, 1, -1)
        ]
        self.assertEqual([round(depth, 9) for depth in depths], [0, 0.2, 1.8])

    def test_a_spike_between_a_bodys_corners_is_found(self):
        for shape in (CUBE, cylinder(0.5, 0.5), sphere(0.5)):
            depth = self.in_terrain(shape, body(0, 0.9, 0), lambda x, z: 0.5 * (x == z == 0))
            self.assertAlmostEqual(depth, 0.1)

    def test_a_tilted_cylinder_digs_in_with_its_rim(self):
        tilted = body(0, 0.6, 0, turn((0, 0, 1), math.pi / 4))
        depth = self.in_terrain(cylinder(0.5, 0.5), tilted, lambda x, z: 0)
        self.assertAlmostEqual(depth, math.sqrt(0.5) - 0.6)

    def test_bodies_in_each_other(self):
        on_edge = body(0, 0, 0, turn((0, 0, 1), math.pi / 4))
        crossing = body(0, math.sqrt(2) - 0.1, 0, turn((1, 0, 0), math.pi / 4))
        for a, b, first, second, expected in (
            (CUBE, CUBE, on_edge, crossing, 0.1),
            (CUBE, CUBE, body(0, 0, 0), body(0.9, 1.1, 0), 0),
            (sphere(0.6), CUBE, body(0.8, 0.9, 0), body(0, 0, 0), 0.1),
            (CUBE, sphere(0.1), body(0, 0, 0), body(0.3, 0, 0), 0.3),
            (sphere(1), sphere(2), body(0, 0, 0), body(1.5, 2, 0), 0.5),
            (
                compound((CUBE, (0, 0, 0)), (CUBE, (0.5, 0, 0))),
                CUBE,
                body(0, 0, 0),
                body(1.4, 0, 0),
                0.1,
            ),
        ):
            measure = penetration.in_anything(scene_of(a=a, b=b), [], [0])
            self.assertAlmostEqual(measure(trace_of({"a": first, "b": second})), expected)

    def test_the_stairs_blocks_lie_just_under_their_mesh(self):
        scene = Scene(1)
        stairs = add_stairs(scene, 3, 0.2, 0.3, 2)
        for x, y, _ in scene.data["bodies"][0]["shape"]["vertices"]:
            ball = penetration.Block((x, y, 0), (0, 0, 0), radius=0.01)
            self.assertAlmostEqual(max(penetration.overlap(ball, step) for step in stairs), 0.01)


class Motion(unittest.TestCase):
    def test_jitter_is_only_the_motion_that_turns_back(self):
        measure = motion.jitter(scene_of(a=CUBE))

        def jitter(pose):
            return measure(trace_of(*({"a": pose(step)} for step in range(40))))

        self.assertAlmostEqual(jitter(lambda step: body(step**2, 0, 0)), 0)
        self.assertAlmostEqual(jitter(lambda step: body(0, step % 2 / 1000, 0)), 0.06)
        self.assertGreater(
            jitter(lambda step: body(0, 0, 0, turn((0, 1, 0), step % 2 / 1000))), 0.03
        )

    def test_energy_that_is_gained_counts_even_if_it_is_lost_again(self):
        falling, spinning = (
            body(0, 0, 0, v=(0, -math.sqrt(2 * 9.81), 0)),
            body(0, 0, 0, w=(0, 3, 4)),
        )
        frames = (
            {"a": pose} for pose in (body(0, 1, 0), falling, body(0, 0, 0), spinning, body(0, 0, 0))
        )
        gain = motion.energy_gain(scene_of(a=sphere(1)))(trace_of(*frames, every=10))
        self.assertAlmostEqual(gain, 0.4 * 25 / 2)

    def test_a_rebound_keeps_the_square_of_its_restitution(self):
        measure = motion.rebound_error(["a"], reach=5, restitution=0.9)
        coming = {"a": body(4, 0, 0, v=(10, 0, 0))}
        for speed, expected in ((-9, 0), (-4.5, 0.75), (0, 1), (9, 2)):
            going = {"a": body(4, 0, 0, v=(speed, 0, 0))}
            self.assertAlmostEqual(measure(trace_of(coming, going, every=10)), expected)

    def test_pace(self):
        last = {"a": body(0, 0, 0, v=(2, 0, 0)), "b": body(0, 0, 0, v=(0, 0, 1))}
        self.assertEqual(motion.pace_error(["a", "b"], 2)(trace_of(last)), 0.375)


# Stands in for an engine: nothing moves, and its name tells which setting it was given.
STILL_RUNNER = """
import json, os, sys
scene = json.load(open(sys.argv[2]))
state = {"q": [0, 0, 0, 1], "v": [0, 0, 0], "w": [0, 0, 0]}
bodies = {b["name"]: {"p": b["position"], **state} for b in scene["bodies"][1:]}
if "--trace" in sys.argv:
    with open(sys.argv[sys.argv.index("--trace") + 1], "w") as trace:
        for step in (0, scene["steps"]):
            print(json.dumps({"step": step, "bodies": bodies}), file=trace)
times = [9 if "--trace" in sys.argv else 2] * scene["steps"]
print(json.dumps({"engine": os.environ.get("JOLT_STEPS", "default"), "step_ms": times}))
"""


class Running(unittest.TestCase):
    def test_a_result_needs_three_timed_rounds_and_has_only_its_races_settings(self):
        runners, race = {"still": [sys.executable, "-c", STILL_RUNNER]}, RACES["pyramid"](0.001)
        for name, version in (("many_pyramids", "default"), ("joint_net", "3")):
            with mock.patch.dict("os.environ", JOLT_STEPS="9"):
                (only,) = heat.run_heat(race, runners, 3, replace(BLANK, race=name))
            self.assertEqual((only.score.rounds, only.score.mean_ms), (3, 2))
            self.assertEqual((only.score.version, only.counts), (version, True))

    def test_the_manual_lists_every_raised_setting(self):
        manual = Path(__file__).with_name("README.md").read_text()
        rows = (re.findall(r"`(.*?)`", line) for line in manual.splitlines() if line[:3] == "| `")
        listed = {race: rest for race, *rest in rows if any("=" in word for word in rest)}
        self.assertEqual(listed, {race: text.split() for race, text in raised.SETTINGS.items()})

    def test_peak_memory_is_the_runners_own(self):
        ballast = b"x" * (96 << 20)
        with tempfile.TemporaryDirectory() as folder:
            _, peak_kib = heat.execute([sys.executable, "-c", "b'x' * (32 << 20)"], Path(folder))
        self.assertTrue(32 << 20 < peak_kib * 1024 < len(ballast), peak_kib)

    def test_a_runner_that_hangs_is_stopped(self):
        with (
            tempfile.TemporaryDirectory() as folder,
            self.assertRaisesRegex(RaceError, "after 1 s"),
        ):
            heat.execute(["sleep", "600"], Path(folder), seconds=1)

    def test_a_runner_without_a_score_is_excused_once(self):
        scripts = {
            "lacking": "echo 'unsupported: hulls' >&2; exit 3",
            "crashing": "kill -KILL $$",
            "mute": "true",
        }
        runners = {name: ["sh", "-c", script] for name, script in scripts.items()}
        lacking, crashing, mute = heat.run_heat(RACES["pyramid"](0.001), runners, 3, BLANK)
        self.assertEqual(lacking.excuse, "unsupported: hulls")
        self.assertRegex(crashing.excuse, "^failed.*signal 9")
        self.assertRegex(mute.excuse, "^failed: unreadable")


class Reports(unittest.TestCase):
    def test_saved_results_merge_and_the_later_wins(self):
        later = result("skerry", 1, None, started="tuesday")
        others = [result("box3d", 3), replace(BLANK, runner="rapier", threads=2, excuse="no")]
        results = results_of(later)
        with tempfile.TemporaryDirectory() as folder:
            results_of(result("skerry", 2), *others).save(Path(folder, "results.json"))
            results.merge(load(Path(folder, "results.json")))
        self.assertEqual(results.all(), [later, *others])
        self.assertRaisesRegex(RaceError, "two machines", results.merge, Results("another"))

    def test_saved_results_with_impossible_numbers_are_refused(self):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "results.json")
            results_of(result("skerry", 2)).save(path)
            sound = path.read_text()
            for bad in ("0", "-1", '"2"', "NaN", "true"):
                path.write_text(sound.replace('"mean_ms": 2', f'"mean_ms": {bad}'))
                self.assertRaisesRegex(RaceError, "mean_ms", load, path)

    def test_a_report_can_be_narrowed(self):
        items = [result("a", 1), result("a", 1, threads=2), result("a", 1, race="mixer")]
        results = results_of(*items)
        self.assertEqual(results.chosen(None, None).all(), items)
        self.assertEqual(results.chosen(["pyramid"], [2]).all(), [items[1]])

    def test_no_ratio_counts_if_skerry_is_over_the_limit(self):
        text = table.markdown(results_of(result("skerry", 2, 0.75), result("box3d", 5)))
        self.assertIn(r"| Box3D | 5.00 | 9.00 | 2.50×\* |", text)

    def test_the_lead_is_over_the_fastest_peer_that_is_sound(self):
        pyramid = [result("skerry", 2), result("box3d", 4), result("jolt", 1, 0.75)]
        mixer = [
            result(*entry, race="mixer") for entry in (("skerry", 1), ("box3d", 9), ("bepu", 8))
        ]
        traffic = [result("skerry", 2, 0.75, race="traffic"), result("box3d", 1, race="traffic")]
        text = table.markdown(results_of(*pyramid, *mixer, *traffic))
        self.assertIn("| `mixer` | BepuPhysics2 | 8.00× | 9.00× | 9.00 | 9.00 |", text)
        self.assertIn("peer: 2.00× to 8.00×, geometric mean 4.00×, over 2 races.", text)
        self.assertIn("from a peer: `traffic`.", text)
        self.assertIn("results: 0.50× to 8.00×, geometric mean 2.00×, over 3 races.", text)

    def test_chart_does_not_call_a_failed_peer_absent(self):
        failed = replace(BLANK, runner="bepu", excuse="failed")
        drawn = chart.svg(results_of(result("skerry", 2), result("box3d", 6), failed))
        self.assertIn("No result. Absent: Jolt", drawn)

    def test_table_marks_what_does_not_compare(self):
        peers = [result("box3d", 5), result("jolt", 1, 0.75), result("a|b", 4, started="tuesday")]
        text = table.markdown(results_of(result("skerry", 2), *peers))
        self.assertIn("| Box3D | 5.00 | 9.00 | 2.50× | 0.1 | 20 |", text)
        self.assertIn(r"| Jolt (packaged build) | 1.00\* | 9.00 | 0.50×\* | 0.75\* | 20 |", text)
        self.assertIn(r"| a\|b | 4.00 | 9.00 | 2.00×† |", text)
        self.assertIn("| BepuPhysics2 | absent |", text)

    def test_chart_is_to_scale_and_keeps_names_as_text(self):
        results = results_of(result("skerry", 2), result("box3d", 6), result("<b>&\0", 3, 0.75))
        root = ElementTree.fromstring(chart.svg(results))
        bars = root.findall(f"{SVG}g/{SVG}rect")
        heights = [float(bar.get("height")) for bar in bars]
        self.assertEqual([height / heights[1] for height in heights], [3, 1, 2])
        self.assertEqual(["stroke" in bar.attrib for bar in bars], [False, False, True])
        texts = [element.text for element in root.iter(f"{SVG}text")]
        self.assertLessEqual({"<b>&\ufffd", "3.0", "2.0*"}, set(texts))
        self.assertIn("Absent: BepuPhysics2, Jolt", " ".join(texts))

    def test_chart_needs_its_baseline(self):
        self.assertRaisesRegex(RaceError, "Box3D", chart.svg, results_of(result("skerry", 2)))


if __name__ == "__main__":
    unittest.main()
