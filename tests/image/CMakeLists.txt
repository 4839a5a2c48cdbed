find_package(JPEG REQUIRED)
shadecast_test(decode SOURCES decode_test.cpp exr_test.cpp
  LIBRARIES shadecast_image JPEG::JPEG PkgConfig::openexr PkgConfig::codecs)
