#pragma once

#include <nlohmann/json.hpp>
#include <string>

// The JSON that we write. Members keep their order, and bytes that are not UTF-8 become U+FFFD.

namespace shadecast {

using Json = nlohmann::ordered_json;

/// Without spaces or a final newline.
std::string json_line(const Json& json);
/// Indented, with a final newline.
std::string json_file(const Json& json);

/// A whole number is written without a point, and so -0 as 0.
Json json_number(double number);

}  // namespace shadecast
