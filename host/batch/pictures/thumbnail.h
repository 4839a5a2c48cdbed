#pragma once

#include <string_view>

#include "image/image.h"

namespace shadecast {

/// A grey against which both white and black assets show.
inline constexpr Rgba8 backdrop{184, 190, 198, 255};

/// The image over the backdrop, shrunk if need be so that neither side is longer than `side`.
Image thumbnail(const Image& image, int side);

/// Reads a view's picture, whose name ends in .png, .exr or .npy. Floats are clipped to white.
Image decode_picture(std::string_view bytes, std::string_view name);

/// Lays a thin grey line behind the silhouette, so that white shows on a white page and black on a
/// dark one.
void add_outline(Image& image);

/// The fraction of the pixels that the asset covers. In an opaque picture, those are the ones that
/// differ from the first.
double coverage_of(const Image& image);

/// Whether all but one pixel in 10,000 have the colour of the first.
bool is_blank(const Image& image);

}  // namespace shadecast
