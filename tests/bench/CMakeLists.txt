find_package(benchmark REQUIRED)

add_executable(import-bench EXCLUDE_FROM_ALL import_bench.cpp)
target_include_directories(import-bench PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(import-bench PRIVATE shadecast_import benchmark::benchmark PkgConfig::assimp)

add_executable(png-bench EXCLUDE_FROM_ALL png_bench.cpp)
target_link_libraries(png-bench PRIVATE shadecast_image shadecast_import PkgConfig::codecs)

if(TARGET shadecast_sim)
  add_executable(tree-stats EXCLUDE_FROM_ALL tree_stats.cpp)
  target_link_libraries(tree-stats PRIVATE shadecast_bench shadecast_bvh shadecast_cpu shadecast_sim)
endif()
add_subdirectory(peers EXCLUDE_FROM_ALL)

add_executable(api-bench EXCLUDE_FROM_ALL api_bench.cpp)
target_link_libraries(api-bench PRIVATE shadecast::shadecast)
