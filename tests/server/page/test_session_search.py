from lyra.server.routes.page import session_search
from tests.ui.chat_page import save_session


def test_chats_are_found_by_title_or_by_words(database_url, make_api, clock, monkeypatch):
    api = make_api({"LYRA_DATABASE_URL": database_url})
    chats = {
        "Été à Paris, 100%": ["We walked"],
        "Garden": ["Hello", "So much to do. " * 9 + "The roses need pruning before Paris"],
        "Shopping": ["Buy roses", "Pruning shears too"],
    }
    for title, texts in chats.items():
        save_session(api, title, *texts)
        clock.advance(minutes=1)

    def search(q):
        return api.client.get("/api/ui/session-search", params={"q": q}).raise_for_status().json()

    def titles(q):
        return [found["title"] for found in search(q)["sessions"]]

    assert titles("ETE par") == titles("%") == ["Été à Paris, 100%"]
    assert titles("rose") == ["Shopping", "Garden"]
    assert titles("paris") == ["Garden", "Été à Paris, 100%"]
    assert titles(" ") == titles("_") == titles("\"'; tulip*") == []
    [found] = search("prune rose")["sessions"]
    assert (found["title"], found["position"]) == ("Garden", 1)
    assert found["excerpt"].startswith("…")
    assert "roses need pruning" in found["excerpt"]

    monkeypatch.setattr(session_search, "SHOWN", 1)
    assert (titles("paris"), search("paris")["more"]) == (["Été à Paris, 100%"], True)
