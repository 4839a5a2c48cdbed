#pragma once

#include <array>
#include <cstdint>

#include "kernel/material/rgba8.h"

// Direct3D's formats of 4 x 4 texels a block. BC1 and BC4 take 8 bytes, and the others 16.

namespace shadecast {

using TexelBlock = std::array<Rgba8, 16>;

TexelBlock decode_bc1(const std::uint8_t* block);
TexelBlock decode_bc2(const std::uint8_t* block);
TexelBlock decode_bc3(const std::uint8_t* block);
/// One channel, as grey.
TexelBlock decode_bc4(const std::uint8_t* block);
/// Two channels of a normal map. Blue completes the unit vector.
TexelBlock decode_bc5(const std::uint8_t* block);
/// These two map -1..1 to 0..255.
TexelBlock decode_signed_bc4(const std::uint8_t* block);
TexelBlock decode_signed_bc5(const std::uint8_t* block);
TexelBlock decode_bc7(const std::uint8_t* block);

}  // namespace shadecast
