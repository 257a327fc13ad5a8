"""A large graph fits a page without being made smaller."""

import itertools
from random import Random

import pytest

import gatekit
from gatekit.report.diagrams.layout import lay_out
from gatekit.report.diagrams.model import Diagram, Edge, Node, dependency_diagram
from gatekit.report.diagrams.svg import PAGE_WIDTH
from tests.support import WORKFLOWS


def made_up(seed):
    rng = Random(seed)
    size = rng.randrange(8, 50)
    nodes = {str(n): Node("word " * rng.randrange(1, 12), "x" * rng.randrange(40)) for n in range(size)}
    edges = [Edge(str(n), str(rng.randrange(max(n + 1, size - 6), size))) for n in range(size - 1) for _ in "ab"]
    return Diagram("made up", nodes, edges)


@pytest.mark.parametrize("source", [*sorted(WORKFLOWS.glob("*.yaml")), *range(12)], ids=lambda s: getattr(s, "stem", s))
def test_it_fits_and_no_box_covers_another_or_an_arrow(source):
    diagram = made_up(source) if isinstance(source, int) else dependency_diagram(gatekit.load_workflow(source))
    layout = lay_out(diagram, PAGE_WIDTH)
    boxes = list(layout.boxes.values())
    assert all(0 <= box.x - box.width / 2 < box.x + box.width / 2 <= layout.width <= PAGE_WIDTH for box in boxes)
    for a, b in itertools.combinations(boxes, 2):
        assert abs(a.x - b.x) >= (a.width + b.width) / 2 or abs(a.y - b.y) >= (a.height + b.height) / 2
    assert [arrow.edge for arrow in layout.arrows] == diagram.edges
    for arrow in layout.arrows:
        for (x, y), box in itertools.product(arrow.curve, boxes):
            assert abs(x - box.x) > box.width / 2 - 1 or abs(y - box.y) > box.height / 2 - 1
