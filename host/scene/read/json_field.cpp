#include "scene/read/json_field.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>
#include <numeric>
#include <set>

namespace shadecast {
namespace {

using Json = nlohmann::json;

/// A first pass over the text, for what the parser would take silently or report without a place.
class Checker final : public Json::json_sax_t {
 public:
  Checker(std::string_view text, std::string_view file, const Limit& nesting)
      : text_(text), file_(file), nesting_(nesting) {}

  bool null() override { return true; }
  bool boolean(bool) override { return true; }
  bool number_integer(number_integer_t) override { return true; }
  bool number_unsigned(number_unsigned_t) override { return true; }
  bool number_float(number_float_t, const string_t&) override { return true; }
  bool string(string_t&) override { return true; }
  bool binary(binary_t&) override { return true; }
  bool start_object(std::size_t) override { return enter(); }
  bool start_array(std::size_t) override { return enter(); }
  bool end_object() override { return leave(); }
  bool end_array() override { return leave(); }

  bool key(string_t& name) override {
    if (!keys_.back().insert(name).second) {
      throw Error("{}: the key \"{}\" is given twice in one object; remove one", file_, name);
    }
    last_key_ = name;
    return true;
  }

  bool parse_error(std::size_t position, const std::string&,
                   const Json::exception& error) override {
    const std::string_view before = text_.substr(0, position - 1),
                           rest = text_.substr(before.size());
    const std::size_t line = std::count(before.begin(), before.end(), '\n') + 1;
    throw Error("{}:{}: {}{}", file_, line, explain(before, rest, error),
                last_key_.empty() ? "" : fmt::format(" (after the key \"{}\")", last_key_));
  }

 private:
  std::string explain(std::string_view before, std::string_view rest,
                      const Json::exception& error) const {
    constexpr int number_overflow = 406;
    if (error.id == number_overflow || rest.starts_with("NaN") || rest.starts_with("Inf") ||
        rest.starts_with("inf") || (before.ends_with('n') && rest.starts_with("an"))) {
      return "a number is not finite; write an ordinary number";
    }
    if (text_.starts_with("\xff\xfe") || text_.starts_with("\xfe\xff")) {
      return "the file is UTF-16; save it as UTF-8";
    }
    const std::size_t last = before.find_last_not_of(" \t\r\n");
    if (last != std::string_view::npos && before[last] == ',' && rest.find_first_of("]}") == 0) {
      return "syntax error: remove the comma before the closing bracket";
    }
    const std::size_t comma = before.find_last_not_of("0123456789");
    const auto digit_at = [&](std::size_t i) { return text_.find_first_of("0123456789", i) == i; };
    if (comma != std::string_view::npos && comma > 0 && before[comma] == ',' &&
        digit_at(comma - 1) && digit_at(comma + 1)) {
      return "syntax error: a number has a decimal comma; write 0.5, not 0,5";
    }
    const std::string_view message = error.what();
    return std::string(message.substr(std::min(message.find("syntax error"), message.size()), 200));
  }

  bool enter() {
    keys_.emplace_back();
    nesting_.require(keys_.size(), file_);
    return true;
  }

  bool leave() {
    keys_.pop_back();
    return true;
  }

