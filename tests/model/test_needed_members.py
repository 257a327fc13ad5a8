import pytest

from gatekit.model.requirements import Group, always_needed


@pytest.mark.parametrize(
    ("group", "needed"),
    [
        (Group(), ""),
        (Group(("a", Group(("b", "c")))), "abc"),
        (Group(("a", Group(("b", Group(("c", "d"))), 1))), "a"),
        (Group(("a", "b", "c"), 2), ""),
        (Group(("a", Group(("b", "c"), 1), Group(("d",), 1)), 3), "ad"),
    ],
)
def test_only_what_has_no_alternative_is_always_needed(group, needed):
    assert "".join(always_needed(group)) == needed
