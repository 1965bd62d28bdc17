"""Draws results as an SVG bar chart: each engine's speed as a multiple of Box3D's."""

from itertools import cycle, islice
from xml.sax.saxutils import escape

from failure import RaceError
from results import Heat, Results, series_title

BASELINE = "box3d"
WIDTH, MARGIN = 860, 12
BAR_HEIGHT = 120  # Of the tallest bar.
RACES_IN_ROW = 5
PANEL_HEIGHT = BAR_HEIGHT + 66
FONT = "system-ui, 'Segoe UI', Helvetica, Arial, sans-serif"
# An image cannot see its page's background, so every colour is a mid-tone that suits both kinds.
INK = "#747d88"
SKERRY_COLOUR = "#0d9488"
PEER_COLOURS = ["#8b949e", "#8f7fd6", "#c98f3c", "#cf7480", "#5b93d3", "#8aa04a"]


def text(x: float, y: float, content: str, size: float, style: str = "") -> str:
    shown = "".join(c if c.isprintable() else "\ufffd" for c in content)  # XML has no controls.
    return f'<text x="{x:.1f}" y="{y:.1f}" font-size="{size}" {style}>{escape(shown)}</text>'


def box(x: float, y: float, width: float, height: float, colour: str, solid: bool = True) -> str:
    hollow = "" if solid else f' fill-opacity="0.15" stroke="{colour}"'
    place = f'x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}"'
    return f'<rect {place} rx="2" fill="{colour}"{hollow}/>'


def rule(y: float, style: str) -> str:
    return f'<path d="M{MARGIN} {y:.1f}H{WIDTH - MARGIN}" stroke="{INK}" {style}/>'


def speeds(heat: Heat) -> dict[str, float]:
    baseline = heat[BASELINE].score if BASELINE in heat else None
    if not baseline:
        race = next(iter(heat.values()))
        where = f"{race.race} ({series_title(race.scale, race.threads)})"
        raise RaceError(f"the chart needs Box3D's result for {where}: pass --peer box3d=PATH")
    return {name: baseline.mean_ms / r.score.mean_ms for name, r in heat.items() if r.score}


def bars(
    heat: Heat, colours: dict[str, str], x: float, pitch: float, floor: float, unit: float
) -> list[str]:
    """One race's bars, side by side around `x`. `unit` is the height of Box3D's."""
    parts, speed = [], speeds(heat)
    for index, (name, colour) in enumerate(colours.items()):
        middle = x + (index - (len(colours) - 1) / 2) * pitch
        if name not in speed:
            parts.append(text(middle, floor - 4, "–", 10))
            continue
        height, counts = speed[name] * unit, heat[name].counts
        parts.append(
            box(middle - pitch / 2 + 1.5, floor - height, pitch - 3, height, colour, counts)
        )
        size, style = (12, f'font-weight="700" fill="{colour}"') if name == "skerry" else (10, "")
        label = f"{speed[name]:.1f}" if speed[name] >= 0.05 else f"{speed[name]:.2f}"[1:]
        parts.append(text(middle, floor - height - 4, label + ("" if counts else "*"), size, style))
    return parts


def panel(
    title: str, heats: dict[str, Heat], colours: dict[str, str], top: float, unit: float
) -> list[str]:
    floor, slot = top + BAR_HEIGHT + 36, (WIDTH - 2 * MARGIN) / len(heats)
    pitch = min(34, slot / (len(colours) + 0.8))
    parts = [text(MARGIN, top + 12, title, 12, 'font-weight="600"'), '<g text-anchor="middle">']
    parts.append(rule(floor - unit, 'stroke-opacity="0.3" stroke-dasharray="2 4"'))
    for index, (race, heat) in enumerate(heats.items()):
        x = MARGIN + (index + 0.5) * slot
        parts += [*bars(heat, colours, x, pitch, floor, unit), text(x, floor + 17, race, 12)]
    return [*parts, rule(floor + 0.5, 'stroke-opacity="0.5"'), "</g>"]


def legend(labels: dict[str, str], colours: dict[str, str], y: float) -> tuple[list[str], float]:
    """Returns the legend, and the baseline of its last line."""
    parts, x = [], float(MARGIN)
    for name, colour in colours.items():
        width = 38 + 6.3 * len(labels[name])  # An estimate: the reader's font is not known.
        if x + width > WIDTH:
            x, y = MARGIN, y + 18
        parts += [box(x, y - 10, 11, 11, colour), text(x + 16, y, labels[name], 12)]
        x += width
    return parts, y


def footnote(results: Results, absent: list[str]) -> str:
    scored = [result for result in results.all() if result.score]
    notes = [] if all(r.counts for r in scored) else ["* Over an error limit: does not count."]
    if len(scored) < len(results.heats) * (len(results.labels()) - len(absent)):
        notes.append("– No result.")
    if any(len({r.started for r in heat.values()}) > 1 for heat in results.heats.values()):
        notes.append("Some bars come from separate runs.")
    if absent:
        notes.append(f"Absent: {', '.join(absent)}.")
    return " ".join(notes)


def svg(results: Results) -> str:
    if not results.heats:
        raise RaceError("there are no results to draw")
    labels = results.labels()
    present = {result.runner for result in results.all()}
    palette = zip(labels, [SKERRY_COLOUR, *islice(cycle(PEER_COLOURS), len(labels))], strict=False)
    colours = {name: colour for name, colour in palette if name in present}
    unit = BAR_HEIGHT / max(max(speeds(heat).values()) for heat in results.heats.values())

    title = "Steps per second, as a multiple of Box3D's (higher is faster)"
    parts, y = legend(labels, colours, 46)
    y += 14
    for key, heats in results.series().items():
        for start in range(0, len(heats), RACES_IN_ROW):
            row = dict(islice(heats.items(), start, start + RACES_IN_ROW))
            parts += panel("" if start else series_title(*key), row, colours, y, unit)
            y += PANEL_HEIGHT
    absent = [label for name, label in labels.items() if name not in present]
    own = {r.score.version for r in results.all() if r.score and r.runner == "skerry"}
    setting = "; ".join([results.machine, *sorted(own)])
    for line in filter(None, [footnote(results, absent), setting]):
        parts.append(text(MARGIN, y + 10, line, 11))
        y += 16
    size = f'width="{WIDTH}" height="{y + 4:.0f}" viewBox="0 0 {WIDTH} {y + 4:.0f}"'
    style = f'font-family="{FONT}" fill="{INK}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" role="img" {size} {style}>'
    heading = text(MARGIN, 22, title, 15, 'font-weight="600"')
    return "\n".join([head, f"<title>{escape(title)}</title>", heading, *parts, "</svg>\n"])
