find_package(PNG REQUIRED)
find_package(ZLIB REQUIRED)

# The same tests run on the CPU, the reference and the simulator, and as gpu-tests on a real GPU.
add_library(render-cases OBJECT baked_gloss_test.cpp baked_light_test.cpp
  formulas_test.cpp frames_test.cpp instances_test.cpp layers_test.cpp rasteriser_test.cpp
  picture_test.cpp rays_test.cpp render_fixture.cpp self_check_test.cpp shader_test.cpp
  transport_test.cpp)
target_include_directories(render-cases PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(render-cases PUBLIC shadecast_gpu shadecast_bench shadecast_cpu
  GTest::gtest PNG::PNG ZLIB::ZLIB)
target_compile_options(render-cases PRIVATE -O0)
# Brute force needs the optimiser.
set_source_files_properties(bvh_test.cpp PROPERTIES COMPILE_OPTIONS -O1)

if(TARGET shadecast_sim)
  target_sources(render-cases PRIVATE bvh_test.cpp png_test.cpp)
  shadecast_test(render SOURCES simulator_test.cpp LIBRARIES render-cases shadecast_sim)
  add_executable(gpu-tests image_pool_test.cpp)
  target_link_libraries(gpu-tests PRIVATE render-cases shadecast_cuda CUDA::cudart_static GTest::gtest_main)
  add_dependencies(cpp-tests gpu-tests)
  add_test(NAME gpu COMMAND gpu-tests --gtest_brief=1 --gtest_filter=*/cuda)
  set_tests_properties(gpu PROPERTIES SKIP_REGULAR_EXPRESSION "PASSED  \\] 0 tests")
else()
  shadecast_test(render LIBRARIES render-cases shadecast_cuda)
endif()
