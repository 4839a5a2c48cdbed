shadecast_test(film SOURCES tone_map_test.cpp LIBRARIES shadecast_film)
