"""Writes results as Markdown."""

import re

from results import Heat, Result, Results, series_title

HEADER = [
    "| Race | Engine | Mean, ms | p99, ms | Time over Skerry's | Error | Peak, MiB |",
    "| --- | --- | ---: | ---: | ---: | ---: | ---: |",
]
NOTES = {
    "\\*": "Over the error limit, so the time and its ratios do not count.",
    "†": "Not raced in turns with this result of Skerry's.",
}


def escape(text: str) -> str:
    return re.sub(r"([\\`*_|<>\[\]&~])", r"\\\1", " ".join(text.split()))


def milliseconds(value: float) -> str:
    return f"{value:.{3 if value < 1 else 2 if value < 10 else 1}f}"


def figures(result: Result | None, skerry: Result | None) -> list[str]:
    if not result or not result.score:
        return [escape(result.excuse) if result else "absent", "", "", "", ""]
    score, ratio = result.score, ""
    if skerry and skerry.score:
        ratio = f"{score.mean_ms / skerry.score.mean_ms:.2f}×"
        ratio += "" if result.counts and skerry.counts else "\\*"
        ratio += "" if result.started == skerry.started else "†"
    error = "a body astray" if score.error is None else f"{score.error:.4g}"
    mark = "" if result.counts else "\\*"
    mean, p99 = milliseconds(score.mean_ms), milliseconds(score.p99_ms)
    return [mean + mark, p99, ratio, error + mark, f"{score.peak_mib:.0f}"]


def heat_rows(heat: Heat, labels: dict[str, str]) -> list[str]:
    race = next(iter(heat.values()))
    about = [
        f"**`{race.race}`**, {race.bodies:,} bodies",
        f"{escape(race.error_name)} ≤ {race.error_limit:g}",
    ]
    rows = []
    for name, label in labels.items():
        cells = [about.pop(0) if about else "", escape(label)]
        rows.append(f"| {' | '.join(cells + figures(heat.get(name), heat.get('skerry')))} |")
    return rows


def provenance(results: Results) -> list[str]:
    lines = [f"- Machine: {escape(results.machine)}"]
    for name, label in results.labels().items():
        own = [result for result in results.all() if result.runner == name]
        versions = sorted({result.score.version for result in own if result.score})
        said = escape("; ".join(versions)) or ("no result" if own else "absent")
        lines.append(f"- {escape(label)}: {said}")
    rounds = sorted({result.score.rounds for result in results.all() if result.score})
    return [*lines, f"- Rounds: {' or '.join(map(str, rounds)) or 'none'}"]


def markdown(results: Results) -> str:
    lines = []
    for key, heats in results.series().items():
        lines += [f"### {series_title(*key)}", "", *HEADER]
        for heat in heats.values():
            lines += heat_rows(heat, results.labels())
        lines.append("")
    tables = "\n".join(lines)
    notes = [f"{mark} {note}\n" for mark, note in NOTES.items() if mark in tables]
    return "\n".join([tables, *notes, *provenance(results)])
