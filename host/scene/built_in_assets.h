#pragma once

#include <memory>

#include "asset/asset.h"

namespace shadecast {

/// Every sphere object places this one.
std::shared_ptr<const Asset> unit_sphere();

/// The same as triangles, with the same texture coordinates.
std::shared_ptr<const Asset> unit_sphere_mesh();

}  // namespace shadecast
