"""Compiler flags for Skerry's own code.

CMake and the linter read this file too, so it holds nothing but lists of strings.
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

# For a build inside another project, whose own flags come first and must change no result.
GUEST_FLAGS = [
    # Undoes -Ofast. It also inlines the likes of std::isfinite, of which the linker could otherwise
    # keep the copy that the host compiled with its flags.
    "-O3",
    "-fno-lto",
    "-fno-fast-math",
    "-fno-unsafe-math-optimizations",
    "-fno-associative-math",
    "-fno-reciprocal-math",
    "-fno-finite-math-only",
    "-fsigned-zeros",
    # Changes no value. Some of the above turn it off.
    "-fno-trapping-math",
    # The host's warnings are not ours to meet.
    "-w",
]

GCC_FLAGS = [
    "-fno-single-precision-constant",
    # GCC 12.2's vectorisers fuse a * b - c beside a * b + c, despite -ffp-contract=off.
    "-fno-tree-loop-vectorize",
    "-fno-tree-slp-vectorize",
    "-fno-semantic-interposition",
]

GCC_X86_FLAGS = ["-mfpmath=sse"]
