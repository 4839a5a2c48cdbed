find_path(SPIRV_INCLUDE_DIR spirv/unified1/spirv.hpp REQUIRED)

set(sources
  parse/pass_state.cpp parse/plan.cpp parse/program_text.cpp parse/shader_file.cpp
  parse/token_editor.cpp parse/tokens.cpp
  hlsl/dialect.cpp hlsl/hlsl.cpp hlsl/redefinitions.cpp hlsl/surface.cpp hlsl/surface_facts.cpp
  spirv/operations.cpp spirv/scalar_code.cpp spirv/spirv_module.cpp spirv/stage.cpp
  spirv/uniforms.cpp
  generate/generate.cpp generate/link.cpp
  compile/compiled_shader.cpp compile/disk_cache.cpp compile/nvrtc.cpp compile/tools.cpp)

set(library shader/library/arithmetic.c material/texture_filter.h light/surroundings.h shader/abi.h
  shader/library/context.c shader/library/corners.c shader/library/sampling.c)
list(TRANSFORM library PREPEND ${PROJECT_SOURCE_DIR}/cuda/)
set(microfacets ${PROJECT_SOURCE_DIR}/cuda/material/microfacets.h)
file(GLOB includes CONFIGURE_DEPENDS include/*.cginc)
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
target_link_libraries(shadecast_shaderlab PUBLIC shadecast_io shadecast_shader PRIVATE ${CMAKE_DL_LIBS})
