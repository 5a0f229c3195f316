"""Where to draw the lines of a chart of shares; `learning/_chart.html` draws them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import floor

# The plot within the SVG's view box.
LEFT, RIGHT, TOP, BOTTOM = 42, 384, 10, 218


@dataclass(frozen=True)
class Line:
    name: str
    points: list[tuple[int, int]]


@dataclass(frozen=True)
class Chart:
    lines: list[Line]
    # The place and label of each tick.
    across: list[tuple[int, str]]
    up: list[tuple[int, str]]


def chart_of(
    series: Mapping[str, Sequence[tuple[float, float]]], ticks: Sequence[float], label: Callable[[float], str] = str
) -> Chart:
    """`ticks` mark the x axis, from zero. The y axis runs from just under the lowest point to 100%."""
    least = min(floor(min(share for points in series.values() for _, share in points) * 5), 4) / 5

    def across(value: float) -> int:
        return round(LEFT + (RIGHT - LEFT) * value / (max(ticks) or 1))

    def up(share: float) -> int:
        return round(BOTTOM - (BOTTOM - TOP) * (share - least) / (1 - least))

    shares = [least + (1 - least) * step / 4 for step in range(5)]
    return Chart(
        lines=[Line(name, [(across(x), up(y)) for x, y in points]) for name, points in series.items()],
        across=[(across(tick), label(tick)) for tick in ticks],
        up=[(up(share), f"{share:.0%}") for share in shares],
    )
