shadecast_test(film SOURCES edge_filter_test.cpp glossy_filter_test.cpp tone_map_test.cpp
  LIBRARIES shadecast_film shadecast_integrator)
