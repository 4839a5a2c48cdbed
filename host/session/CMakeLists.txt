add_library(shadecast_session STATIC
  documents.cpp guard_inputs.cpp key_effects.cpp loader.cpp placement.cpp poser.cpp up_option.cpp
  variation.cpp views/read_cameras.cpp views/read_colmap.cpp views/views.cpp)
shadecast_exports(shadecast_session PUBLIC .)
target_link_libraries(shadecast_session PUBLIC shadecast_scene shadecast_import
  PRIVATE shadecast_reshape TBB::tbb)
