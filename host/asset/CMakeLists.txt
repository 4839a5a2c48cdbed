# What importers fill in.
add_library(shadecast_asset INTERFACE)
shadecast_exports(shadecast_asset INTERFACE .)
target_link_libraries(shadecast_asset INTERFACE shadecast_io shadecast_material)
