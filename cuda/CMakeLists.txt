# A folder of headers, and the folders that it may include.
function(shadecast_headers folder)
  cmake_path(GET folder FILENAME name)
  add_library(shadecast_${name} INTERFACE)
  shadecast_exports(shadecast_${name} INTERFACE ${folder})
  list(TRANSFORM ARGN PREPEND shadecast_)
  target_link_libraries(shadecast_${name} INTERFACE ${ARGN})
endfunction()

shadecast_headers(kernel/geometry)
shadecast_headers(kernel/material geometry)
shadecast_headers(kernel/light material)
shadecast_headers(kernel/film material)
shadecast_headers(kernel/raster material)
shadecast_headers(kernel/png film)
shadecast_headers(kernel/integrator scene_data)
shadecast_headers(kernel/wavefront integrator)
shadecast_headers(gpu/device)

if(TARGET glm::glm-header-only)
  set(glm_target glm::glm-header-only)
else()
  set(glm_target glm::glm)
endif()
target_link_libraries(shadecast_geometry INTERFACE ${glm_target})
# Fused multiply-add would break the symmetry of edge functions.
target_compile_options(shadecast_geometry INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>)
target_link_libraries(shadecast_device INTERFACE ${CMAKE_DL_LIBS})

add_library(shadecast_scene_data STATIC kernel/scene/raster_choice.cpp kernel/scene/scene_data.cpp)
shadecast_exports(shadecast_scene_data PUBLIC kernel/scene)
target_link_libraries(shadecast_scene_data PUBLIC shadecast_film shadecast_light shadecast_raster)

add_library(shadecast_shader STATIC kernel/shader/unity_space.cpp)
shadecast_exports(shadecast_shader PUBLIC kernel/shader)
target_link_libraries(shadecast_shader PUBLIC shadecast_wavefront)

# A program links one back end: shadecast_cuda or shadecast_sim. Each defines what gpu/device/ declares.
if(NOT CMAKE_CUDA_COMPILER_LOADED)
  add_library(shadecast_cuda OBJECT gpu/no_cuda.cpp)
  target_link_libraries(shadecast_cuda PUBLIC shadecast_device shadecast_scene_data)
endif()

# The GPU's own folders. Only the back ends, and tests of their insides, see them.
shadecast_headers(gpu/runtime device shader)
shadecast_headers(gpu/bvh runtime)
shadecast_headers(gpu/encode png runtime)
shadecast_headers(gpu bvh encode)
if(NOT CMAKE_CUDA_COMPILER_LOADED)
  return()
endif()

set(kernels gpu/wavefront.cu gpu/draw_layered.cu gpu/draw_opaque.cu gpu/draw_waves.cu
  gpu/rasterise.cu gpu/mipmaps.cu gpu/shader_pass.cu gpu/trial.cu gpu/bvh/builder.cu
  gpu/encode/png_encoder.cu)
set(host_side gpu/draw.cpp gpu/gpu_renderer.cpp gpu/image_pool.cpp)

add_library(shadecast_cuda OBJECT ${host_side} ${kernels}
  gpu/runtime/gpu_fence.cu gpu/runtime/gpu_shader.cu gpu/runtime/gpu_stream.cu gpu/runtime/gpu_survey.cu)
target_link_libraries(shadecast_cuda PRIVATE shadecast_gpu CUDA::cudart_static)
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
  # tests/ptx runs the very PTX that went into these objects.
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/kept)
  target_compile_options(shadecast_cuda PRIVATE
    "$<$<COMPILE_LANGUAGE:CUDA>:--keep;--keep-dir=${CMAKE_CURRENT_BINARY_DIR}/kept>")

  # The same kernels through the C++ compiler, with assertions on and only the runtime swapped.
  add_library(shadecast_sim OBJECT ${host_side} gpu/runtime/sim_shader.cpp gpu/runtime/sim_stream.cpp)
  foreach(kernel ${kernels})
    file(CONFIGURE OUTPUT sim/${kernel}.cpp CONTENT "#include \"${kernel}\"\n")
    target_sources(shadecast_sim PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/sim/${kernel}.cpp)
  endforeach()
  find_path(THRUST_INCLUDE_DIR thrust/sort.h HINTS ${CUDAToolkit_INCLUDE_DIRS} PATH_SUFFIXES cccl REQUIRED)
  target_include_directories(shadecast_sim SYSTEM PRIVATE ${THRUST_INCLUDE_DIR})
  target_compile_definitions(shadecast_sim PRIVATE THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_TBB)
  target_compile_options(shadecast_sim PRIVATE -UNDEBUG)
  target_link_libraries(shadecast_sim PRIVATE shadecast_gpu TBB::tbb)
endif()
