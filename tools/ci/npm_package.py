"""Builds the npm package, as a .tgz, and its example, as one page."""

import functools
import shutil
import sys
from pathlib import Path

import outside
import package
import wasm
from outside import WORK, output_of
from project import ROOT

JS = ROOT / "js"
TOOLS = ROOT / "tools/viewer/node_modules"


def with_node(*command: str | Path, cwd: Path, **settings: str) -> str:
    env = outside.environment() | settings
    return output_of(ROOT / "tools/viewer/with_node", *command, env=env, cwd=cwd)


def empty_folder(name: str) -> Path:
    shutil.rmtree(WORK / name, ignore_errors=True)
    (WORK / name).mkdir()
    return WORK / name


def copy_licenses(folder: Path) -> None:
    """Of all that is compiled into the module."""
    emscripten = wasm.emscripten_home()
    folder.mkdir()
    for name, notice in {
        "emscripten": emscripten / "LICENSE",
        "llvm": emscripten / "system/lib/libcxx/LICENSE.TXT",
        "musl": emscripten / "system/lib/libc/musl/COPYRIGHT",
    }.items():
        shutil.copy(notice, folder / name)
    (folder / "highway").write_text(
        "Highway is copyright Google LLC and others, and is under the Apache License 2.0.\n"
        "The file `llvm` beside this one begins with the text of that licence.\n"
    )


@functools.cache
def tarball() -> Path:
    module = wasm.build("engine")
    output_of(ROOT / "tools/viewer/check", "packages")
    tree = empty_folder("npm")
    with_node(TOOLS / ".bin/tsc", "--noEmit", "false", "--outDir", tree / "dist", cwd=JS)
    for name in ("engine.js", "engine.wasm"):
        shutil.copy(module / name, tree / "dist")
    for path in (JS / "package.json", JS / "README.md", JS / "src/engine.d.ts", ROOT / "LICENSE"):
        shutil.copy(path, tree / "dist" if path.suffix == ".ts" else tree)
    copy_licenses(tree / "licenses")
    return tree / with_node("npm", "pack", "--silent", cwd=tree)


@functools.cache
def project() -> Path:
    """A user's project, which has installed the package."""
    archive = tarball()
    folder = empty_folder("npm user")
    (folder / "package.json").write_text('{"private": true, "type": "module"}\n')
    with_node("npm", "install", "--offline", "--no-audit", "--no-fund", archive, cwd=folder)
    return folder


@functools.cache
def example_page() -> Path:
    shutil.copytree(JS / "example", project() / "example")
    options = ["--bundle", "--minify", "--format=esm", "--loader:.wasm=binary", "--target=es2022"]
    options += ["--legal-comments=none", "--tsconfig-raw={}"]
    esbuild = TOOLS / ".bin/esbuild"
    script = with_node(esbuild, "example/main.js", *options, cwd=project(), NODE_PATH=str(TOOLS))
    notices = [
        TOOLS / "three/LICENSE",
        ROOT / "LICENSE",
        *sorted(tarball().parent.glob("licenses/*")),
    ]
    credits = "\n".join(notice.read_text() for notice in notices)
    inline = (
        f'<script type="text/plain">\n{credits}</script>\n<script type="module">{script}</script>'
    )
    page = project() / "skerry-example.html"
    page.write_text((JS / "example/index.html").read_text().replace("<!-- script -->", inline))
    return page


if __name__ == "__main__":
    sys.exit(package.deliver("tools/npm_package", __doc__, tarball, example_page))
