#pragma once

#include "batch/cameras/camera_files.h"
#include "scene/read/option_text.h"

namespace shadecast {

/// Another pipeline's conventions. All have Z up, and name folders without the extension.
struct Preset {
  const char* look;
  const char* views;
  /// Absent, each view has a lens of its own, which just holds the sphere around a unit cube.
  std::optional<Range> distance;
  Range fov_degrees;
  Dialect dialect;
  std::optional<int> size;
  bool writes_mesh = false;
  // For the assets of a metadata.csv: their folder, and the column that marks them finished.
  const char* folder = nullptr;
  const char* column = nullptr;
  const char* records = nullptr;  ///< How the names of the tables with that column begin.
  bool relights_each_view = false;
};

/// That of a 35 mm lens on a 32 mm sensor.
inline constexpr double zero123_fov = 49.13434264120263;

inline constexpr Choice<Preset> presets[] = {
    {"zero123",
     {"zero123", "random:12", Range{1.5, 2.2}, {zero123_fov, zero123_fov}, Dialect::zero123}},
    {"trellis",
     {"trellis",
      "hammersley:150",
      Range{2.0, 2.0},
      {40.0, 40.0},
      Dialect::trellis,
      {},
      true,
      "renders",
      "rendered",
      "rendered_"}},
    {"trellis-cond",
     {"trellis",
      "hammersley:24",
      {},
      {10.0, 70.0},
      Dialect::trellis,
      1024,
      false,
      "renders_cond",
      "cond_rendered",
      "cond_rendered_"}},
    {"trellis2",
     {"trellis",
      "hammersley:16",
      {},
      {10.0, 70.0},
      Dialect::trellis,
      1024,
      false,
      "renders_cond",
      "cond_rendered",
      "renders_cond/new_records/part_",
      true}}};

/// This preset follows no pipeline: it keeps Y up and the names whole, and writes no cameras.
inline constexpr std::string_view thumbnails_preset = "thumbnails";

}  // namespace shadecast
