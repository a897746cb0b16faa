import pytest


@pytest.fixture
def api_on_each(make_api, database_url):
    return make_api({"LYRA_DATABASE_URL": database_url})
