name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  full:
    runs-on: ubuntu-24.04
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run --full
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: fuzz-findings
          path: .fuzz/findings
          include-hidden-files: true
          if-no-files-found: ignore

  # The libraries, the command and their tests, which include the recorded hashes. CMake fetches
  # Highway and GoogleTest.
  windows:
    runs-on: windows-2025
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        include:
          - compiler: clang-cl
            options: -T ClangCL
            triplet: x64-windows-static-md
          - compiler: MinGW
            options: -G Ninja -DCMAKE_C_COMPILER=gcc -DCMAKE_CXX_COMPILER=g++
            triplet: x64-mingw-static
    name: windows (${{ matrix.compiler }})
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: vcpkg install --triplet ${{ matrix.triplet }} cli11 meshoptimizer rapidjson
      - run: >-
          cmake -B build ${{ matrix.options }} -DSKERRY_TESTS=ON -DSKERRY_CLI=ON
          -DCMAKE_PREFIX_PATH="$VCPKG_INSTALLATION_ROOT/installed/${{ matrix.triplet }}"
      - run: cmake --build build --config Release --parallel 4
      - run: ctest --test-dir build --build-config Release --output-on-failure --no-tests=error

  macos:
    runs-on: macos-15
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-name: skerry
          create-args: --channel conda-forge assimp cli11 meshoptimizer rapidjson
      - run: >-
          cmake -B build -DSKERRY_TESTS=ON -DSKERRY_CLI=ON
          -DCMAKE_PREFIX_PATH="$MAMBA_ROOT_PREFIX/envs/skerry"
      - run: cmake --build build --parallel 3
      - run: ctest --test-dir build --output-on-failure --no-tests=error
