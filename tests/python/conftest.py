import os

import matplotlib
import pytest
from models import APOPTOSIS

import asyncbool

matplotlib.use("Agg")
os.environ["COLUMNS"] = "100"


def pytest_collection_modifyitems(config, items):
    if not os.environ.get("FULL_CHECK"):
        config.hook.pytest_deselected(items=[x for x in items if x.get_closest_marker("slow")])
        items[:] = [x for x in items if not x.get_closest_marker("slow")]


@pytest.fixture
def network():
    return asyncbool.load(APOPTOSIS)


@pytest.fixture
def dag(network):
    return network.dag()
