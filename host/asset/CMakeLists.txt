# What importers fill in.
add_library(shadecast_asset STATIC animation.cpp atoms.cpp pose.cpp)
shadecast_exports(shadecast_asset PUBLIC .)
target_link_libraries(shadecast_asset PUBLIC shadecast_io shadecast_material)
