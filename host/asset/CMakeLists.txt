# What importers fill in.
add_library(shadecast_asset STATIC animation.cpp atoms.cpp counts.cpp pose.cpp)
shadecast_exports(shadecast_asset PUBLIC .)
target_link_libraries(shadecast_asset PUBLIC shadecast_io shadecast_material)

# These two are targets of their own, so that the importers do not link what they need.
add_library(shadecast_repair STATIC
  repair/core.cpp repair/normals.cpp repair/point_spacing.cpp repair/repair.cpp repair/tangents.cpp)
target_link_libraries(shadecast_repair PUBLIC shadecast_asset PRIVATE shadecast_image TBB::tbb)

# The shape itself, which some pipelines want beside the cameras.
add_library(shadecast_surface STATIC
  surface/crease_samples.cpp surface/surface_ply.cpp surface/surface_samples.cpp)
target_link_libraries(shadecast_surface PUBLIC shadecast_asset shadecast_scene_data)
