import pytest

from tests.dataset_scripts.files import write_sources


@pytest.fixture
def data(tmp_path):
    return write_sources(tmp_path / "data")
