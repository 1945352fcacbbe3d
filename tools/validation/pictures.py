"""Writes the pictures and charts of docs/validation.md and docs/gallery.md."""

import math
import struct
import sys
import zlib
from collections import Counter
from itertools import pairwise
from pathlib import Path

from . import ROOT
from .runs import Point, Run, planar, read_vtu

IMAGES = ROOT / "docs" / "images"


def unfilter(kind: int, line: bytearray, above: bytearray) -> None:
    """Undoes a PNG row filter in place. Both rows start with one pixel of zeros."""
    for i in range(3, len(line) if kind else 0):
        a, b, c = line[i - 3], above[i], above[i - 3]
        if kind == 4:
            to_a, to_b, to_c = abs(b - c), abs(a - c), abs(a + b - 2 * c)
            guess = a if to_a <= to_b and to_a <= to_c else b if to_b <= to_c else c
        else:
            guess = a if kind == 1 else b if kind == 2 else (a + b) // 2
        line[i] = (line[i] + guess) & 255


def read_png(path: Path) -> list[bytearray]:
    data = path.read_bytes()
    width, height, depth, color_type = struct.unpack_from(">IIBB", data, 16)
    if (depth, color_type) != (8, 2):
        sys.exit(f"{path} is not an 8-bit RGB picture")
    packed, at = b"", 8
    while at < len(data):
        size, kind = struct.unpack_from(">I4s", data, at)
        packed += data[at + 8 : at + 8 + size] if kind == b"IDAT" else b""
        at += size + 12
    raw, stride = zlib.decompress(packed), 3 * width + 1
    rows = [bytearray(stride + 2)]
    for y in range(height):
        rows.append(bytearray(3) + raw[y * stride + 1 : (y + 1) * stride])
        unfilter(raw[y * stride], rows[-1], rows[-2])
    return [row[3:] for row in rows[1:]]


def halved(upper: bytearray, lower: bytearray) -> bytearray:
    """One row of the means of 2 x 2 pixels."""
    sums = [a + b for a, b in zip(upper, lower, strict=True)]
    return bytearray((sums[i + c] + sums[i + c + 3]) // 4 for i in range(0, len(sums) - 5, 6) for c in range(3))


def save_picture(run: Run, name: str, *, source: str = "cracks", halve: bool = True) -> None:
    """Copies one of a run's pictures in 256 colors and, as a rule, at half the size, to keep the repository small."""
    rows = read_png(run.folder / f"{source}.png")
    if halve:
        rows = [halved(upper, lower) for upper, lower in zip(rows[0::2], rows[1::2], strict=False)]
    pixels = [[(r | 7, g | 7, b | 7) for r, g, b in zip(row[0::3], row[1::3], row[2::3], strict=True)] for row in rows]
    colors = [color for color, _ in Counter(pixel for row in pixels for pixel in row).most_common()]
    palette = colors[:256]
    index = {color: min(range(len(palette)), key=lambda i: math.dist(palette[i], color)) for color in colors}
    chunks = {
        b"IHDR": struct.pack(">IIBBBBB", len(pixels[0]), len(pixels), 8, 3, 0, 0, 0),
        b"PLTE": b"".join(map(bytes, palette)),
        b"IDAT": zlib.compress(b"".join(bytes([0, *(index[pixel] for pixel in row)]) for row in pixels), 9),
        b"IEND": b"",
    }
    with (IMAGES / f"{name}.png").open("wb") as file:
        file.write(b"\x89PNG\r\n\x1a\n")
        for kind, body in chunks.items():
            file.write(struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body)))


def ticks(largest: float) -> list[float]:
    """Round values from 0 to just past `largest`."""
    decade = 10.0 ** math.floor(math.log10(largest / 6))
    step = next(decade * factor for factor in (1, 2, 5, 10) if 6 * decade * factor >= largest)
    return [step * i for i in range(math.ceil(largest / step - 0.01) + 1)]


