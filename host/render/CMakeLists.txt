# A program that links this links one of shadecast_cuda and shadecast_sim too.
add_library(shadecast_render STATIC backend.cpp draw_views.cpp output.cpp)
shadecast_exports(shadecast_render PUBLIC .)
target_link_libraries(shadecast_render
  PUBLIC shadecast_device shadecast_scene shadecast_image
  PRIVATE shadecast_cpu shadecast_reference TBB::tbb)
