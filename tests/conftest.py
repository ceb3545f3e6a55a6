"""What tests in several folders share."""

import os
import signal

import pytest

import verify


def pytest_configure():
    # A shell's background job ignores Ctrl-C, and so would the commands that the tests interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    os.environ["VERIFY_CACHE"] = "off"


@pytest.fixture(scope="session")
def library_report():
    """The whole library, checked once."""
    return verify.check(jobs=2, timeout=120)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "library_report" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.library)
