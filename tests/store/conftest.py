import pytest

from lyra.store import Store, accounts


@pytest.fixture
def store(home, database_url):
    store = Store.open(home, database_url)
    yield store
    store.close()


@pytest.fixture
def me(store, clock):
    return accounts.ensure(store, "me", clock())