  std::string_view text_;
  std::string_view file_;
  const Limit& nesting_;
  std::vector<std::set<std::string>> keys_;
  std::string last_key_;
};

/// In lower case, with one kind of separator.
std::string folded(std::string_view name) {
  std::string text(name);
  for (char& c : text)
    c = c == '_' || c == ' ' ? '-' : static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return text;
}

/// Levenshtein's distance.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 0; i < b.size(); ++i) {
      const std::size_t replaced = diagonal + (letter != b[i] ? 1 : 0);
      diagonal = row[i + 1];
      row[i + 1] = std::min({replaced, row[i] + 1, row[i + 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

Json parse_json(std::string_view text, std::string_view file, const Limit& nesting) {
  if (text.empty()) throw Error("{}: the file is empty", file);
  constexpr bool strict = true, comments = true;
  Checker checker(text, file, nesting);
  Json::sax_parse(text, &checker, Json::input_format_t::json, strict, comments);
  return Json::parse(text, nullptr, true, comments);
}

std::string suggest(std::string_view wrong, std::span<const std::string_view> known) {
  if (known.empty()) return "none is defined";
  constexpr std::size_t longest_compared = 64, max_listed = 24;
  const std::string typed = folded(wrong.substr(0, longest_compared));
  // A name that starts with what was typed is as near as a slip of one letter, and one that holds
  // it elsewhere as near as two.
  const auto distance = [&](std::string_view written) {
    const std::string name = folded(written);
    const std::size_t at = typed.size() >= 3 ? name.find(typed) : std::string::npos;
    const std::size_t edits = edit_distance(typed, name);
    return at == std::string::npos ? edits : std::min<std::size_t>(edits, at == 0 ? 1 : 2);
  };
  const std::string_view nearest = *std::ranges::min_element(known, {}, distance);
  if (distance(nearest) <= std::clamp<std::size_t>(typed.size() / 2, 1, 2))
    return fmt::format("did you mean \"{}\"?", nearest);
  return fmt::format(
      "the choices are {}{}", fmt::join(known.first(std::min(known.size(), max_listed)), ", "),
      known.size() > max_listed ? fmt::format(" and {} more", known.size() - max_listed) : "");
}

bool Field::is_object() const { return value_->is_object(); }
bool Field::is_array() const { return value_->is_array(); }
bool Field::is_string() const { return value_->is_string(); }
bool Field::is_boolean() const { return value_->is_boolean(); }

void Field::expected(std::string_view what) const {
  if (value_->is_structured()) fail("expected {}, found an {}", what, value_->type_name());
  fail("expected {}, found {:.60}", what,
       value_->dump(-1, ' ', false, Json::error_handler_t::replace));
}

Field Field::child(const Json& value, std::string_view key) const {
  return {value, file_, fmt::format("{}{}{}", place_, place_.empty() ? "" : ".", key)};
}

void Field::allow_keys(std::initializer_list<std::string_view> keys) const {
  if (!is_object()) expected("an object in braces");
  for (const auto& [key, value] : value_->get_ref<const Json::object_t&>()) {
    if (std::find(keys.begin(), keys.end(), key) == keys.end()) {
      fail("unknown key \"{}\"; {}", key, suggest(key, keys));
    }
  }
}

void Field::exclude(const char* first, const char* second) const {
  if (find(first) && find(second)) fail("give \"{}\" or \"{}\", not both", first, second);
}

std::optional<Field> Field::find(const char* key) const {
  if (!is_object()) expected("an object in braces");
  const auto found = value_->find(key);
  if (found == value_->end()) return std::nullopt;
  return child(*found, key);
}

Field Field::require(const char* key, std::string_view example) const {
  if (auto found = find(key)) return *found;
  fail("\"{0}\" is missing; add it, as in \"{0}\": {1}", key, example);
}

std::vector<std::pair<std::string, Field>> Field::members() const {
  if (!is_object()) expected("an object in braces");
  std::vector<std::pair<std::string, Field>> members;
  for (const auto& [key, value] : value_->get_ref<const Json::object_t&>()) {
    members.emplace_back(key, child(value, key));
  }
  return members;
}

std::vector<Field> Field::elements() const {
  if (!is_array()) expected("a list in square brackets");
  std::vector<Field> elements;
  for (const Json& value : *value_) {
    elements.emplace_back(value, file_, fmt::format("{}[{}]", place_, elements.size()));
  }
  return elements;
}

bool Field::boolean() const {
  if (!is_boolean()) expected("true or false");
  return value_->get<bool>();
}

std::string Field::string() const {
  if (!is_string()) expected("text in quotes");
  return value_->get<std::string>();
}

double Field::number(double least, double most) const {
  if (is_string() && string().find(',') != std::string::npos) {
    expected("a number with a decimal point, not a decimal comma");
  }
  if (!value_->is_number()) expected("a finite number");
  const auto number = value_->get<double>();
  if (number < least || number > most) expected(fmt::format("a number from {} to {}", least, most));
  return number;
}

double Field::positive() const {
  if (!(number() > 0.0)) expected("a number above 0");
  return number();
}

int Field::integer(int least, int most) const {
  const double whole = number(least, most);
  if (whole != std::floor(whole)) expected("a whole number");
  return static_cast<int>(whole);
}

std::vector<double> Field::numbers(std::size_t fewest, std::size_t most) const {
  const std::string count =
      fewest == most ? std::to_string(most) : fmt::format("{} or {}", fewest, most);
  if (!is_array()) expected(count + " numbers in square brackets");
  if (value_->size() < fewest || value_->size() > most) {
    fail("expected {} numbers, found {}{}", count, value_->size(),
         value_->size() > most ? "; if one has a decimal comma, write a point" : "");
  }
  std::vector<double> numbers;
  for (const Field& element : elements()) numbers.push_back(element.number());
  return numbers;
}

glm::dvec3 Field::vector() const {
  const std::vector<double> v = numbers(3, 3);
  return {v[0], v[1], v[2]};
}

glm::dvec3 Field::direction() const {
  const glm::dvec3 v = vector();
  if (!(glm::length(v) > 0.0)) fail("a direction cannot be zero; write one such as [0, 1, 0]");
  return glm::normalize(v);
}

glm::vec4 Field::color(bool allow_alpha) const {
  glm::vec4 color(1.0f);
  if (is_string()) {
    const std::string text = string();
    bool valid = text.starts_with('#') && (text.size() == 7 || (allow_alpha && text.size() == 9));
    for (std::size_t i = 0; valid && i < text.size() / 2; ++i) {
      const char* digits = &text[1 + 2 * i];
      unsigned byte = 0;
      valid = std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
      color[i] = byte / 255.0f;
    }
    if (!valid) expected("a colour such as [1, 0.5, 0] or \"#ff8000\"");
    return color;
  }
  const std::vector<double> values = numbers(3, allow_alpha ? 4 : 3);
  for (std::size_t i = 0; i < values.size(); ++i) color[i] = static_cast<float>(values[i]);
  // Brighter than white is allowed, but this much is a byte typed by mistake.
  constexpr float brightest = 16.0f;
  if (*std::min_element(values.begin(), values.end()) < 0.0 || color.a > 1.0f ||
      std::max({color.r, color.g, color.b}) > brightest) {
    fail(
        "colours run from 0 to 1; divide bytes by 255, and write decimals with a point, not a "
        "comma");
  }
  return color;
}

std::size_t Field::index_in(std::span<const std::string_view> names) const {
  const std::string name = string();
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) fail("unknown name \"{}\"; {}", name, suggest(name, names));
  return found - names.begin();
}

}  // namespace shadecast
