"""Charts as HTML figures with inline SVG, styled by `page`."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

import numpy as np

from sumtone.evaluation.page import escape

Point = tuple[float, float]

# Okabe and Ito's colours, which colour-blind readers can tell apart, and three more for long lists.
_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#8a8f98", "#7b61c9", "#8c6d31")
_WIDTH = 350
_MOST_POINTS = 100
_LABEL_CHARACTERS = 18


def colour(index: int) -> str:
    return _COLOURS[index % len(_COLOURS)]


def swatch(index: int) -> str:
    return f'<span class="swatch" style="background:{colour(index)}"></span>'


@dataclass(frozen=True)
class _Axis:
    """Maps values to pixels. Its first and last ticks are its ends."""

    ticks: Sequence[float]
    start: float
    end: float

    def __call__(self, value: float) -> float:
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return round(self.start + share * (self.end - self.start), 1)


def _round_ticks(values: Iterable[float], *, least_step: float = 0.0) -> list[float]:
    """A few round numbers that enclose the values."""
    ordered = sorted(values)
    low, high = ordered[0], ordered[-1]
    if math.isclose(low, high, rel_tol=1e-5, abs_tol=1e-300):
        margin = abs(low) / 10 or 1.0
        low, high = (low - margin if low else low), high + margin
    rough = max((high - low) / 5, least_step)
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    return [index * step for index in range(math.floor(low / step), math.ceil(high / step) + 1)]


def _text(x: float, y: float, text: str, anchor: str = "middle") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(text)}</text>'


def _rule(x1: float, y1: float, x2: float, y2: float) -> str:
    return f'<line class="rule" x1="{x1}" y1="{y1}" x2="{x2}" y2="{y2}"/>'


def _grid(x: _Axis, y: _Axis, x_label: str, y_unit: str = "") -> list[str]:
    shapes = [_text(x(tick), y.start + 15, f"{tick:z,g}") for tick in x.ticks]
    for tick in y.ticks:
        shapes.append(_rule(x.start, y(tick), x.end, y(tick)))
        shapes.append(_text(x.start - 6, y(tick) + 4, f"{tick:z,g}{y_unit}", "end"))
    return [*shapes, _text((x.start + x.end) / 2, y.start + 30, x_label)]


def _figure(title: str, shapes: list[str], size: tuple[int, int], legend: Iterable[str] = ()) -> str:
    keys = "".join(f"<span>{swatch(index)}{escape(name)}</span>" for index, name in enumerate(legend))
    return (
        f'<figure><figcaption>{escape(title)}</figcaption><div class="legend">{keys}</div>'
        f'<svg viewBox="0 0 {size[0]} {size[1]}" role="img" aria-label="{escape(title)}">'
        f"{''.join(shapes)}</svg></figure>"
    )


def _thinned(points: Sequence[Point]) -> Sequence[Point]:
    """Means over equal stretches, where there are more points than a small chart can show."""
    stride = math.ceil(len(points) / _MOST_POINTS)
    stretches = (points[start : start + stride] for start in range(0, len(points), stride))
    return [(fmean(x for x, _ in stretch), fmean(y for _, y in stretch)) for stretch in stretches]


def line_chart(title: str, series: Mapping[str, Sequence[Point]], x_label: str = "step") -> str:
    """One line for each series of finite points, of which each has at least one. x is a count."""
    lines = [_thinned(points) for points in series.values()]
    x = _Axis(_round_ticks((x for line in lines for x, _ in line), least_step=1), 52, _WIDTH - 22)
    y = _Axis(_round_ticks(y for line in lines for _, y in line), 165, 10)
    shapes = _grid(x, y, x_label)
    for index, line in enumerate(lines):
        path = " ".join(f"{x(across)},{y(up)}" for across, up in line)
        shapes.append(
            f'<polyline points="{path}" fill="none" stroke="{colour(index)}" stroke-width="1.5" '
            'stroke-linejoin="round"/>'
        )
        if len(line) <= 30:  # Sparse points get dots, without which a single one would not show.
            shapes += [f'<circle cx="{x(a)}" cy="{y(b)}" r="2.5" fill="{colour(index)}"/>' for a, b in line]
    return _figure(title, shapes, (_WIDTH, 200), series)


def interval_chart(title: str, rows: Mapping[str, tuple[float, float, float] | None]) -> str:
    """A dot on a line for each row's (low, value, high); None leaves a row blank. Some row is not None."""
    bottom = 8 + 22 * len(rows)
    margin = 16 + 6.2 * min(max(map(len, rows)), _LABEL_CHARACTERS)
    x = _Axis(_round_ticks(value for row in rows.values() for value in row or ()), margin, _WIDTH - 16)
    shapes = [_rule(x(t), 6, x(t), bottom) + _text(x(t), bottom + 14, f"{t:z,g}") for t in x.ticks]
    for index, (name, row) in enumerate(rows.items()):
        y = 19 + 22 * index
        short = name if len(name) <= _LABEL_CHARACTERS else "…" + name[1 - _LABEL_CHARACTERS :]
        shapes.append(_text(0, y + 4, short, "start"))
        if row:
            low, value, high = map(x, row)
            shapes.append(
                f'<line x1="{low}" y1="{y}" x2="{high}" y2="{y}" stroke="{colour(index)}" stroke-width="2"/>'
                f'<circle cx="{value}" cy="{y}" r="3.5" fill="{colour(index)}"/>'
            )
    return _figure(title, shapes, (_WIDTH, bottom + 20))


