"""A chart of gaps against seconds, as SVG."""

import math
from collections.abc import Iterable, Mapping
from html import escape
from itertools import cycle

Curve = list[tuple[float, float]]

COLOURS = ("#0b6e4f", "#1d63b8", "#b8531d", "#7a4fa3")
LEFT, RIGHT, TOP, BOTTOM = 60, 520, 40, 320


class Axis:
    """Logarithmic, from one round number to another."""

    def __init__(self, values: Iterable[float], start: float, end: float) -> None:
        values = list(values)
        steps = [digit * 10.0**power for power in range(-6, 7) for digit in (1, 2, 5)]
        low = max(step for step in steps if step < min(values))
        high = min(step for step in steps if step > max(values))
        self.ticks = [step for step in steps if low <= step <= high]
        self.start = start
        self.scale = (end - start) / math.log(high / low)

    def __call__(self, value: float) -> float:
        return round(self.start + self.scale * math.log(value / self.ticks[0]), 1)


def text(x: float, y: float, words: str, anchor: str = "start", colour: str = "#333") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}" fill="{colour}">{escape(words)}</text>'


def log_log_chart(title: str, curves: Mapping[str, Curve]) -> str:
    x = Axis((point[0] for curve in curves.values() for point in curve), LEFT, RIGHT)
    y = Axis((point[1] for curve in curves.values() for point in curve), BOTTOM, TOP)
    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 680 350" width="680" '
        'font-family="sans-serif" font-size="13">',
        '<rect width="680" height="350" fill="#fff"/>',
        text(LEFT, 22, title),
    ]
    for tick in x.ticks:
        parts.append(f'<path d="M{x(tick)} {TOP}V{BOTTOM}" stroke="#e4e4e4"/>')
        parts.append(text(x(tick), BOTTOM + 18, f"{tick:g} s", "middle"))
    for tick in y.ticks:
        parts.append(f'<path d="M{LEFT} {y(tick)}H{RIGHT}" stroke="#e4e4e4"/>')
        parts.append(text(LEFT - 6, y(tick) + 4, f"{tick:g}%", "end"))

    label = 0.0
    by_height = sorted(zip(curves.items(), cycle(COLOURS)), key=lambda one: -max(one[0][1])[1])
    for (name, curve), colour in by_height:
        points = [(x(seconds), y(gap)) for seconds, gap in sorted(curve)]
        line = " ".join(f"{across},{down}" for across, down in points)
        parts.append(f'<polyline points="{line}" fill="none" stroke="{colour}" stroke-width="2"/>')
        parts += [f'<circle cx="{cx}" cy="{cy}" r="3.5" fill="{colour}"/>' for cx, cy in points]
        label = max(points[-1][1] + 4, label + 16)
        parts.append(text(RIGHT + 10, label, name, colour=colour))
    return "\n".join([*parts, "</svg>", ""])
