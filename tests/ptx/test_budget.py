from budget import overruns


def test_a_count_may_grow_by_five_percent_and_no_more():
    budget = {"fox": {"all warp": 20.0, "waits": 3}}
    assert overruns({"fox": {"all warp": 21.0, "waits": 2}}, budget) == []
    assert overruns({"fox": {"all warp": 21.1, "waits": 4}}, budget) == [
        "fox, all warp: 21.1, with a budget of 20.0",
        "fox, waits: 4, with a budget of 3",
    ]
