"""Diagrams as self-contained SVG, with no script, style sheet or outside font."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Sequence
from html import escape

from gatekit.report.diagrams.geometry import LINE_HEIGHT, Arrow, Box
from gatekit.report.diagrams.layout import lay_out
from gatekit.report.diagrams.model import Diagram, Node
from gatekit.report.tones import COLOURS

_TITLE_HEIGHT = 40
PAGE_WIDTH = 740
"""What fits a printed page, or a column of the board, without being made smaller."""
_SCREEN_WIDTH = 1200


def svg(diagrams: Sequence[Diagram], widest: int = _SCREEN_WIDTH) -> str:
    parts, width, top = [], 0.0, 0.0
    for diagram in diagrams:
        layout = lay_out(diagram, widest)
        parts.append(_text(12, top + 24, diagram.title, 'font-size="16" font-weight="bold" text-anchor="start"'))
        parts.append(f'<g transform="translate(0 {top + _TITLE_HEIGHT:.0f})">')
        parts += map(
            _arrow, sorted(layout.arrows, key=lambda arrow: arrow.edge.tone == "bad")
        )  # Over those that it joins.
        parts += (part for key, box in layout.boxes.items() for part in _node(diagram.nodes[key], box))
        parts += (_label(arrow, layout.width) for arrow in layout.arrows if arrow.edge.label)
        parts.append("</g>")
        width, top = (max(width, layout.width, 10 * len(diagram.title) + 24), top + _TITLE_HEIGHT + layout.height)
    heads = "".join(
        f'<marker id="head-{tone}" viewBox="0 0 10 10" refX="9" refY="5" markerWidth="7" markerHeight="7" '
        f'orient="auto"><path d="M0 0L10 5L0 10z" fill="{line}"/></marker>'
        for tone, (_, line, *_) in COLOURS.items()
    )
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{width:.0f}" height="{top:.0f}" '
        f'viewBox="0 0 {width:.0f} {top:.0f}" font-family="Helvetica, Arial, sans-serif" font-size="13" '
        'text-anchor="middle" fill="#1f2328">'
    )
    title = f"<title>{_escaped(', '.join(diagram.title for diagram in diagrams))}</title>"
    background = '<rect width="100%" height="100%" fill="#fff"/>'
    return "\n".join([opening, title, f"<defs>{heads}</defs>", background, *parts, "</svg>", ""])


def width_of(drawn: str) -> int:
    return int(drawn.partition(' width="')[2].partition('"')[0])


def _escaped(words: str) -> str:
    return escape("".join(c if c.isprintable() else " " for c in words))


def _text(x: float, y: float, words: str, look: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {look}>{_escaped(words)}</text>'


def _node(node: Node, box: Box) -> Iterator[str]:
    fill, line, ink, _ = COLOURS[node.tone]
    left, top, width, height = box.x - box.width / 2, box.y - box.height / 2, box.width, box.height
    paint = f'fill="{fill}" stroke="{line}" stroke-width="{3.5 if node.crossed else 1.3}"'
    if node.shape == "tool":
        yield f'<path d="M{left + 10:.0f} {top:.0f}h{width - 10:.0f}l-10 {height:.0f}h{10 - width:.0f}z" {paint}/>'
    elif node.shape == "gate":
        outline = f"M{left:.0f} {box.y:.0f}l12 {-height / 2:.0f}h{width - 24:.0f}l12 {height / 2:.0f}"
        yield f'<path d="{outline}l-12 {height / 2:.0f}h{24 - width:.0f}z" {paint}/>'
    else:
        corner = 16 if node.shape == "round" else 3
        yield f'<rect x="{left:.0f}" y="{top:.0f}" width="{width:.0f}" height="{height:.0f}" rx="{corner}" {paint}/>'
    for n, words in enumerate(box.title + box.detail):
        look = "" if n < len(box.title) else f'font-size="12" fill="{ink}"' + ' font-weight="bold"' * node.crossed
        yield _text(box.x, top + 22 + n * LINE_HEIGHT, words, look)
    if node.crossed:
        yield (
            f'<g class="cross" transform="translate({left + 2:.0f} {top + 2:.0f})"><circle r="10" fill="{line}"/>'
            '<path d="M-4 -4l8 8m0 -8l-8 8" stroke="#fff" stroke-width="2.4"/></g>'
        )


def _arrow(arrow: Arrow) -> str:
    start, *rest = (f"{x:.0f} {y:.0f}" for x, y in arrow.curve)
    tone, dashes = arrow.edge.tone, ' stroke-dasharray="5 4"' if arrow.edge.dashed else ""
    paint = f'fill="none" stroke="{COLOURS[tone].line}" stroke-width="1.3"{dashes}'
    return f'<path d="M{start}C{" ".join(rest)}" {paint} marker-end="url(#head-{tone})"/>'


def _label(arrow: Arrow, width: float) -> str:
    colour = COLOURS[arrow.edge.tone].line
    halo = f'font-size="12" fill="{colour}" stroke="#fff" stroke-width="5" paint-order="stroke"'
    lines = textwrap.wrap(arrow.edge.label, 28, max_lines=3, placeholder="...")
    half = 3.3 * max(map(len, lines), default=0)
    x, top = max(min(arrow.label_at[0], width - half), half), arrow.label_at[1] + 11 - 7 * len(lines)
    return "".join(_text(x, top + 14 * n, line, halo) for n, line in enumerate(lines))
