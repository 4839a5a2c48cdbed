# A folder of headers for both processors, and the folders that it may include.
function(shadecast_headers folder)
  add_library(shadecast_${folder} INTERFACE)
  shadecast_exports(shadecast_${folder} INTERFACE ${folder})
  list(TRANSFORM ARGN PREPEND shadecast_)
  target_link_libraries(shadecast_${folder} INTERFACE ${ARGN})
endfunction()

shadecast_headers(geometry)
shadecast_headers(material geometry)
shadecast_headers(light material)
shadecast_headers(film material)
shadecast_headers(raster material)
shadecast_headers(png film)
shadecast_headers(integrator scene_data)
shadecast_headers(device)

if(TARGET glm::glm-header-only)
  set(glm_target glm::glm-header-only)
else()
  set(glm_target glm::glm)
endif()
target_link_libraries(shadecast_geometry INTERFACE ${glm_target})
# Fused multiply-add would break the symmetry of edge functions.
target_compile_options(shadecast_geometry INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>)
target_link_libraries(shadecast_device INTERFACE ${CMAKE_DL_LIBS})

add_library(shadecast_scene_data STATIC scene/object_order.cpp scene/scene_data.cpp)
shadecast_exports(shadecast_scene_data PUBLIC scene)
target_link_libraries(shadecast_scene_data PUBLIC shadecast_film shadecast_light shadecast_raster)

add_library(shadecast_shader STATIC shader/unity_space.cpp)
shadecast_exports(shadecast_shader PUBLIC shader)
target_link_libraries(shadecast_shader PUBLIC shadecast_integrator)

# A program links one back end: shadecast_cuda or shadecast_sim. Each defines what device/ declares.
if(NOT CMAKE_CUDA_COMPILER_LOADED)
  add_library(shadecast_cuda OBJECT backend/no_cuda.cpp)
  target_link_libraries(shadecast_cuda PUBLIC shadecast_device shadecast_scene_data)
endif()

# The GPU's own folders. Only the back ends, and tests of their insides, see them.
shadecast_headers(runtime device shader)
shadecast_headers(bvh runtime)
shadecast_headers(encode png runtime)
shadecast_headers(backend bvh encode)
if(NOT CMAKE_CUDA_COMPILER_LOADED)
  return()
endif()

set(kernels backend/draw_layered.cu backend/draw_opaque.cu backend/draw_traced.cu
  backend/bake_order.cu backend/list_hits.cu backend/mipmaps.cu backend/shader_pass.cu backend/trial.cu bvh/builder.cu
  encode/png_encoder.cu)
set(host_side backend/draw.cpp backend/gpu_renderer.cpp backend/image_pool.cpp)

add_library(shadecast_cuda OBJECT ${host_side} ${kernels}
  runtime/gpu_fence.cu runtime/gpu_shader.cu runtime/gpu_stream.cu runtime/gpu_survey.cu)
target_link_libraries(shadecast_cuda PRIVATE shadecast_backend CUDA::cudart_static)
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
  add_library(shadecast_sim OBJECT ${host_side} runtime/sim_shader.cpp runtime/sim_stream.cpp)
  foreach(kernel ${kernels})
    file(CONFIGURE OUTPUT sim/${kernel}.cpp CONTENT "#include \"${kernel}\"\n")
    target_sources(shadecast_sim PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/sim/${kernel}.cpp)
  endforeach()
  find_path(THRUST_INCLUDE_DIR thrust/sort.h HINTS ${CUDAToolkit_INCLUDE_DIRS} PATH_SUFFIXES cccl REQUIRED)
  target_include_directories(shadecast_sim SYSTEM PRIVATE ${THRUST_INCLUDE_DIR})
  target_compile_definitions(shadecast_sim PRIVATE THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_TBB)
  target_compile_options(shadecast_sim PRIVATE -UNDEBUG)
  target_link_libraries(shadecast_sim PRIVATE shadecast_backend TBB::tbb)
endif()
