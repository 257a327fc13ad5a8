import ast
import gc

from gatekit.model.expressions.syntax import syntax_tree


def test_parsing_outlasts_another_parse_in_its_midst():
    """A collection of garbage is when another thread gets its turn."""
    others, threshold = ["1"], gc.get_threshold()

    def interrupt(phase, _):
        if others:
            ast.parse(others.pop())

    text = f"[{', '.join(['a + 1'] * 200)}]"
    gc.collect()
    gc.callbacks.append(interrupt)
    gc.set_threshold(200)
    try:
        tree = syntax_tree(text)
    finally:
        gc.set_threshold(*threshold)
        gc.callbacks.remove(interrupt)
    assert (others, ast.unparse(tree)) == ([], text)
