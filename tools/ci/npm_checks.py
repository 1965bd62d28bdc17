"""Tests the npm package from its tarball, outside the checkout, in Node and in Chromium."""

import json
import os
import re
import shutil

import builds
import matrix
from npm_package import JS, TOOLS, example_page, project, with_node
from outside import output_of
from project import BAZEL, ROOT

RACE_SCALE = "0.03"
# The package has no Solver.
SAVED_SOLVER = "solver_alone"


def write_native_cases() -> None:
    """The examples, small races and saved worlds, with the hashes that the checkout gives them."""
    folder = project() / "native"
    folder.mkdir()
    saved = matrix.play(builds.checkout(), "resume", "save", folder).stderr
    listed = re.findall(r"^([0-9a-f]{16}) (\w+)$", saved, re.M)
    hashes = {name: value for value, name in listed if name != SAVED_SOLVER}
    for scene in ROOT.glob("examples/*.json"):
        shutil.copy(scene, folder)
    for race in (
        "hull_pile",
        "ragdolls",
        "furniture",
        "fountain",
        "bouncing_gas",
        "rubble_on_gravel",
    ):
        scene_text = output_of(ROOT / "bench/race/run", "--scene", race, "--scale", RACE_SCALE)
        (folder / f"{race}.json").write_text(scene_text)
    output_of(BAZEL, "build", "//tools/cli:skerry", env=dict(os.environ), cwd=ROOT)
    for scene in folder.glob("*.json"):
        summary = output_of(ROOT / "bazel-bin/tools/cli/skerry", "run", scene, "--json")
        hashes[scene.name] = json.loads(summary)["hash"]
    (folder / "hashes").write_text(json.dumps(hashes))


def tests_pass() -> bool:
    write_native_cases()
    example_page()
    shutil.copytree(JS / "tests", project() / "tests")
    (project() / "node_modules/playwright-core").symlink_to(TOOLS / "playwright-core")
    chromium = output_of(ROOT / "tools/viewer/check", "chromium")
    tests = sorted(project().glob("tests/*_test.js"))
    options = ["--test", "--test-concurrency=1", "--test-reporter=spec"]
    print(with_node("node", *options, *tests, cwd=project(), SKERRY_CHROMIUM=chromium), flush=True)
    return True


def manual_is_true() -> bool:
    """Each page's blocks make one program. It must pass the type checker, and run."""
    said = []
    for page in (JS / "README.md", ROOT / "docs/javascript.md"):
        program = project() / f"{page.stem}.ts"
        program.write_text("\n".join(re.findall(r"```[jt]s\n(.*?)```", page.read_text(), re.S)))
        options = ["--strict", "--module", "nodenext", "--target", "es2022", "--types", ""]
        with_node(TOOLS / ".bin/tsc", *options, program, cwd=project())
        said.append(with_node("node", program.with_suffix(".js"), cwd=project()))
    return all(text.startswith("rests at 1.00") for text in said)
