#pragma once

#include "asset/asset.h"
#include "io/limits.h"

// Models for benchmarks. Each is the same on every machine, and ready to draw.

namespace shadecast {

/// A closed, bumpy ball with 4 * rings * rings triangles.
Asset bumpy_ball(int rings);

/// Spheres at random places in the unit ball, which together fill a fiftieth of it.
Asset random_spheres(std::size_t count);

/// Splits each triangle into four, `times` over. The shape stays.
Asset subdivided(Asset asset, int times, const Limits& limits);

}  // namespace shadecast
