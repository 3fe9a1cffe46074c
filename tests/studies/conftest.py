import pytest


@pytest.fixture(autouse=True)
def quick_calls(without_threads):
    """These tests are about what is asked and concluded, and not about how a function is called."""
