#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <vector>

#include "io/files.h"
#include "io/hash.h"
#include "session/setting.h"

namespace shadecast {

/// A key whose value is drawn at random.
struct Variation {
  /// Reads KEY=LOW:HIGH or KEY=A,B,C. For a panorama, a folder stands for those in it. Throws a
  /// UsageError that names `option`.
  static Variation parse(std::string_view option, const std::string& text);
  /// One of the panoramas below a folder.
  static Variation of_panoramas(const std::string& folder);

  std::string key;
  std::vector<Setting> choices;   ///< Empty for a range.
  Path folder;                    ///< Of panoramas, if those are the choices.
  std::vector<double> low, high;  ///< The ends of a range: one number each, or a list.
  bool is_list = false;
  bool is_whole = false;  ///< The key takes only whole numbers.

  Setting draw(Random& random) const;
  /// A few values that show whether all suit the key.
  std::vector<Setting> extremes() const;
  /// A value between two whole ends that is not whole.
  std::optional<Setting> fraction() const;
  /// All that decides the values, in few words.
  std::string summary() const;
};

/// Splits at the commas outside brackets, braces and quotes, and trims the pieces.
std::vector<std::string> split_values(std::string_view text, char separator = ',');

/// Their labels keep as few of an absolute path's folders as tell the values apart.
std::vector<Setting> labelled_choices(const std::string& key, std::span<const std::string> values);

/// The values for an asset, or for one of its views. Each depends on its own key, and no other.
std::vector<Setting> draw_settings(std::span<const Variation> variations, std::uint64_t seed,
                                   std::string_view name, std::optional<std::size_t> view = {});

/// A value for each, which stands in until they are drawn.
std::vector<Setting> first_settings(std::span<const Variation> variations);

/// Each key with its value.
nlohmann::ordered_json settings_json(std::span<const Setting> settings);
/// Each key with its label.
nlohmann::ordered_json labels_json(std::span<const Setting> settings);

}  // namespace shadecast
