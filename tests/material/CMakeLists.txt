shadecast_test(material SOURCES bsdf_test.cpp LIBRARIES shadecast_scene_data)
set_source_files_properties(bsdf_test.cpp PROPERTIES COMPILE_OPTIONS -O1)
