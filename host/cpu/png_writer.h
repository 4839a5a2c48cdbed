#pragma once

#include <string>

#include "kernel/png/pieces.h"

namespace shadecast {

/// The file that a GPU would make of one image of a stack. `head` is all that precedes the pixels'
/// chunk.
std::string write_png(const Pieces& pieces, std::size_t view, std::string_view head);

/// Whether even 15 bits for each byte stay within that chunk's length of 2 GiB.
inline bool fits_one_chunk(const Pieces& pieces) { return pieces.bytes_from(0, 0) < 1U << 30; }

}  // namespace shadecast
