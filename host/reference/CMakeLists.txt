add_library(shadecast_reference STATIC plain_integrator.cpp reference_renderer.cpp)
shadecast_exports(shadecast_reference PUBLIC .)
target_link_libraries(shadecast_reference PUBLIC shadecast_scene_data PRIVATE shadecast_cpu TBB::tbb)
