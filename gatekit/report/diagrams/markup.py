"""Diagrams as Mermaid and Graphviz source. Ids are made up here, and users' text is only ever a label."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from gatekit.report.diagrams.model import Diagram
from gatekit.report.tones import COLOURS

_MERMAID_SHAPES = {"box": ("[", "]"), "round": ("([", "])"), "gate": ("{{", "}}"), "tool": ("[/", "/]")}
_DOT_SHAPES = {
    "box": "shape=box, style=filled",
    "round": 'shape=box, style="filled,rounded"',
    "gate": "shape=hexagon, style=filled",
    "tool": "shape=parallelogram, style=filled",
}


def _with_ids(diagrams: Sequence[Diagram]) -> Iterator[tuple[int, Diagram, dict[str, str]]]:
    for number, diagram in enumerate(diagrams):
        yield number, diagram, {key: f"n{number}_{n}" for n, key in enumerate(diagram.nodes)}


def _mermaid_label(*lines: str) -> str:
    def escaped(line: str) -> str:
        return "".join(c if c.isalnum() or c in " _-.,:'/()=+" else f"#{ord(c)};" for c in " ".join(line.split()))

    return f'"{"<br>".join(map(escaped, filter(None, lines)))}"'


def mermaid(diagrams: Sequence[Diagram]) -> str:
    lines, styles, edges = ["flowchart LR"], [], 0
    for number, diagram, ids in _with_ids(diagrams):
        body = []
        for key, node in diagram.nodes.items():
            opening, closing = _MERMAID_SHAPES[node.shape]
            body.append(f"{ids[key]}{opening}{_mermaid_label(node.title, node.detail)}{closing}:::{node.tone}")
        for edge in diagram.edges:
            label = f"|{_mermaid_label(edge.label)}|" if edge.label else ""
            body.append(f"{ids[edge.source]} {'-.->' if edge.dashed else '-->'}{label} {ids[edge.dest]}")
            if edge.tone != "plain":
                styles.append(f"  linkStyle {edges} stroke:{COLOURS[edge.tone].line},stroke-width:2px")
            edges += 1
        if len(diagrams) > 1:
            body = [f"subgraph g{number} [{_mermaid_label(diagram.title)}]", *(f"  {line}" for line in body), "end"]
        lines += [f"  {line}" for line in body]
    tones = {node.tone for diagram in diagrams for node in diagram.nodes.values()}
    styles += [
        f"  classDef {tone} fill:{fill},stroke:{line},color:#1f2328"
        for tone, (fill, line, *_) in COLOURS.items()
        if tone in tones
    ]
    return "\n".join([*lines, *styles, ""])


def _dot_label(*lines: str) -> str:
    escaped = (" ".join(line.split()).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for line in lines)
    return '"' + "\\n".join(filter(None, escaped)) + '"'


def dot(diagrams: Sequence[Diagram]) -> str:
    lines = ["digraph gatekit {", "  rankdir=LR;", '  node [fontname="Helvetica"];', '  edge [fontname="Helvetica"];']
    for number, diagram, ids in _with_ids(diagrams):
        lines += [f"  subgraph cluster_{number} {{", f"    label={_dot_label(diagram.title)};"]
        for key, node in diagram.nodes.items():
            fill, line, *_ = COLOURS[node.tone]
            look = f'{_DOT_SHAPES[node.shape]}, fillcolor="{fill}", color="{line}"'
            lines.append(f"    {ids[key]} [label={_dot_label(node.title, node.detail)}, {look}];")
        for edge in diagram.edges:
            look = f'style={"dashed" if edge.dashed else "solid"}, color="{COLOURS[edge.tone].line}"'
            lines.append(f"    {ids[edge.source]} -> {ids[edge.dest]} [label={_dot_label(edge.label)}, {look}];")
        lines.append("  }")
    return "\n".join([*lines, "}", ""])
