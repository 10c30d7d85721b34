from tests.support.service import Service


def test_any_small_level_can_be_searched_and_the_rest_are_told_why_not(tmp_path):
    with Service(tmp_path, sandbox="off") as service:

        def searches(level, **query):
            return service.http.get("/api/searches", params={"level": level, **query})

        def upload(text):
            return service.http.post("/api/levels", content=text).json()["ids"][0]

        own = upload("######\n#@   #\n# $ .#\n#    #\n######\n")
        answer = searches(own)
        assert answer.headers["content-type"] == "application/json"
        pruned, unpruned = answer.json(), searches(own, prune=False).json()
        assert (pruned["metric"], pruned["par"], len(pruned["dead"])) == ("pushes", 2, 9)
        assert len(pruned["searches"][0]["visits"]) < len(unpruned["searches"][0]["visits"])

        fresh = searches("maze/15x15@42").json()
        assert [search["key"] for search in fresh["searches"]] == ["breadth-first", "depth-first", "greedy", "a-star"]
        assert fresh["searches"][3]["length"] == fresh["par"]
        assert searches("klotski-cursor/make-way").json() == searches("klotski/make-way").json()

        for level, why in {
            "maze/77x9@1": "it is 77 by 9, and the limit is 75 a side",
            upload(f"{'#' * 21}\n#@$.{' ' * 16}#\n{'#' * 21}\n"): "the limit is 20 a side",
            upload("A..........\ngoal: A 0 1\n"): "the limit is 10 a side",
            "jigsaw/coffee-break": "A jigsaw has no route to search for",
            "maze/two-plaza": "Did you mean maze/two-plazas?",
        }.items():
            refusal = searches(level)
            assert refusal.status_code == 400
            assert why in refusal.json()["detail"]

        groups = service.http.get("/api/searches/levels").json()
        assert [group["title"] for group in groups] == ["Sokoban", "Maze", "Klotski"]
        assert searches(f"{groups[1]['presets'][-1]}@1").status_code == 200
        wide = f"{'#' * 21}\n#@$.{' ' * 16}#\n{'#' * 21}"
        mixed = service.http.post("/api/levels?name=mixed.xsb", content=f"{wide}\n\n#####\n#@$.#\n#####\n").json()
        [group] = service.http.get("/api/searches/levels", params={"upload": mixed["id"]}).json()
        assert (group["title"], [level["id"] for level in group["levels"]]) == ("mixed.xsb", mixed["ids"][1:])
        assert [searches(level).status_code for level in mixed["ids"]] == [400, 200]
        assert service.http.get("/api/searches/levels", params={"upload": "gone"}).status_code == 404
    assert service.log_file.read_text() == ""
