#pragma once

#include <nlohmann/json_fwd.hpp>
#include <vector>

namespace shadecast {

/// Brings the JSON of an asset.json to `batch_format_version`, in memory. No other code knows an
/// earlier version. Returns the options as today's release would record them; there are several
/// sets where the record does not say which of them it means.
std::vector<nlohmann::json> upgrade_record(nlohmann::json& record);

}  // namespace shadecast
