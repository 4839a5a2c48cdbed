# geometry/ and shading/: headers for both processors. No target here has host/ on its include path.
add_library(shadecast_shading INTERFACE)
target_include_directories(shadecast_shading INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
if(TARGET glm::glm-header-only)
  set(glm_target glm::glm-header-only)
else()
  set(glm_target glm::glm)
endif()
target_link_libraries(shadecast_shading INTERFACE ${glm_target})
# Fused multiply-add would break the symmetry of edge functions.
target_compile_options(shadecast_shading INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>)

add_library(shadecast_scene_data STATIC scene_data.cpp shader_pass/unity_space.cpp)
target_link_libraries(shadecast_scene_data PUBLIC shadecast_shading)

# A program links one back end: shadecast_cuda or shadecast_sim.
if(NOT CMAKE_CUDA_COMPILER_LOADED)
  add_library(shadecast_cuda OBJECT no_cuda.cpp)
  target_link_libraries(shadecast_cuda PUBLIC shadecast_scene_data ${CMAKE_DL_LIBS})
  return()
endif()

set(kernels bvh/builder.cu draw.cu encode/png_encoder.cu shader_pass/shader_pass.cu trial.cu)

add_library(shadecast_cuda OBJECT
  image_pool.cpp renderer.cpp ${kernels}
  runtime/gpu_fence.cu runtime/gpu_shader.cu runtime/gpu_stream.cu runtime/gpu_survey.cu)
target_link_libraries(shadecast_cuda PUBLIC shadecast_scene_data PRIVATE CUDA::cudart_static)
add_library(shadecast_nvcc_options INTERFACE)
# nvcc drops a call to a host function from device code, and in a system header it does so without a
# word. So it gets glm through a link, as our own header, and such a call is an error.
get_target_property(glm_folders ${glm_target} INTERFACE_INCLUDE_DIRECTORIES)
list(GET glm_folders 0 glm_folder)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/checked)
file(CREATE_LINK ${glm_folder}/glm ${CMAKE_CURRENT_BINARY_DIR}/checked/glm SYMBOLIC)
target_include_directories(shadecast_nvcc_options INTERFACE
  $<$<COMPILE_LANGUAGE:CUDA>:${CMAKE_CURRENT_BINARY_DIR}/checked>)
# From 1.0.2 glm calls std::plus and its kin, which takes relaxed constexpr. That compiles a read of
# a host table to a trap, which tests/ptx looks for. The warnings left out are glm's own.
set(nvcc_options -lineinfo -Xfatbin=-compress-all --expt-relaxed-constexpr
  -Werror=cross-execution-space-call -diag-error=20011,20014
  -diag-suppress=3012,20012 -Xcompiler=-Wno-volatile)
target_compile_options(shadecast_nvcc_options INTERFACE
  "$<$<COMPILE_LANGUAGE:CUDA>:${nvcc_options}>"
  "$<$<AND:$<COMPILE_LANGUAGE:CUDA>,$<BOOL:${SHADECAST_WERROR}>>:-Werror=all-warnings>")
target_link_libraries(shadecast_cuda PRIVATE shadecast_nvcc_options)

if(SHADECAST_TESTS)
  # The same kernels through the C++ compiler, with assertions on and only the runtime swapped.
  add_library(shadecast_sim OBJECT
    image_pool.cpp renderer.cpp runtime/sim_shader.cpp runtime/sim_stream.cpp)
  foreach(kernel ${kernels})
    file(CONFIGURE OUTPUT sim/${kernel}.cpp CONTENT "#include \"${kernel}\"\n")
    target_sources(shadecast_sim PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/sim/${kernel}.cpp)
  endforeach()
  find_path(THRUST_INCLUDE_DIR thrust/sort.h HINTS ${CUDAToolkit_INCLUDE_DIRS} PATH_SUFFIXES cccl REQUIRED)
  target_include_directories(shadecast_sim SYSTEM PRIVATE ${THRUST_INCLUDE_DIR})
  target_compile_definitions(shadecast_sim PRIVATE THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_TBB)
  target_compile_options(shadecast_sim PRIVATE -UNDEBUG)
  target_link_libraries(shadecast_sim PUBLIC shadecast_scene_data PRIVATE TBB::tbb)
endif()
