#include "batch/job/sweep.h"

#include <algorithm>
#include <cmath>

#include "io/error.h"
#include "io/without_folders.h"

namespace shadecast {
namespace {

constexpr std::size_t max_variants = 1000;
constexpr std::size_t longest_row = 6;  // Of a sheet that has no other shape to keep.

}  // namespace

Sweep parse_sweeps(std::span<const std::string> texts) {
  Sweep sweep;
  for (const std::string& text : texts) {
    const std::size_t equals = text.find('=');
    const std::string key = text.substr(0, equals);
    const std::vector<std::string> values = split_values(text.substr(equals + 1));
    if (equals == std::string::npos || key.empty() || std::ranges::count(values, "") > 0) {
      throw UsageError("--sweep {}: write KEY=A,B,C, as in materials.red.gloss=0.1,0.5,0.9", text);
    }
    if (std::ranges::count(sweep.variants[0], key, &Setting::key) > 0) {
      throw UsageError("--sweep {}: this key is swept twice; put all its values in one", key);
    }
    if (sweep.variants.size() * values.size() > max_variants) {
      throw UsageError("--sweep: there are more than {} combinations; sweep fewer", max_variants);
    }
    const std::vector<Setting> choices = labelled_choices(key, values);
    sweep.summaries.push_back(without_folders(text));
    std::vector<std::vector<Setting>> variants;
    for (const std::vector<Setting>& earlier : sweep.variants) {
      for (const Setting& choice : choices) variants.emplace_back(earlier).push_back(choice);
    }
    sweep.variants = std::move(variants);
    sweep.sheet_columns = values.size();
  }
  if (sweep.sheet_columns == sweep.variants.size() && sweep.sheet_columns > longest_row) {
    sweep.sheet_columns = static_cast<std::size_t>(std::ceil(std::sqrt(sweep.variants.size())));
  }
  return sweep;
}

}  // namespace shadecast
