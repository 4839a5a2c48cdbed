pkg_check_modules(deflate REQUIRED IMPORTED_TARGET GLOBAL libdeflate)

add_library(shadecast_io STATIC
  child_process.cpp files.cpp json.cpp limits.cpp programs.cpp stamp.cpp without_folders.cpp work_folder.cpp)
shadecast_exports(shadecast_io PUBLIC .)
target_link_libraries(shadecast_io
  PUBLIC fmt::fmt nlohmann_json::nlohmann_json
  PRIVATE PkgConfig::deflate ${CMAKE_DL_LIBS})
