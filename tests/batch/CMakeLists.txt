shadecast_test(batch SOURCES gpu_share_test.cpp LIBRARIES shadecast_batch)

# The other tests here are pytest files. They preload this to make chosen files crash, hang or not
# fit.
add_library(batch-faults MODULE faults.cpp)
target_link_libraries(batch-faults PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(batch-faults PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
