"""Tests the benchmark's arithmetic, error measures and reports. No engine runs."""

import math
import sys
import tempfile
import unittest
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import accuracy
import chart
import heat
import table
from failure import RaceError
from races import RACES
from results import Result, Results, Score, load
from scene import CUBE, Scene, turn

BLANK = Result("pyramid", 1.0, 1, 10, "worst drift, m", 0.5, "monday")
SVG = "{http://www.w3.org/2000/svg}"


def body(x, y, z, q=(0, 0, 0, 1), asleep=False):
    return {"p": [x, y, z], "q": q, "asleep": asleep}


def result(runner, mean_ms, error=0.1, **fields):
    return replace(BLANK, runner=runner, score=Score("1.0", 3, mean_ms, 9, error, 20), **fields)


def results_of(*items):
    results = Results("machine")
    for item in items:
        results.add(item)
    return results


class Arithmetic(unittest.TestCase):
    def test_each_step_counts_with_its_best_time_after_settling(self):
        traced = heat.Lap("a", [99, 0.5, 1.5], 1024, 0.25)
        laps = [heat.Lap("a", [99, 1, 8], 4096, None), heat.Lap("a", [99, 5, 3], 2048, None)]
        self.assertEqual(heat.score([traced, *laps], 1), Score("a", 3, 2, 3, 0.25, 2))
        self.assertEqual(heat.score([traced], 1), Score("a", 1, 1, 1.5, 0.25, 1))

    def test_percentile(self):
        self.assertEqual(heat.percentile_99(list(range(1000, 0, -1))), 991)
        self.assertEqual(heat.percentile_99([7]), 7)

    def test_a_result_counts_up_to_the_limit(self):
        counts = [result("a", 1, error).counts for error in (0.5, 0.51, None)]
        self.assertEqual(counts, [True, False, False])


class Accuracy(unittest.TestCase):
    def test_drift_is_the_farthest_move(self):
        first = {"a": body(0, 0, 0), "b": body(1, 1, 1)}
        self.assertEqual(accuracy.worst_drift(first, {"a": body(1, 0, 0), "b": body(4, 5, 1)}), 5)

    def test_a_lost_or_broken_body_is_infinitely_wrong(self):
        scene = Scene(1)
        scene.floor(1)
        first = {scene.body(name, CUBE, (0, 0, 0)): body(0, 0, 0) for name in "ab"}
        self.assertEqual(accuracy.judge(accuracy.worst_drift, scene, first, first), 0)
        for rest in ({}, {"b": body(math.nan, 0, 0)}, {"b": body(None, 0, 0)}):
            last = {"a": first["a"], **rest}
            self.assertEqual(accuracy.judge(accuracy.worst_drift, scene, first, last), math.inf)

    def test_pile_height(self):
        measure = accuracy.pile_height(half_width=2, expected=4)
        self.assertEqual(measure({}, {"a": body(0, 1, 0), "b": body(1, 5, 1)}), 0.25)
        for astray in (body(0, 4, -3), body(3, 4, 0), body(0, -1, 0)):
            self.assertEqual(measure({}, {"a": astray}), math.inf)

    def test_joint_gap_follows_the_bodys_rotation(self):
        scene = Scene(1)
        post, arm = scene.body("post", CUBE, (0, 0, 0)), scene.body("arm", CUBE, (1, 0, 0))
        scene.joint("ball", post, arm, anchor=(0, 0, 0))
        swung = body(0, 1.25, 0, turn((0, 0, 1), math.pi / 2))
        self.assertAlmostEqual(accuracy.joint_gap(scene)({}, {"arm": swung}), 0.25)

    def test_a_body_off_the_ground_is_infinitely_wrong(self):
        measure = accuracy.on_ground(lambda x, z: x, lambda first, last: 7)
        errors = [measure({}, {"a": body(2, y, 0)}) for y in (1.9, 2.1, 4)]
        self.assertEqual(errors, [math.inf, 7, math.inf])

    def test_sleep_faults(self):
        first = dict.fromkeys("abc", body(0, 0, 0))
        last = {"a": body(1, 0, 0), "b": body(0, 0, 0), "c": body(0, 0, 0, asleep=True)}
        faults = [accuracy.sleep_faults(["a", "b"], n, n)(first, last) for n in (0, 2, 3)]
        self.assertEqual(faults, [3, 1, 2])

    def test_scale_multiplies_the_bodies(self):
        for name, race in RACES.items():
            small, large = (len(race(scale).scene.data["bodies"]) for scale in (0.04, 0.16))
            self.assertAlmostEqual(large / small, 4, delta=0.3, msg=name)


class Running(unittest.TestCase):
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
        lacking, crashing, mute = heat.run_heat(RACES["pyramid"](0.001), runners, 2, BLANK)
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
