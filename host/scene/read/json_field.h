#pragma once

#include <glm/glm.hpp>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/error.h"
#include "io/limits.h"

namespace shadecast {

/// Parses JSON with comments. A syntax error names the line; a key given twice is an error too.
nlohmann::json parse_json(std::string_view text, std::string_view file, const Limit& nesting);

/// "did you mean ...?" for a near miss, and otherwise the list of names.
std::string suggest(std::string_view wrong, std::span<const std::string_view> known);

/// A JSON value that knows its place, so that each complaint names the file and the key.
class Field {
 public:
  /// `value` and `file` must outlive the field.
  Field(const nlohmann::json& value, std::string_view file, std::string place = {})
      : value_(&value), file_(file), place_(std::move(place)) {}

  template <class... Args>
  [[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) const {
    throw Error("{}: {}{}{}", file_, place_, place_.empty() ? "" : ": ",
                fmt::format(format, std::forward<Args>(args)...));
  }

  bool is_object() const;
  bool is_array() const;
  bool is_string() const;
  bool is_boolean() const;

  /// Requires an object with no other keys than these.
  void allow_keys(std::initializer_list<std::string_view> keys) const;
  /// Refuses an object that has both keys.
  void exclude(const char* first, const char* second) const;
  std::optional<Field> find(const char* key) const;
  Field require(const char* key, std::string_view example) const;
  std::vector<std::pair<std::string, Field>> members() const;
  std::vector<Field> elements() const;

  bool boolean() const;
  std::string string() const;
  /// The default range leaves room to square a number in a float.
  double number(double least = -1e18, double most = 1e18) const;
  double positive() const;
  int integer(int least, int most) const;
  std::vector<double> numbers(std::size_t fewest, std::size_t most) const;
  glm::dvec3 vector() const;
  /// Unit length.
  glm::dvec3 direction() const;
  /// Numbers or "#rrggbb". Alpha is 1 unless allowed and given.
  glm::vec4 color(bool allow_alpha = false) const;

  /// The `value` of the table's entry whose `name` this is.
  template <class Table>
  auto choice(const Table& table) const {
    std::vector<std::string_view> names;
    for (const auto& entry : table) names.push_back(entry.name);
    return table[index_in(names)].value;
  }
  std::size_t index_in(std::span<const std::string_view> names) const;

 private:
  [[noreturn]] void expected(std::string_view what) const;
  Field child(const nlohmann::json& value, std::string_view key) const;

  const nlohmann::json* value_;
  std::string_view file_;
  std::string place_;
};

template <class Value>
struct Choice {
  std::string_view name;
  Value value;
};

}  // namespace shadecast
