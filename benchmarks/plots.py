"""The calibration plot in docs/odds.md."""

from collections.abc import Mapping

import pandas as pd

SIDE, MARGIN = 180, 45
EDGES = [-1, 0.02, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.98, 1]
LEAST_IN_A_BIN = 15


def calibration_plot(panels: Mapping[str, pd.DataFrame]) -> str:
    parts = []
    for number, (title, rows) in enumerate(panels.items()):
        bins = rows.groupby(pd.cut(rows["probability"], EDGES))[["probability", "happened"]]
        points = SIDE * bins.mean()[bins.size() >= LEAST_IN_A_BIN].to_numpy()
        parts += [
            f'<g transform="translate({MARGIN + number * (SIDE + MARGIN)} 30)">',
            f'<text x="{SIDE / 2}" y="-10" font-weight="bold">{title}</text>',
            f'<path d="M0 {SIDE}L{SIDE} 0H0V{SIDE}H{SIDE}V0" fill="none" stroke="#aaa"/>',
            *(f'<circle cx="{x:.1f}" cy="{SIDE - y:.1f}" r="3.5" fill="#15c"/>' for x, y in points),
            *(f'<text x="{SIDE * p / 100}" y="{SIDE + 15}">{p}</text>' for p in (0, 50, 100)),
            *(f'<text x="-13" y="{SIDE * (1 - p / 100) + 4}">{p}</text>' for p in (50, 100)),
            f'<text x="{SIDE / 2}" y="{SIDE + 32}">Stated, %</text></g>',
        ]
    size = f'width="{len(panels) * (SIDE + MARGIN) + 20}" height="{SIDE + 72}"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12" '
        f'text-anchor="middle">\n<rect {size} fill="white"/>\n'
        f'<text transform="translate(14 {30 + SIDE / 2}) rotate(-90)">Happened, %</text>\n'
        + "\n".join(parts)
        + "\n</svg>\n"
    )
