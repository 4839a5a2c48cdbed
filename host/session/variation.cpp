#include "session/variation.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "import/common/words.h"
#include "io/error.h"
#include "io/files.h"
#include "io/json.h"
#include "io/without_folders.h"

namespace shadecast {
namespace {

/// Empty unless the text is a number, or a list of them.
std::vector<double> range_end(const std::string& text) {
  if (!text.starts_with('[')) {
    const std::optional<double> number = to_number(text);
    return number && std::isfinite(*number) ? std::vector{*number} : std::vector<double>();
  }
  std::vector<double> numbers;
  if (!text.ends_with(']')) return {};
  for (const std::string& each : split_values(text.substr(1, text.size() - 2))) {
    const std::vector<double> number =
        each.starts_with('[') ? std::vector<double>() : range_end(each);
    if (number.empty()) return {};
    numbers.push_back(number[0]);
  }
  return numbers;
}

Setting setting_at(const Variation& range, std::span<const double> numbers) {
  std::string text = fmt::format("{}", fmt::join(numbers, ","));
  if (range.is_list) text = '[' + text + ']';
  return {.key = range.key, .value = text, .label = text};
}

Json texts_json(std::span<const Setting> settings, std::string Setting::*member) {
  Json values = Json::object();
  for (const Setting& setting : settings) {
    const std::string& text = setting.*member;
    values[setting.key] =
        setting.kind == Setting::Kind::json && Json::accept(text) ? Json::parse(text) : Json(text);
  }
  return values;
}

}  // namespace

std::vector<std::string> split_values(std::string_view text, char separator) {
  std::vector<std::string> values(1);
  int depth = 0;
  bool quoted = false, escaped = false;
  for (const char c : text) {
    if (c == separator && depth == 0 && !quoted) {
      values.emplace_back();
      continue;
    }
    values.back() += c;
    if (c == '"' && !escaped) quoted = !quoted;
    escaped = quoted && c == '\\' && !escaped;
    if (!quoted) depth += (c == '[' || c == '{') - (c == ']' || c == '}');
  }
  for (std::string& value : values) {
    value.erase(value.find_last_not_of(' ') + 1);
    value.erase(0, value.find_first_not_of(' '));
  }
  return values;
}

std::vector<Setting> labelled_choices(const std::string& key, std::span<const std::string> values) {
  constexpr std::size_t max_kept_folders = 64;
  const std::size_t distinct = std::set(values.begin(), values.end()).size();
  for (std::size_t kept_folders = 0;; ++kept_folders) {
    std::vector<Setting> choices;
    std::set<std::string> labels;
    for (const std::string& value : values) {
      choices.push_back(
          {.key = key, .value = value, .label = without_folders(value, kept_folders)});
      labels.insert(choices.back().label);
    }
    if (labels.size() == distinct || kept_folders == max_kept_folders) return choices;
  }
}

Variation Variation::parse(std::string_view option, const std::string& text) {
  const std::size_t equals = text.find('=');
  const std::string rest = text.substr(equals + 1);
  const std::vector<std::string> values = split_values(rest), ends = split_values(rest, ':');
  Variation variation{text.substr(0, equals)};
  const auto refuse = [&] {
    return UsageError("{} {}: write KEY=LOW:HIGH or KEY=A,B,C, as in lights.0.intensity=0.5:2",
                      option, text);
  };
  if (equals == std::string::npos || equals == 0 || std::ranges::count(values, "") > 0)
    throw refuse();
  std::error_code ignored;
  const Path folder = unquoted(rest);
  if ((variation.key == "environment" || variation.key == "environment.file") &&
      is_directory(folder, ignored)) {
    return of_panoramas(folder);
  }
  if (ends.size() == 1 || (range_end(ends[0]).empty() && range_end(ends[1]).empty())) {
    variation.choices = labelled_choices(variation.key, values);
    return variation;
  }
  variation.low = range_end(ends[0]);
  variation.high = range_end(ends[1]);
  variation.is_list = ends[0].starts_with('[');
  if (ends.size() > 2 || variation.low.size() != variation.high.size()) throw refuse();
  if (!std::ranges::equal(variation.low, variation.high, std::less_equal())) {
    throw UsageError("{} {}: put the lower end first", option, text);
  }
  return variation;
}

Variation Variation::of_panoramas(const std::string& folder) {
  Variation variation{.key = "environment.file",
                      .folder = absolute(Path(folder)).lexically_normal()};
  using Walk = std::filesystem::recursive_directory_iterator;
  for (Walk entry(variation.folder); entry != Walk(); ++entry) {
    const std::string extension = lower_extension(entry->path());
    if (entry->path().filename().native().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if ((extension == ".hdr" || extension == ".exr") && entry->is_regular_file()) {
      variation.choices.push_back({variation.key, entry->path(), Setting::Kind::text,
                                   entry->path().lexically_relative(variation.folder)});
    }
  }
  if (variation.choices.empty())
    throw UsageError("{}: this folder holds no .hdr or .exr panorama", folder);
  std::ranges::sort(variation.choices, {}, &Setting::value);
  return variation;
}

Setting Variation::draw(Random& random) const {
  if (!choices.empty()) return choices[static_cast<std::size_t>(random.next() * choices.size())];
  std::vector<double> numbers = low;
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const double span = high[i] - low[i];
    numbers[i] += is_whole ? std::floor(random.next() * (span + 1.0)) : random.next() * span;
  }
  return setting_at(*this, numbers);
}

std::vector<Setting> Variation::extremes() const {
  if (choices.empty()) return {setting_at(*this, low), setting_at(*this, high)};
  // The files of a folder are known to be there, and may be thousands.
  return folder.empty() ? choices : std::vector{choices[0]};
}

std::optional<Setting> Variation::fraction() const {
  if (low.size() != 1 || low == high || std::floor(low[0]) != low[0] ||
      std::floor(high[0]) != high[0])
    return std::nullopt;
  const double between = low[0] + 0.5;
  return setting_at(*this, {&between, 1});
}

std::string Variation::summary() const {
  if (choices.empty())
    return fmt::format("{}={}:{}", key, setting_at(*this, low).value,
                       setting_at(*this, high).value);
  if (!folder.empty()) return fmt::format("{}=one of {} files", key, choices.size());
  std::string values;
  for (const Setting& choice : choices) values += (values.empty() ? "" : ",") + choice.value;
  return key + '=' + without_folders(values);
}

std::vector<Setting> draw_settings(std::span<const Variation> variations, std::uint64_t seed,
                                   std::string_view name, std::optional<std::size_t> view) {
  const std::string owner = view ? fmt::format("view {} of {}", *view, name) : std::string(name);
  std::vector<Setting> drawn;
  for (const Variation& variation : variations) {
    Random random(seed, fmt::format("{} of {}", variation.key, owner));
    drawn.push_back(variation.draw(random));
  }
  return drawn;
}

std::vector<Setting> first_settings(std::span<const Variation> variations) {
  std::vector<Setting> firsts;
  for (const Variation& variation : variations) firsts.push_back(variation.extremes()[0]);
  return firsts;
}

Json settings_json(std::span<const Setting> settings) {
  return texts_json(settings, &Setting::value);
}

Json labels_json(std::span<const Setting> settings) {
  return texts_json(settings, &Setting::label);
}

}  // namespace shadecast
