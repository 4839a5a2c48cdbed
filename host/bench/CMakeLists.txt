# The orbit workload, for `shadecast bench` and for the peers in tests/bench.
add_library(shadecast_bench STATIC models.cpp orbit.cpp self_check.cpp)
shadecast_exports(shadecast_bench PUBLIC .)
target_link_libraries(shadecast_bench PUBLIC shadecast_render shadecast_session)
