"""What tests in several folders share."""

import pytest

import verify


@pytest.fixture(scope="session")
def library_report():
    """The whole library, checked once."""
    return verify.check(jobs=2, timeout=120)
