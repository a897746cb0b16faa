import pytest

from tests.support.agenda import local


@pytest.fixture(autouse=True)
def monday_noon(clock):
    clock.set(local("2027-03-08 12:00"))
