#include "io/json.h"

#include <cmath>

namespace shadecast {

std::string json_line(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string json_file(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

Json json_number(double number) {
  // Stored datasets have an exponent from here on, and their options must read back the same.
  constexpr double min_with_exponent = 1e16;
  const bool whole = std::abs(number) < min_with_exponent && number == std::trunc(number);
  return whole ? Json(static_cast<std::int64_t>(number)) : Json(number);
}

}  // namespace shadecast
