find_package(embree REQUIRED)
add_library(shadecast_embree INTERFACE)
target_link_libraries(shadecast_embree INTERFACE embree)
target_compile_definitions(shadecast_embree INTERFACE
  SHADECAST_EMBREE_HEADER=<embree${embree_VERSION_MAJOR}/rtcore.h>)

pkg_check_modules(deflate REQUIRED IMPORTED_TARGET GLOBAL libdeflate)
set(lane_loops lane_film.cpp lane_look_ups.cpp lane_maps.cpp lane_rays.cpp lane_shading.cpp
  lane_spheres.cpp lane_surfaces.cpp)
set(inner_loops ${lane_loops} band.cpp band_film.cpp band_passes.cpp band_picture.cpp
  band_shaders.cpp batch_shader.cpp cpu_device.cpp png_writer.cpp view_bins.cpp)
add_library(shadecast_cpu STATIC ${inner_loops} cpu_renderer.cpp cpu_shaders.cpp embree_scene.cpp
  host_renderer.cpp lazy_bake.cpp primitive_runs.cpp)
# No vector is passed to a call that is not inlined.
target_compile_options(shadecast_cpu PRIVATE -fopenmp-simd -Wno-psabi)
shadecast_exports(shadecast_cpu PUBLIC .)
target_link_libraries(shadecast_cpu
  PUBLIC shadecast_io shadecast_shader
  PRIVATE shadecast_embree shadecast_png PkgConfig::deflate TBB::tbb)
# A call in the middle of the shading's arithmetic costs a tenth of the time.
set(inlining $<$<CXX_COMPILER_ID:GNU>:--param=large-function-growth=1000$<SEMICOLON>--param=inline-unit-growth=200>)
if(NOT SHADECAST_SANITIZE)
  set_source_files_properties(${inner_loops} PROPERTIES COMPILE_OPTIONS
    "-fno-trapping-math;${inlining};$<$<CONFIG:Release>:-O3>")
  # These passes multiply the branches that GCC must turn into selections.
  set_property(SOURCE ${lane_loops} APPEND PROPERTY COMPILE_OPTIONS
    $<$<CXX_COMPILER_ID:GNU>:-fno-tree-pre$<SEMICOLON>-fno-tree-sink$<SEMICOLON>-fno-thread-jumps>)
endif()
