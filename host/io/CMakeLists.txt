add_library(shadecast_io STATIC child_process.cpp files.cpp limits.cpp programs.cpp)
shadecast_exports(shadecast_io PUBLIC .)
target_link_libraries(shadecast_io PUBLIC fmt::fmt PRIVATE ${CMAKE_DL_LIBS})
