set(sources bsdf_sampling_test.cpp chi_squared.cpp chi_squared_test.cpp light_sampling_test.cpp)
shadecast_test(sampling SOURCES ${sources} LIBRARIES shadecast_scene shadecast_image)
# Millions of samples need the optimiser.
set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS -O1)
