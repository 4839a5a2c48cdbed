shadecast_test(scene SOURCES scene_test.cpp suns_test.cpp tangents_test.cpp
  LIBRARIES shadecast_render shadecast_session)
