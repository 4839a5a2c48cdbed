include(CMakePackageConfigHelpers)

# What libshadecast and the Python module share. Each adds a back end.
add_library(shadecast_api OBJECT
  cameras.cpp guest.cpp images.cpp render.cpp scene.cpp scene_files.cpp shapes.cpp surfaces.cpp)
shadecast_exports(shadecast_api PUBLIC .)
target_include_directories(shadecast_api PUBLIC include)
target_link_libraries(shadecast_api PUBLIC shadecast_render shadecast_session TBB::tbb ${CMAKE_DL_LIBS})

add_library(shadecast_library SHARED)
add_library(shadecast::shadecast ALIAS shadecast_library)
target_link_libraries(shadecast_library PRIVATE shadecast_api shadecast_cuda)
target_link_options(shadecast_library PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_include_directories(shadecast_library INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_compile_features(shadecast_library INTERFACE cxx_std_20)
# Beside the programs, where it looks for them.
set_target_properties(shadecast_library PROPERTIES
  OUTPUT_NAME shadecast EXPORT_NAME shadecast LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

write_basic_package_version_file(shadecast-config-version.cmake COMPATIBILITY SameMajorVersion)
install(TARGETS shadecast_library EXPORT shadecast-config DESTINATION lib COMPONENT Development)
install(DIRECTORY include/ DESTINATION include COMPONENT Development)
install(EXPORT shadecast-config NAMESPACE shadecast:: DESTINATION lib/cmake/shadecast
  COMPONENT Development)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/shadecast-config-version.cmake
  DESTINATION lib/cmake/shadecast COMPONENT Development)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION share/doc/shadecast COMPONENT Runtime)