def histogram(title: str, series: Mapping[str, Sequence[float]], limit: float, x_label: str) -> str:
    """Each series' share in ten buckets from `-limit` to `limit`; the outer two take what lies beyond."""
    return _figure(title, _bars(series, limit, x_label), (535, 250), series)


def histogram_image(title: str, series: Mapping[str, Sequence[float]], limit: float, x_label: str) -> str:
    """The same as an SVG file, which has its own style and legend."""
    keys = [
        f'<circle cx="545" cy="{16 + 18 * index}" r="4" fill="{colour(index)}"/>'
        + _text(555, 20 + 18 * index, name, "start")
        for index, name in enumerate(series)
    ]
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 -20 740 275" font-family="sans-serif" '
        'font-size="11" fill="#1b2330"><style>.rule { stroke: #dfe3e9; }</style>'
        f'<rect y="-20" width="740" height="275" fill="#fff"/>{_text(280, -3, title)}'
        f"{''.join(_bars(series, limit, x_label) + keys)}</svg>"
    )


def _bars(series: Mapping[str, Sequence[float]], limit: float, x_label: str) -> list[str]:
    edges = np.linspace(-limit, limit, 11).tolist()
    shares = {
        name: (100 * np.histogram(np.clip(values, -limit, limit), edges)[0] / len(values)).tolist()
        for name, values in series.items()
    }
    x = _Axis([round(edge, 6) for edge in edges], 40, 520)
    y = _Axis(_round_ticks([0, *map(max, shares.values())]), 215, 10)
    shapes = _grid(x, y, x_label, "%") + [_rule(x(edge), y.start, x(edge), y.end) for edge in x.ticks]
    width = (x(edges[1]) - x(edges[0]) - 10) / len(series)
    for index, (name, buckets) in enumerate(shares.items()):
        for (low, high), share in zip(pairwise(x.ticks), buckets, strict=True):
            if share:
                shapes.append(
                    f'<rect x="{x(low) + 5 + index * width:.1f}" y="{y(share)}" width="{width:.1f}" '
                    f'height="{y(0) - y(share):.1f}" fill="{colour(index)}">'
                    f"<title>{escape(name)}: {share:.1f}% from {low:zg} to {high:zg}</title></rect>"
                )
    return shapes
