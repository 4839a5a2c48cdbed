from goals import goals
from results import Result


def result(workload, program, count, milliseconds, **stages):
    return Result(workload, program, "", count, "", {"median": milliseconds}, stages=stages)


def verdicts(*results):
    return {g.measure: (g.value, g.verdict()) for g in goals([*results], "ours", "koala (1).obj")}


def test_nothing_is_met_without_a_measurement():
    assert set(verdicts().values()) == {(None, "not measured")}


def test_an_orbit_stands_against_its_own_fastest_peer():
    small, large = "orbit, koala (1).obj, 100", "orbit, koala (1).obj, 100,000"
    found = verdicts(
        result(small, "ours", 64, 2, build=0.6, encode=2),
        result(small, "Embree", 64, 50),
        result(small, "OpenGL", 64, 5),
        result(large, "ours", 64, 1, build=3, encode=9),
        result(large, "Warp", 64, 4),
    )
    assert found["orbit, views/s"] == (32_000, "met")
    assert found[f"{small}, times the fastest peer"] == (2.5, "MISSED")
    assert found[f"{large}, times the fastest peer"] == (4, "met")
    assert found["BVH, ms"] == (0.6, "MISSED")
    assert found["BVH of 16 times the triangles, ms"] == (3, "met")
    assert found["PNG encoding, images/s"] == (32_000, "met")


def test_a_slow_disk_lowers_the_goal_for_many_views():
    workload, measure = "dataset, 10 assets, 150 views", "dataset, 150 views, images/s"
    ours = result(workload, "ours", 10, 1000)
    assert verdicts(ours, result(workload, "copying our files", 10, 900))[measure][1] == "met"
    assert verdicts(ours, result(workload, "copying our files", 10, 700))[measure][1] == "MISSED"
