#pragma once

#include <glm/glm.hpp>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "scene/read/json_field.h"

// JSON for the rest of the batch code, which so never compiles the JSON library's header.

namespace shadecast {

/// Parsed JSON that owns what its fields borrow.
class JsonText {
 public:
  JsonText(std::string_view text, std::string file);
  JsonText(const JsonText&) = delete;
  JsonText& operator=(const JsonText&) = delete;

  Field root() const { return {*json_, file_}; }

 private:
  std::string file_;
  std::shared_ptr<const nlohmann::json> json_;
};

/// A JSON string. Bytes that are not UTF-8 become U+FFFD.
std::string json_string(std::string_view text);
/// The shortest text that reads back as the same double.
std::string json_number(double number);
std::string json_vector(glm::dvec3 vector);
/// By rows.
std::string json_matrix(const glm::dmat3& matrix);
std::string json_matrix(const glm::dmat4& matrix);
/// Of items that are JSON already. With `lines`, each gets a line of its own.
std::string json_list(std::span<const std::string> items, bool lines = false);

/// Writes an object's members in the order given.
class JsonObject {
 public:
  JsonObject& json(std::string_view key, std::string_view value);
  JsonObject& text(std::string_view key, std::string_view value) {
    return json(key, json_string(value));
  }
  JsonObject& number(std::string_view key, double value) { return json(key, json_number(value)); }
  JsonObject& add(const JsonObject& others);

  std::string line() const;
  /// A line for each member, and a final newline.
  std::string file() const;

 private:
  std::vector<std::string> members_;
};

}  // namespace shadecast
