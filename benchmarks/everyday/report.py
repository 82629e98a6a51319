"""Turns the timings into a Markdown table and an SVG chart."""

import statistics
from html import escape

from benchmarks.everyday.catalogue import PROGRAMS
from benchmarks.everyday.measuring import Timing

Timings = dict[tuple[str, str], Timing]


def speedups(timings: Timings) -> dict[str, float]:
    return {
        name: timings[name, "official"].milliseconds / timings[name, "ours"].milliseconds
        for name in PROGRAMS
        if (name, "official") in timings and (name, "ours") in timings
    }


def mean_speedup(timings: Timings) -> float:
    return statistics.geometric_mean(ratio for name, ratio in speedups(timings).items() if PROGRAMS[name].is_in_mean)


def table(timings: Timings) -> str:
    lines = [
        "| Milliseconds a step, and the GPU's busy share | Ours | Official | Times as fast | JAX |",
        "|---" * 5 + "|",
    ]
    ratios = speedups(timings)
    for name, program in PROGRAMS.items():
        found = (timings.get((name, side)) for side in ("ours", "official", "jax"))
        ours, official, jax = (f"{each.milliseconds:.2f}, {each.busy_percent:.0f}%" if each else "" for each in found)
        if ours or official or jax:
            ratio = f"{ratios[name]:.2f}" if name in ratios else ""
            lines.append(f"| {program.title} | {ours} | {official} | {ratio} | {jax} |")
    if any(PROGRAMS[name].is_in_mean for name in ratios):
        lines.append(f"| Geometric mean | | | {mean_speedup(timings):.2f} | |")
    return "\n".join(lines)


def chart(timings: Timings) -> str:
    """Draw how many times as fast as the official wheel each program is, with a line at 1."""
    bars = [(PROGRAMS[name].title, ratio) for name, ratio in speedups(timings).items() if PROGRAMS[name].is_in_mean]
    bars = [*sorted(bars, key=lambda bar: -bar[1]), ("Geometric mean", mean_speedup(timings))]
    left, top, pitch = 300, 36, 24
    unit, bottom = 380 / max(1, *(ratio for _, ratio in bars)), top + pitch * len(bars)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 740 {bottom + 24}" font-family="sans-serif" '
        'font-size="13">',
        '<rect width="100%" height="100%" fill="white"/>',
        f'<text x="{left}" y="22" font-weight="bold">Times as fast as the official wheel</text>',
    ]
    for row, (title, ratio) in enumerate(bars):
        y, color = top + pitch * row, "#c2410c" if row == len(bars) - 1 else "#2563eb"
        parts += [
            f'<text x="{left - 8}" y="{y + 14}" text-anchor="end">{escape(title)}</text>',
            f'<rect x="{left}" y="{y}" width="{unit * ratio:.1f}" height="18" fill="{color}"/>',
            f'<text x="{left + unit * max(1, ratio) + 6:.1f}" y="{y + 14}">{ratio:.1f}</text>',
        ]
    level = f"{left + unit:.1f}"
    parts += [
        f'<path d="M{level} {top - 4}V{bottom}" stroke="black" stroke-dasharray="3"/>',
        f'<text x="{level}" y="{bottom + 15}" text-anchor="middle">level</text>',
    ]
    return "\n".join([*parts, "</svg>\n"])
