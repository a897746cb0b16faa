"""The history of her mood."""

from lyra.store import preferences


def test_the_history_follows_her_mood_and_stays_bounded(database_url, make_api, clock):
    api = make_api({"LYRA_DATABASE_URL": database_url})

    def say(**more):
        message = "I got the job! I am so happy!"
        api.client.post("/chat", json={"message": message, **more}).raise_for_status()

    def mood():
        return api.client.get("/api/ui/self/mood", params={"days": 1}).json()

    say(off_the_record=True)
    assert mood()["history"] == []
    say()
    glad = mood()["now"]["cheer"]
    clock.advance(hours=8)
    cheer = [point["cheer"] for point in mood()["history"]]
    assert cheer == sorted(cheer, reverse=True)
    assert abs(cheer[0] - glad) < 0.002
    assert abs(cheer[-1] - mood()["now"]["cheer"]) < 0.002
    assert cheer[0] > cheer[-1]

    clock.advance(days=31)
    say()
    say()
    with api.app.store.read() as db:
        assert len(preferences.get(db, api.app.owner, "mood history")) == 1
