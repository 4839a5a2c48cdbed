find_package(CLI11 REQUIRED)

add_library(shadecast_cli OBJECT
  arguments.cpp batch.cpp bench.cpp compare.cpp doctor.cpp info.cpp main.cpp
  picture_options.cpp progress_line.cpp render.cpp report.cpp warnings.cpp watch.cpp)
shadecast_exports(shadecast_cli PRIVATE .)
target_compile_definitions(shadecast_cli PRIVATE SHADECAST_VERSION="${PROJECT_VERSION}")
target_link_libraries(shadecast_cli PUBLIC shadecast_batch shadecast_bench PRIVATE CLI11::CLI11)
# Parsing takes microseconds, and optimising CLI11 half a minute.
set_source_files_properties(arguments.cpp PROPERTIES COMPILE_OPTIONS -O0)

add_executable(shadecast)
target_link_libraries(shadecast PRIVATE shadecast_cli shadecast_cuda)
install(TARGETS shadecast DESTINATION bin COMPONENT Runtime)

if(TARGET shadecast_sim)
  add_executable(shadecast-sim)
  target_link_libraries(shadecast-sim PRIVATE shadecast_cli shadecast_sim)
endif()
