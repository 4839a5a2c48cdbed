find_package(embree REQUIRED)
add_library(shadecast_embree INTERFACE)
target_link_libraries(shadecast_embree INTERFACE embree)
target_compile_definitions(shadecast_embree INTERFACE
  SHADECAST_EMBREE_HEADER=<embree${embree_VERSION_MAJOR}/rtcore.h>)

add_library(shadecast_reference STATIC cpu_renderer.cpp cpu_shaders.cpp embree_scene.cpp)
shadecast_exports(shadecast_reference PUBLIC .)
target_link_libraries(shadecast_reference
  PUBLIC shadecast_io shadecast_scene_data
  PRIVATE shadecast_embree shadecast_shader TBB::tbb)
# The shading is the inner loop of the CPU back end. Its four variants fill the room that GCC gives
# one file for inlining, and a call in the middle of the arithmetic costs a tenth of the time.
set(inlining $<$<CXX_COMPILER_ID:GNU>:--param=large-function-growth=1000$<SEMICOLON>--param=inline-unit-growth=200>)
if(NOT SHADECAST_SANITIZE)
  set_source_files_properties(cpu_renderer.cpp PROPERTIES COMPILE_OPTIONS
    "-fno-trapping-math;${inlining};$<$<CONFIG:Release>:-O3>")
endif()
