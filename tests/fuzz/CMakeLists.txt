# Builds NAME-fuzz from NAME_fuzz.cpp. Its starting inputs are in seeds/NAME.
function(shadecast_fuzzer name)
  add_executable(${name}-fuzz ${name}_fuzz.cpp)
  target_include_directories(${name}-fuzz PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name}-fuzz PRIVATE ${ARGN})
  target_link_options(${name}-fuzz PRIVATE -fsanitize=fuzzer)
endfunction()

foreach(format gltf obj mtl ply stl xyz pdb mmcif off)
  shadecast_fuzzer(${format} shadecast_import)
endforeach()
shadecast_fuzzer(scene shadecast_session)
shadecast_fuzzer(shader shadecast_import shadecast_shaderlab)
