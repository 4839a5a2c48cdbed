find_package(JPEG REQUIRED)
# Not its CMake package: Debian's complains of Python bindings that we do not need.
pkg_check_modules(openexr REQUIRED IMPORTED_TARGET GLOBAL OpenEXR>=3.1)
pkg_check_modules(codecs REQUIRED IMPORTED_TARGET GLOBAL spng libdeflate libwebp stb)

add_library(shadecast_image STATIC
  block_compression.cpp compare.cpp encode.cpp exr.cpp decode.cpp decode_dds.cpp decode_hdr.cpp
  decode_jpeg.cpp decode_png.cpp decode_stb.cpp decode_tiff.cpp decode_webp.cpp)
shadecast_exports(shadecast_image PUBLIC .)
target_link_libraries(shadecast_image
  PUBLIC shadecast_io shadecast_material
  PRIVATE JPEG::JPEG PkgConfig::openexr PkgConfig::codecs ${CMAKE_DL_LIBS})
# libtiff itself is loaded at run time.
find_path(TIFF_INCLUDE_DIR tiffio.h REQUIRED)
target_include_directories(shadecast_image SYSTEM PRIVATE ${TIFF_INCLUDE_DIR})
