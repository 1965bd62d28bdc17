#!/usr/bin/env -S ${SKERRY_TOOLCHAIN}/bin/python3 -B
"""Uses the shared library from Python. Usage: ctypes_test.py LIBRARY HEADER"""

import ctypes as c
import os
import re
import subprocess
import sys
import unittest
from pathlib import Path

LIBRARY = os.path.abspath(sys.argv[1])
HEADER = re.sub(r"/\*.*?\*/", "", Path(sys.argv[2]).read_text(), flags=re.S)
FUNCTIONS = {
    name: [p.strip().rsplit(None, 1) for p in parameters.split(",") if p != "void"]
    for name, parameters in re.findall(r"\b(skerry_\w+)\(([^)]*)\);", HEADER)
}


def read_types():
    """Every type of the header, laid out by ctypes."""
    types = {
        "char": c.c_char,
        "float": c.c_float,
        "int": c.c_int,
        "size_t": c.c_size_t,
        "int32_t": c.c_int32,
    }
    types |= {"uint32_t": c.c_uint32, "uint64_t": c.c_uint64, "skerry_bool": c.c_uint32}
    types["double"] = c.c_double
    types["skerry_run_tasks"] = c.c_void_p
    for name, body in re.findall(r"struct (\w+) {(.*?)}", HEADER, re.S):
        fields = []
        for kind, names in re.findall(r"(?:const )?(\w+\*?) ([^;]+);", body):
            item = c.c_void_p if "*" in kind else types[kind]
            for field, length in re.findall(r"(\w+)(?:\[(\d+)\])?", names):
                fields.append((field, item * int(length) if length else item))
        types[name] = type(name, (c.Structure,), {"_fields_": fields})
    return types


TYPES = read_types()
skerry = c.CDLL(LIBRARY)
for name, parameters in FUNCTIONS.items():
    getattr(skerry, name).argtypes = [c.c_void_p if "*" in k else TYPES[k] for k, _ in parameters]
skerry.skerry_last_error.restype = c.c_char_p


def call(name, *arguments):
    if status := getattr(skerry, f"skerry_{name}")(*arguments):
        raise ValueError(f"{status} {skerry.skerry_last_error().decode()}")


def made(name, *arguments):
    handle = c.c_void_p()
    call(name, *arguments, c.byref(handle))
    return handle


def sized(struct):
    return c.byref(struct), c.sizeof(struct)


def new(name):
    struct = TYPES[f"skerry_{name}"]()
    if f"skerry_{name}_init" in FUNCTIONS:
        call(f"{name}_init", *sized(struct))
    return struct


def sample_arguments(function):
    """Good enough to reach each check for null: live objects, and one item in each array."""
    owner = "solver" if function.startswith("skerry_solver") else "world"
    engine, shape = made(f"{owner}_create"), made("shape_sphere", 1)
    body, joint, joint_def = new("body_id"), new("joint_id"), new("joint_def")
    if owner == "world":
        body_def = new("body_def")
        body_def.shape = shape
        call("world_add_body", engine, *sized(body_def), c.byref(body))
    else:
        call("solver_add_bodies", engine, *sized(new("solver_body_def")), 1, c.byref(body))
    joint_def.b = body
    call(f"{owner}_add_joint", engine, *sized(joint_def), None, 0, c.byref(joint))
    snapshot, pose = made("snapshot_create"), new("pose")
    call(f"{owner}_snapshot", engine, snapshot)
    pose.rotation.w = 1
    known = {
        f"skerry_{owner}*": engine,
        "skerry_batch*": made("batch_create", engine, 2) if "_batch_" in function else None,
        "skerry_shape*": shape,
        "skerry_snapshot*": snapshot,
        "skerry_executor*": None,
        "skerry_query_filter*": None,
        "skerry_body_id": body,
        "skerry_joint_id": joint,
        "skerry_pose*": c.pointer(pose),
        "skerry_shape* const*": c.pointer(shape),
        "skerry_world* const*": c.pointer(engine),
        "skerry_run_tasks": c.CFUNCTYPE(None)(lambda: None),
        "skerry_vec3": TYPES["skerry_vec3"](1, 1, 1),
        "skerry_grid_region": TYPES["skerry_grid_region"](0, 0, 1, 1),
        "int32_t": 0,
    }
    for kind, name in FUNCTIONS[function]:
        other = c.create_string_buffer(4096) if "*" in kind else 16 if name.endswith("size") else 1
        yield known.get(kind.removeprefix("const "), other)


def may_be_null(function, kind, name):
    optional_tuning = name == "tuning" and function.endswith("add_joint")
    return kind == "skerry_executor*" or name in ("filter", "point", "user_data") or optional_tuning


class CApi(unittest.TestCase):
    def test_exports_are_the_functions_of_the_header(self):
        nm = Path(os.environ["SKERRY_TOOLCHAIN"], "bin/llvm-nm")
        exports = subprocess.check_output([nm, "-DjU", LIBRARY], text=True).split()
        self.assertEqual(sorted(exports), sorted(FUNCTIONS))

    def test_a_thrown_ball_follows_a_parabola(self):
        world, ball, state = made("world_create"), new("body_id"), new("body_state")
        definition = new("body_def")
        definition.shape = made("shape_sphere", 0.5)
        definition.linear_velocity.x = 3
        call("world_add_body", world, *sized(definition), c.byref(ball))
        for _ in range(60):
            call("world_step", world, 1 / 60, None)
        call("world_body", world, ball, *sized(state))
        self.assertAlmostEqual(state.position.x, 3, places=4)
        self.assertAlmostEqual(state.position.y, -9.81 / 2, delta=0.03)

    def test_errors_have_a_code_and_a_message(self):
        with self.assertRaisesRegex(ValueError, "^1 radius: .*-1"):
            made("shape_sphere", -1)

    def test_each_null_pointer_is_refused(self):
        for function, parameters in FUNCTIONS.items():
            if function.endswith("_destroy"):
                getattr(skerry, function)(None)
                continue
            for i, (kind, name) in enumerate(parameters):
                if ("*" in kind or name == "run") and not may_be_null(function, kind, name):
                    arguments = list(sample_arguments(function))
                    arguments[i] = None
                    with self.subTest(function=function, name=name):
                        self.assertEqual(getattr(skerry, function)(*arguments), 1)
                        self.assertEqual(skerry.skerry_last_error().decode(), f"{name}: is null")

    def test_a_definition_comes_back_as_it_was_given(self):
        world, body, given = made("world_create"), new("body_id"), new("body_def")
        given.shape = made("shape_sphere", 0.5)
        given.position.z, given.linear_velocity.x, given.angular_velocity.y = 1, 2, 3
        given.density.is_set, given.density.value = 1, 4
        given.friction, given.restitution, given.gravity_scale = 0.125, 0.25, 5
        given.linear_damping, given.angular_damping = 6, 7
        given.lock, given.layers, given.mask, given.group = 2 | 8, 9, 10, -11
        given.bullet, given.can_sleep, given.user_data = 1, 0, 1 << 63
        given.sleep_when.angular.is_set, given.sleep_when.angular.value = 1, 12
        call("world_add_body", world, *sized(given), c.byref(body))
        read = new("body_def")
        call("world_get_body_def", world, body, *sized(read))
        given.shape = None
        self.assertEqual(bytes(read), bytes(given))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
