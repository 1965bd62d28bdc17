"""Compiler flags for Skerry's own code.

The linter reads this file too, as Python, so it holds nothing but lists of strings.
"""

CXX_FLAGS = ["-std=c++20"]

# Fused multiply-adds round differently, which would make results depend on the CPU.
FLOAT_FLAGS = [
    "-ffp-contract=off",
    "-fno-math-errno",
]

WARNING_FLAGS = [
    "-Wall",
    "-Wextra",
    "-Wshadow",
    "-Wformat=2",
    "-Wimplicit-fallthrough",
    "-Wvla",
    # Definition structs are meant to be initialised by naming only some of their fields.
    "-Wno-missing-field-initializers",
]

CXX_WARNING_FLAGS = [
    "-Wnon-virtual-dtor",
    "-Woverloaded-virtual",
]

# Type information stays on: without it, a program that has it could not derive from the engine's
# interfaces.
ENGINE_FLAGS = ["-fno-exceptions"]
