#pragma once

#include <functional>

#include "asset/provenance.h"

namespace shadecast {

/// Runs `work` now, and again whenever a file that it has noted in its argument is saved. What it
/// throws is printed. Only a signal ends this.
[[noreturn]] void watch(const std::function<void(Provenance&)>& work);

}  // namespace shadecast
