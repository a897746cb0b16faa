import pytest

from tests.support.agenda import Chat
from tests.support.mind import mind_env, suggests
from tests.support.model_server import ModelServer


@pytest.fixture
def mind():
    server = ModelServer()
    server.default = suggests(kind="chat")
    yield server
    server.stop()


@pytest.fixture
def api(make_api, mind):
    api = make_api(mind_env(mind))
    api.app.acting.model_works = True  # as after its first answer
    return api


class Talk(Chat):
    """Each message is read to the end, with what the mind suggests and the mouth says scripted."""

    def __init__(self, api, model, mind):
        super().__init__(api, "UTC")
        self.model, self.mind = model, mind

    def __call__(self, message, *actions, reply="I hear you.", **answer):
        self.model.default, self.mind.default = reply, suggests(*actions, **answer)
        said = super().__call__(message)
        self.api.settle()
        return said


@pytest.fixture
def talk(api, model, mind):
    return Talk(api, model, mind)
