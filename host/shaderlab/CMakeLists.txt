find_path(SPIRV_INCLUDE_DIR spirv/unified1/spirv.hpp REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(yaml REQUIRED IMPORTED_TARGET GLOBAL yaml-0.1)

set(sources
  parse/pass_state.cpp parse/plan.cpp parse/program_text.cpp parse/shader_file.cpp
  parse/subshader_choice.cpp parse/tokens.cpp parse/unity_includes.cpp
  project/material_file.cpp project/stock_shaders.cpp project/texture_import.cpp
  project/unity_project.cpp project/unity_yaml.cpp
  hlsl/hlsl.cpp hlsl/surface.cpp hlsl/surface_facts.cpp
  typed/conversions.cpp typed/cursor.cpp typed/declarations.cpp typed/expression_reader.cpp
  typed/intrinsics.cpp typed/operators.cpp typed/output.cpp typed/scope.cpp typed/statements.cpp
  typed/type.cpp typed/unknown_names.cpp
  spirv/operations.cpp spirv/scalar_code.cpp spirv/spirv_module.cpp spirv/stage.cpp
  spirv/uniforms.cpp
  generate/coverage.cpp generate/generate.cpp generate/link.cpp generate/shadow_lookups.cpp
  compile/compiled_shader.cpp compile/disk_cache.cpp compile/nvrtc.cpp compile/tools.cpp)

set(library shader/library/arithmetic.c material/texture_filter.h light/surroundings.h shader/abi.h
  shader/library/context.c shader/library/corners.c shader/library/sampling.c
  shader/library/cube_maps.c)
list(TRANSFORM library PREPEND ${PROJECT_SOURCE_DIR}/cuda/kernel/)
set(microfacets ${PROJECT_SOURCE_DIR}/cuda/kernel/material/microfacets.h)
file(GLOB includes CONFIGURE_DEPENDS include/*.cginc include/urp/*.hlsl)
add_custom_command(OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp
  COMMAND ${CMAKE_COMMAND} "-DINCLUDES=${includes}" "-DLIBRARY=${library}"
    -DMICROFACETS=${microfacets}
    "-DSOURCES=${sources};spirv/patterns.h" -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp -P embed.cmake
  DEPENDS embed.cmake spirv/patterns.h ${includes} ${library} ${microfacets} ${sources}
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  VERBATIM)

add_library(shadecast_shaderlab STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)
shadecast_exports(shadecast_shaderlab PUBLIC .)
target_include_directories(shadecast_shaderlab PRIVATE ${SPIRV_INCLUDE_DIR})
target_compile_definitions(shadecast_shaderlab PRIVATE
  SHADECAST_CUDA_MAJOR=$<IF:$<BOOL:${CUDAToolkit_FOUND}>,${CUDAToolkit_VERSION_MAJOR},0>)
# Its time goes to the compilers that it runs, so optimising it would only slow the build.
target_compile_options(shadecast_shaderlab PRIVATE -Og)
target_link_libraries(shadecast_shaderlab PUBLIC shadecast_asset shadecast_image shadecast_shader
  PRIVATE PkgConfig::yaml ${CMAKE_DL_LIBS})

# Runs compiled shaders over a finished scene, so it comes after host/scene, which compiles them.
add_library(shadecast_reshape STATIC reshape/find_shells.cpp reshape/reshape.cpp
  reshape/shader_calls.cpp reshape/shadow_mask.cpp reshape/shell_geometry.cpp)
target_link_libraries(shadecast_reshape PUBLIC shadecast_scene PRIVATE TBB::tbb)
