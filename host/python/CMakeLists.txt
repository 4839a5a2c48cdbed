find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

nanobind_build_library(nanobind-static AS_SYSINCLUDE)
target_compile_options(nanobind-static PRIVATE -w)
add_library(shadecast_bindings OBJECT dlpack.cpp module.cpp)
shadecast_exports(shadecast_bindings PRIVATE .)
target_compile_definitions(shadecast_bindings PRIVATE SHADECAST_VERSION="${PROJECT_VERSION}")
target_link_libraries(shadecast_bindings PUBLIC shadecast_api nanobind-static PRIVATE shadecast_cpu)
nanobind_opt_size(shadecast_bindings)

# Lays out an importable package in build/NAME, from links to the sources and to the programs.
function(shadecast_package name back_end program)
  set(package ${PROJECT_BINARY_DIR}/${name}/shadecast)
  add_library(${name} MODULE)
  target_link_libraries(${name} PRIVATE shadecast_bindings shadecast_api ${back_end})
  target_link_options(${name} PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  nanobind_extension(${name})
  set_target_properties(${name} PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})
  add_dependencies(${name} ${program})
  file(GLOB sources CONFIGURE_DEPENDS shadecast/*.py*)
  file(MAKE_DIRECTORY ${package})
  foreach(file ${sources} ${PROJECT_BINARY_DIR}/shadecast-assimp)
    cmake_path(GET file FILENAME link)
    file(CREATE_LINK ${file} ${package}/${link} SYMBOLIC)
  endforeach()
  file(CREATE_LINK ${PROJECT_BINARY_DIR}/${program} ${package}/shadecast SYMBOLIC)
endfunction()

shadecast_package(python shadecast_cuda shadecast)
if(TARGET shadecast_sim)
  shadecast_package(python-sim shadecast_sim shadecast-sim)
endif()

# Only on request, as the prefix is then a site-packages folder.
install(TARGETS python shadecast shadecast-assimp DESTINATION shadecast
  COMPONENT Python EXCLUDE_FROM_ALL)
install(FILES _shadecast_command.py DESTINATION . COMPONENT Python EXCLUDE_FROM_ALL)
install(DIRECTORY shadecast DESTINATION . COMPONENT Python EXCLUDE_FROM_ALL
  PATTERN __pycache__ EXCLUDE)
if(SKBUILD)
  install(PROGRAMS ../batch/slurm/shadecast.sbatch DESTINATION ${SKBUILD_DATA_DIR}/share/shadecast
    COMPONENT Python EXCLUDE_FROM_ALL)
endif()
