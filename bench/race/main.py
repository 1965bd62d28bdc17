"""Races Skerry against other engines on the same scenes, and prints the results as Markdown."""

import argparse
import json
import re
import sys
from datetime import UTC, datetime
from pathlib import Path

import chart
import runners
import table
from failure import RaceError
from heat import run_heat
from races import RACES
from results import FEWEST_ROUNDS, Result, Results, load, series_title, this_machine

SMALLEST_SCALE, LARGEST_SCALE = 0.001, 100


def count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)


def rounds(text: str) -> int:
    if count(text) < FEWEST_ROUNDS:
        raise argparse.ArgumentTypeError(f"a median needs {FEWEST_ROUNDS} rounds or more")
    return int(text)


def scale(text: str) -> float:
    if not SMALLEST_SCALE <= float(text) <= LARGEST_SCALE:
        raise argparse.ArgumentTypeError(f"{text} is not from {SMALLEST_SCALE} to {LARGEST_SCALE}")
    return float(text)


def peer(text: str) -> tuple[str, Path]:
    match = re.fullmatch(r"([\w.+-]+)=(.+)", text)
    if not match:
        raise argparse.ArgumentTypeError(f"{text!r} is not NAME=PATH")
    return match[1], Path(match[2]).expanduser()


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench/race/run", description=__doc__)
    add = parser.add_argument_group("who races").add_argument
    add("--skerry", type=Path, metavar="PATH", help="Skerry's command line (default: build it)")
    add("--wasm", action="store_true", help="race Skerry's npm package, against Rapier's alone")
    add(
        "--peer",
        type=peer,
        action="append",
        default=[],
        metavar="NAME=PATH",
        help="another runner, such as box3d or bepu",
    )
    add(
        "--without",
        nargs="+",
        action="extend",
        default=[],
        choices=runners.PACKAGED,
        help="packaged peers to leave out",
    )
    add = parser.add_argument_group("on what").add_argument
    add("--only", nargs="+", action="extend", choices=RACES, metavar="RACE", help=", ".join(RACES))
    add("--threads", nargs="+", type=count, metavar="N", help="default: 1")
    add(
        "--rounds",
        type=rounds,
        default=FEWEST_ROUNDS,
        metavar="N",
        help="timed runs; default and least: %(default)s",
    )
    add("--scale", type=scale, default=1.0, metavar="X", help="multiplies the number of bodies")
    add = parser.add_argument_group("output").add_argument
    add("--save", type=Path, metavar="FILE", help="a JSON file to add each result to")
    add("--chart", type=Path, metavar="FILE", help="draw an SVG chart; it needs box3d")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--report", nargs="+", type=Path, metavar="FILE", help="merge saved results; race nothing")
    add("--scene", choices=RACES, metavar="RACE", help="print a scene file; race nothing")
    return parser.parse_args()


def gather_runners(options: argparse.Namespace) -> dict[str, runners.Command]:
    """Checks the paths first, since the set-up takes long."""
    if options.wasm:
        if options.skerry or options.peer or options.without:
            raise RaceError(
                "--wasm chooses who races, so it takes no --skerry, --peer or --without"
            )
        return {"skerry": runners.build_skerry_wasm(), "rapier": runners.install_rapier()}
    peers: dict[str, runners.Command] = {}
    for name, path in options.peer:
        if name in peers or name == "skerry":
            raise RaceError(f"--peer {name}: that name is taken")
        if name in runners.PACKAGED:
            raise RaceError(f"--peer {name}: that names the packaged build; try {name}-native")
        peers[name] = runners.given(path)
    skerry = runners.given(options.skerry) if options.skerry else runners.build_skerry()
    for name, install in runners.PACKAGED.items():
        if name not in options.without:
            peers[name] = install()
    return {"skerry": skerry, **peers}


def show_progress(result: Result) -> None:
    said = result.excuse
    if result.score:
        said = f"{result.score.mean_ms:.3f} ms after round {result.score.rounds}"
        said += "" if result.counts else ", over an error limit"
    where = f"{result.race}, {series_title(result.scale, result.threads)}"
    print(f"{where}: {result.runner}: {said}", file=sys.stderr)


def race_all(options: argparse.Namespace, results: Results) -> bool:
    """Adds to the results. Returns whether no runner failed, and Skerry kept within the limits."""
    commands, sound = gather_runners(options), True
    for name in dict.fromkeys(options.only or RACES):
        race = RACES[name](options.scale)
        bodies = len(race.scene.moving(race.scene.data["steps"]))
        limits = {limit.name: limit.most for limit in race.limits}
        for threads in dict.fromkeys(options.threads or [1]):
            now = datetime.now(UTC).isoformat(timespec="milliseconds")
            blank = Result(name, options.scale, threads, bodies, limits, now)
            print(f"{name}, {series_title(options.scale, threads)}: racing", file=sys.stderr)
            for result in run_heat(race, commands, options.rounds, blank):
                show_progress(result)
                results.add(result)
                sound &= not result.excuse.startswith("failed")
                sound &= result.counts or result.runner != "skerry" or options.scale != 1
                if options.save:
                    results.save(options.save)
    return sound


def earlier_results(options: argparse.Namespace) -> Results:
    files = [load(path) for path in options.report or []]
    results = Results(files[0].machine if files else this_machine())
    if options.save and options.save.exists():
        files.insert(0, load(options.save))
    for file in files:
        results.merge(file)
    return results


def run(options: argparse.Namespace) -> int:
    if options.scene:
        print(json.dumps(RACES[options.scene](options.scale).scene.data))
        return 0
    for path in filter(None, [options.save, options.chart]):
        if path.is_dir() or not path.parent.is_dir():
            raise RaceError(f"{path}: not a file in an existing folder")
    results = earlier_results(options)
    if options.chart and not options.report and chart.BASELINE not in dict(options.peer):
        raise RaceError("--chart needs --peer box3d=PATH, or --report")
    sound = True if options.report else race_all(options, results)
    if options.save:
        results.save(options.save)
    if options.report:
        results = results.chosen(options.only, options.threads)
    print(table.markdown(results))
    if options.chart:
        options.chart.write_text(chart.svg(results), encoding="utf-8")
    return 0 if sound else 1


def main() -> int:
    try:
        return run(parse_options())
    except (RaceError, OSError) as error:
        print(f"bench/race/run: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
