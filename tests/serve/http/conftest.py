import pytest

from tests.serve.http.site import Site


@pytest.fixture
def site(tmp_path):
    with Site(tmp_path / "cases.db") as made:
        yield made
