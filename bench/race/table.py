"""Writes results as Markdown."""

import re
import statistics

from results import Heat, Result, Results, series_title

HEADER = [
    "| Race | Engine | Mean, ms | p99, ms | Time over Skerry's | Errors | Peak, MiB |",
    "| --- | --- | ---: | ---: | ---: | ---: | ---: |",
]
LEADS_HEADER = [
    "| Race | Fastest sound peer | Skerry's lead | Lead over Box3D | p99, ms | Box3D's p99, ms |",
    "| --- | --- | ---: | ---: | ---: | ---: |",
]
NOTES = {
    "\\*": "Over an error limit, so the time and its ratios do not count.",
    "†": "Not raced in turns with this result of Skerry's.",
}


def escape(text: str) -> str:
    return re.sub(r"([\\`*_|<>\[\]&~])", r"\\\1", " ".join(text.split()))


def milliseconds(value: float) -> str:
    return f"{value:.{3 if value < 1 else 2 if value < 10 else 1}f}"


def star(sound: bool) -> str:
    return "" if sound else "\\*"


def ratio(result: Result | None, skerry: Result | None) -> str:
    if not (result and result.score and skerry and skerry.score):
        return ""
    marks = star(result.counts and skerry.counts) + (
        "†" if result.started != skerry.started else ""
    )
    return f"{result.score.mean_ms / skerry.score.mean_ms:.2f}×{marks}"


def p99(result: Result | None) -> str:
    return milliseconds(result.score.p99_ms) if result and result.score else ""


def figures(result: Result | None, skerry: Result | None) -> list[str]:
    if not result or not result.score:
        return [escape(result.excuse) if result else "absent", "", "", "", ""]
    score = result.score
    errors = "; ".join(
        ("a body astray" if (error := score.errors[name]) is None else f"{error:.4g}")
        + star(result.within(name))
        for name in result.limits
    )
    mean = milliseconds(score.mean_ms) + star(result.counts)
    return [mean, p99(result), ratio(result, skerry), errors, f"{score.peak_mib:.0f}"]


def heat_rows(heat: Heat, labels: dict[str, str]) -> list[str]:
    race = next(iter(heat.values()))
    about = [
        f"**`{race.race}`**, {race.bodies:,} bodies",
        *(f"{escape(name)} ≤ {most:g}" for name, most in race.limits.items()),
    ]
    rows = []
    for name, label in labels.items():
        cells = [about.pop(0) if about else "", escape(label)]
        rows.append(f"| {' | '.join(cells + figures(heat.get(name), heat.get('skerry')))} |")
    return rows + [f"| {line} |{'  |' * 6}" for line in about]


def spread(leads: list[float]) -> str:
    races = f"{len(leads)} race{'s' if len(leads) > 1 else ''}"
    mean = statistics.geometric_mean(leads)
    return f"{min(leads):.2f}× to {max(leads):.2f}×, geometric mean {mean:.2f}×, over {races}"


def lead_lines(heats: dict[str, Heat], labels: dict[str, str]) -> list[str]:
    """Skerry against the fastest peer within every limit: race by race, then over all of them."""
    rows, leads, left_out = [], {}, []
    for race, heat in heats.items():
        skerry, box3d = heat.get("skerry"), heat.get("box3d")
        sound = {
            n: r.score.mean_ms for n, r in heat.items() if n != "skerry" and r.score and r.counts
        }
        peer = min(sound, key=lambda name: sound[name], default="")
        if peer and skerry and skerry.score:
            leads[race] = sound[peer] / skerry.score.mean_ms
        if not (peer and skerry and skerry.counts):
            left_out.append(race)
        cells = [f"`{race}`", escape(labels.get(peer, "none")), ratio(heat.get(peer), skerry)]
        rows.append(f"| {' | '.join([*cells, ratio(box3d, skerry), p99(skerry), p99(box3d)])} |")
    if not leads:
        return []
    counted = [lead for race, lead in leads.items() if race not in left_out]
    said = [f"Lead over the fastest sound peer: {spread(counted)}."] if counted else []
    if left_out:
        names = ", ".join(f"`{race}`" for race in left_out)
        said.append(f"Left out, for want of a sound result from Skerry or from a peer: {names}.")
    if len(counted) < len(leads):
        said.append(f"With Skerry's starred results: {spread([*leads.values()])}.")
    return [*LEADS_HEADER, *rows, "", *said, ""]


def provenance(results: Results) -> list[str]:
    lines = [f"- Machine: {escape(results.machine)}"]
    for name, label in results.labels().items():
        own = [result for result in results.all() if result.runner == name]
        versions = sorted({result.score.version for result in own if result.score})
        said = escape("; ".join(versions)) or ("no result" if own else "absent")
        lines.append(f"- {escape(label)}: {said}")
    rounds = sorted({result.score.rounds for result in results.all() if result.score})
    return [
        *lines,
        f"- Timed rounds: {' or '.join(map(str, rounds)) or 'none'}",
    ]


def markdown(results: Results) -> str:
    lines = []
    for key, heats in results.series().items():
        lines += [f"### {series_title(*key)}", "", *HEADER]
        for heat in heats.values():
            lines += heat_rows(heat, results.labels())
        lines += ["", *lead_lines(heats, results.labels())]
    tables = "\n".join(lines)
    notes = [f"{mark} {note}\n" for mark, note in NOTES.items() if mark in tables]
    return "\n".join([tables, *notes, *provenance(results)])
