#include "session/up_option.h"

#include "import/common/model_names.h"
#include "import/common/words.h"
#include "import/import.h"
#include "scene/read/option_text.h"
#include "scene/read/up_axes.h"

namespace shadecast {

void UpAxes::parse(std::string_view text) {
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(',', start), text.size());
    const std::string item = lower_case(text.substr(start, end - start));
    start = end + 1;
    const std::size_t equals = item.find('=');
    std::string_view axis = trimmed(std::string_view(item).substr(equals + 1));
    if (axis.starts_with('+')) axis.remove_prefix(1);
    choose("--up", up_axes, axis);
    if (equals == std::string::npos) {
      all = axis;
      continue;
    }
    const std::string_view extension = trimmed(std::string_view(item).substr(0, equals));
    const Path example = fmt::format("a.{}", extension);
    if (!is_asset_name(example)) {
      throw UsageError("--up: {} is no extension of a supported format; write as in stl=z,ply=-y",
                       excerpt(extension));
    }
    by_extension[format_extension(example)] = axis;
  }
}

}  // namespace shadecast
