#include "cli/picture_options.h"

#include <charconv>
#include <cmath>

#include "kernel/material/lighting.h"
#include "scene/read/looks.h"
#include "scene/read/option_text.h"
#include "scene/read/read_scene.h"

namespace shadecast {
namespace {

/// As JSON, if all of the text is one finite number of this type.
template <class Number>
std::optional<std::string> number_from(Number least, std::string_view text) {
  Number number{};
  const auto [end, error] =
      std::from_chars(text.begin() + (text.starts_with('+') ? 1 : 0), text.end(), number);
  const bool valid = error == std::errc() && end == text.end() && std::isfinite(number);
  return valid && number >= least ? std::optional(fmt::format("{}", number)) : std::nullopt;
}

}  // namespace

std::span<const PictureOption> picture_options() {
  using enum PictureOption::Kind;
  static const PictureOption table[] = {
      {"--size", size, "image", "The image's size in pixels (512)"},
      {.flag = "--samples",
       .kind = whole,
       .key = "image.samples",
       .help = "Rays for each pixel (4; 16 if baked, 64 if path)",
       .least = 1},
      {.flag = "--model",
       .kind = choice,
       .key = "model",
       .help = "One lighting model for every material",
       .choices = names_of(models)},
      {.flag = "--shader",
       .kind = path,
       .key = "shader",
       .help = "A Unity .shader or .mat file for every material",
       .excludes = "--model"},
      {.flag = "--look",
       .kind = choice,
       .key = "look",
       .help = "Built-in light (preview, or the preset's)",
       .choices = names_of(looks)},
      {.flag = "--integrator",
       .kind = choice,
       .key = "integrator",
       .help = "The light transport method (set by --look)",
       .choices = names_of(integrators)},
      {"--bounces", whole, "bounces",
       "Bounces of light, under baked and path (4, unless --look sets it)"},
      {.flag = "--tone-map",
       .kind = choice,
       .key = "image.tone_map",
       .help = "The tone-mapping curve (set by --look)",
       .choices = names_of(tone_maps)},
      {"--exposure", real, "image.exposure", "Brighten or darken the picture, in stops (0)"},
      {"--background", color, "image.background",
       "The background, as #rrggbb or [r,g,b,a] (transparent)"},
      {"--environment", path, "environment.file",
       "Light with an HDR or EXR panorama; given a folder, pick one at random"},
      {"--shadows", toggle, "shadows", "Cast shadows"},
      {"--ambient-occlusion", toggle, "ambient_occlusion", "Darken creases"},
      {"--ground", toggle, "ground", "Catch the shadow on an invisible floor"},
      {"--animation", text, "objects.0.animation", "A clip's name or index (the first)"},
      {"--time", real, "objects.0.time", "Seconds into the clip (the default pose)"},
      {.flag = "--frames",
       .kind = whole,
       .key = "frames",
       .help = "Equal steps through the clip, in frame_000/ and on",
       .least = 1,
       .most = max_frames,
       .excludes = "--time"},
      {"--water", toggle, "objects.0.water", "Draw the water in a molecular structure too"},
      {.flag = "--color-by",
       .kind = choice,
       .key = "objects.0.color_by",
       .help = "What atoms are coloured by (element)",
       .choices = names_of(atom_colorings)},
  };
  return table;
}

const char* PictureOption::value_name() const {
  switch (kind) {
    case Kind::toggle: break;
    case Kind::whole: return "N";
    case Kind::real: return "X";
    case Kind::choice:
    case Kind::text: return "NAME";
    case Kind::color: return "COLOR";
    case Kind::path: return "PATH";
    case Kind::size: return "N|WxH";
  }
  return "";
}

std::vector<Setting> PictureOption::settings(const std::string& text) const {
  switch (kind) {
    case Kind::toggle: return {{key, "", Setting::Kind::turn_on}};
    case Kind::whole:
      if (const auto number = number_from(least, text); number && std::stoi(*number) <= most)
        return {{key, *number}};
      throw UsageError("{}: give a whole number from {}{}", flag, least,
                       most < INT_MAX ? fmt::format(" to {}", most) : "");
    case Kind::real:
      if (const auto number = number_from(-HUGE_VAL, text)) return {{key, *number}};
      throw UsageError("{}: give a number, as in -1.5", flag);
    case Kind::choice:
      index_of_choice(flag, choices, text);
      return {{key, text, Setting::Kind::text}};
    case Kind::color: return {{key, text}};
    case Kind::text: return {{key, text, Setting::Kind::text}};
    case Kind::path:
      if (text.empty()) throw UsageError("{}: name a file", flag);
      // The document's own paths are relative to its file.
      return {{key, absolute(Path(text)).native(), Setting::Kind::text}};
    case Kind::size: {
      const std::size_t x = text.find_first_of("xX");
      const auto width = number_from(1, text.substr(0, x));
      const auto height = x == std::string::npos ? width : number_from(1, text.substr(x + 1));
      if (!width || !height) {
        throw UsageError("{}: give whole numbers from 1, as in 512 or 640x480", flag);
      }
      return {{key + std::string(".width"), *width}, {key + std::string(".height"), *height}};
    }
  }
  return {};
}

}  // namespace shadecast
