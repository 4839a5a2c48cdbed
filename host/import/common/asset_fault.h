#pragma once

#include <string_view>

#include "asset/asset.h"

namespace shadecast {

/// Which of the promises in asset/asset.h is broken. Empty if none is.
std::string_view asset_fault(const Asset& asset);

}  // namespace shadecast
