def test_the_calls_are_grouped_by_task_and_say_what_they_do(client, db):
    groups = dict(client.get("/api/").context["groups"])
    reviewing = {(call["method"], call["address"]): call["summary"] for call in groups["Reviewing"]}
    assert reviewing["POST", "/api/indexes/{slug}/decisions/"].startswith("File a unit")
    assert all(groups.values()) and all(call["summary"] for calls in groups.values() for call in calls)
