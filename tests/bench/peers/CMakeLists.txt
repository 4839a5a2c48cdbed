# Other renderers, to time shadecast against. The target `peers` builds all that this machine can.
find_package(CLI11 REQUIRED)
# They never draw with our kernels, so they take the stand-in for the CUDA back end.
add_library(peer-main OBJECT main.cpp stock_stb.cpp ${PROJECT_SOURCE_DIR}/cuda/gpu/no_cuda.cpp)
target_link_libraries(peer-main PUBLIC shadecast_bench shadecast_device shadecast_integrator
  shadecast_cpu TBB::tbb CLI11::CLI11)
target_compile_options(peer-main PRIVATE -Wno-unused-function)
add_custom_target(peers)

function(shadecast_peer name)
  add_executable(peer-${name} ${name}_peer.cpp)
  target_link_libraries(peer-${name} PRIVATE peer-main ${ARGN})
  add_dependencies(peers peer-${name})
endfunction()

shadecast_peer(embree shadecast_embree)
# A user would build for their own machine. Any that holds an H100 has AVX2.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  target_compile_options(peer-embree PRIVATE -mavx2 -mfma)
endif()

find_package(OpenGL COMPONENTS OpenGL EGL QUIET)
if(TARGET OpenGL::EGL AND TARGET OpenGL::OpenGL)
  shadecast_peer(opengl OpenGL::EGL OpenGL::OpenGL)
endif()

if(CMAKE_CUDA_COMPILER_LOADED)
  add_executable(peer-context context.cu)
  add_dependencies(peers peer-context)
endif()
