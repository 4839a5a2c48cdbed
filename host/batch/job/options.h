#pragma once

#include <optional>
#include <string>
#include <vector>

namespace shadecast {

/// The options that only `batch` has, as typed. Empty text means that the option was not given.
struct BatchOptions {
  std::vector<std::string> inputs;
  std::string output;
  std::string root;
  std::string shard;
  bool redraw = false;

  bool keep_units = false;
  std::vector<std::string> sweeps;

  std::string preset;
  std::string views;
  std::string elevation;
  std::string distance;
  std::string fov;

  std::vector<std::string> cameras;
  std::string world_up;
  std::vector<std::string> geometry;
  std::optional<int> points;
  std::string annotations;
  bool turntable = false;
  int frames_per_second = 20;
  std::string pack;

  std::optional<std::string> devices;
  int jobs = 0;  ///< Assets in flight in one worker; 0 chooses from the cores.
  std::optional<double> timeout_seconds;
};

}  // namespace shadecast
