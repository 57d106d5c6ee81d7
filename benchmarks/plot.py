"""A log-log line chart as SVG."""

from math import ceil, floor, log10

WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM = 720, 380, 60, 180, 20, 50
COLOURS = ("#b45309", "#b91c1c", "#1d4ed8", "#047857")


def log_log(curves: dict[str, dict[int, float]], x_label: str, y_label: str) -> str:
    xs = sorted({x for curve in curves.values() for x in curve})
    ys = [y for curve in curves.values() for y in curve.values()]
    low, high = floor(log10(min(ys))), ceil(log10(max(ys)))

    def across(x: float) -> int:
        return round(LEFT + (WIDTH - LEFT - RIGHT) * log10(x / xs[0]) / log10(xs[-1] / xs[0]))

    def up(y: float) -> int:
        return round(HEIGHT - BOTTOM - (HEIGHT - TOP - BOTTOM) * (log10(y) - low) / (high - low))

    def text(x: int, y: int, words: str, anchor: str = "middle", colour: str = "#333") -> str:
        return f'<text x="{x}" y="{y}" text-anchor="{anchor}" fill="{colour}">{words}</text>'

    parts = [f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>']
    for y in (10.0**power for power in range(low, high + 1)):
        parts.append(f'<path d="M{LEFT} {up(y)}H{WIDTH - RIGHT}" stroke="#ddd"/>')
        parts.append(text(LEFT - 8, up(y) + 4, f"{y:g}", "end"))
    parts += [text(across(x), HEIGHT - BOTTOM + 20, f"{x:,}") for x in xs]
    parts.append(text((LEFT + WIDTH - RIGHT) // 2, HEIGHT - 8, x_label))
    parts.append(f'<g transform="rotate(-90)">{text(-HEIGHT // 2, 16, y_label)}</g>')
    label_at = 0
    ordered = sorted(curves.items(), key=lambda item: -item[1][xs[-1]])
    for (name, curve), colour in zip(ordered, COLOURS, strict=False):
        points = " ".join(f"{across(x)},{up(y)}" for x, y in sorted(curve.items()))
        parts.append(
            f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="2"/>'
        )
        label_at = max(label_at + 15, up(curve[xs[-1]]) + 4)
        parts.append(text(WIDTH - RIGHT + 8, label_at, name, "start", colour))
    head = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" '
    return head + 'font-family="sans-serif" font-size="13">\n' + "\n".join(parts) + "\n</svg>\n"
