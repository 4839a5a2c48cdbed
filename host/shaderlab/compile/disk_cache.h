#pragma once

#include <functional>
#include <string>

namespace shadecast::shaderlab {

/// What `make` gave when this key was last asked for, by any process. An entry that is missing or
/// damaged is made afresh, and a cache that cannot be written is done without.
///
/// The folder is $SHADECAST_CACHE, or else shadecast in the user's cache folder.
std::string cached(const std::string& key, const std::function<std::string()>& make);

}  // namespace shadecast::shaderlab