def save_chart(name: str, x_label: str, y_label: str, curves: dict[str, list[Point]]) -> None:
    """Draws curves that lie in the first quadrant."""
    xs, ys = (ticks(max(point[axis] for curve in curves.values() for point in curve)) for axis in (0, 1))

    def place(x: float, y: float) -> Point:
        return round(60 + 420 * x / xs[-1], 1), round(270 - 255 * y / ys[-1], 1)

    def line(points: list[Point], color: str, width: float) -> str:
        path = " ".join("{},{}".format(*place(*point)) for point in points)
        return f'<polyline points="{path}" fill="none" stroke="{color}" stroke-width="{width}"/>'

    svg = [
        '<svg xmlns="http://www.w3.org/2000/svg" width="660" height="320" font-family="sans-serif" font-size="13">',
        '<rect width="660" height="320" fill="white"/>',
        f'<text x="270" y="310" text-anchor="middle">{x_label}</text>',
        f'<text transform="translate(18 142) rotate(-90)" text-anchor="middle">{y_label}</text>',
    ]
    for x in xs:
        svg += [line([(x, 0), (x, ys[-1])], "#dddddd", 1)]
        svg += [f'<text x="{place(x, 0)[0]}" y="288" text-anchor="middle">{x:g}</text>']
    for y in ys:
        svg += [line([(0, y), (xs[-1], y)], "#dddddd", 1)]
        svg += [f'<text x="54" y="{place(0, y)[1] + 4}" text-anchor="end">{y:g}</text>']
    for i, (label, curve) in enumerate(curves.items()):
        color = ("#0072b2", "#d55e00", "#009e73", "#000000")[i]
        svg += [line(curve, color, 1.6), f'<text x="494" y="{30 + 20 * i}" fill="{color}">{label}</text>']
    (IMAGES / f"{name}.svg").write_text("\n".join([*svg, "</svg>\n"]), encoding="utf-8")


def save_meshes(name: str, runs: dict[str, Run]) -> None:
    """Draws meshes of six-node triangles side by side, each 170 pixels wide and twice as high."""
    size = f'width="{190 * len(runs)}" height="380"'
    svg = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">',
        f'<rect {size} fill="white"/>',
    ]
    for i, (label, run) in enumerate(runs.items()):
        frame = run.frame("bulk")
        points, nodes = planar(frame["Points"]), [int(node) for node in frame["connectivity"]]
        scale = 170 / max(x for x, _ in points)
        places = [f"{190 * i + 10 + scale * x:.0f} {350 - scale * y:.0f}" for x, y in points]
        path = "".join(f"M{' '.join(places[node] for node in nodes[k : k + 3])}z" for k in range(0, len(nodes), 6))
        svg += [f'<path d="{path}" fill="none" stroke="#0072b2" stroke-width="0.6" stroke-linejoin="round"/>']
        svg += [f'<text x="{190 * i + 95}" y="370" text-anchor="middle">{label}</text>']
    (IMAGES / f"{name}.svg").write_text("\n".join([*svg, "</svg>\n"]), encoding="utf-8")


def save_structure(run: Run, name: str) -> None:
    """Draws a structure in gray, and displaced in blue. Small displacements are magnified to 4% of its size."""
    arrays = read_vtu(run.folder / "structure.vtu")
    points, moves = arrays["Points"], arrays["displacement"]
    factor = max(1, 0.04 * (max(points) - min(points)) / max(map(abs, moves)))
    is_plane = not any(points[2::3])
    cells = [arrays["connectivity"][int(first) : int(last)] for first, last in pairwise((0, *arrays["offsets"]))]

    def seen(scale: float) -> list[Point]:
        moved = [point + scale * move for point, move in zip(points, moves, strict=True)]
        places = zip(moved[0::3], moved[1::3], moved[2::3], strict=True)
        return [(x, -y) if is_plane else (0.87 * x + 0.5 * y, 0.2 * x - 0.35 * y - 0.92 * z) for x, y, z in places]

    shapes = {"#cccccc": seen(0), "#0072b2": seen(factor)}
    xs, ys = zip(*(place for shape in shapes.values() for place in shape), strict=True)
    left, top = min(xs), min(ys)
    zoom = min(460 / (max(xs) - left), 340 / (max(ys) - top))
    size = f'width="{zoom * (max(xs) - left) + 20:.0f}" height="{zoom * (max(ys) - top) + 20:.0f}"'
    svg = [f'<svg xmlns="http://www.w3.org/2000/svg" {size}>', f'<rect {size} fill="white"/>']
    for color, shape in shapes.items():
        places = [f"{10 + zoom * (x - left):.0f} {10 + zoom * (y - top):.0f}" for x, y in shape]
        path = "".join(f"M{' '.join(places[int(node)] for node in cell)}z" for cell in cells)
        svg += [f'<path d="{path}" fill="none" stroke="{color}" stroke-linejoin="round"/>']
    (IMAGES / f"{name}.svg").write_text("\n".join([*svg, "</svg>\n"]), encoding="utf-8")
