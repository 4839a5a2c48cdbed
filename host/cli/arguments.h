#pragma once

#include <optional>
#include <variant>

#include "batch/options.h"
#include "batch/run/worker_place.h"
#include "render/backend.h"
#include "render/loader.h"
#include "render/output.h"

// What a command line asks for.

namespace shadecast {

/// Exit statuses.
inline constexpr int success = 0, failure = 1, wrong_usage = 2;

/// How scenes are read and changed.
struct SceneArguments {
  std::optional<Path> scene_template;
  std::optional<std::pair<int, int>> size;
  std::optional<int> samples;
  std::optional<std::string> model;
  std::optional<Path> shader;
  std::optional<std::string> background;
  std::optional<Path> environment;
  bool z_up = false;
  bool shadows = false;
  bool ambient_occlusion = false;
  bool ground = false;
  bool normals_in_camera_space = false;
  std::vector<std::pair<std::string, std::string>> overrides;
  LoadOptions load;
};

struct RenderArguments {
  Path input;
  Path output;
  SceneArguments scene;
  OutputOptions files;
  Backend backend = Backend::automatic;
  std::optional<int> device;
  bool quiet = false;
};

struct BatchArguments {
  BatchOptions options;
  SceneArguments scene;
  OutputOptions files{.depth_format = DepthFormat::png16};
  Backend backend = Backend::automatic;
  bool quiet = false;
  bool json = false;
  std::vector<std::string> words;     ///< All arguments, which each worker gets again.
  std::optional<WorkerPlace> worker;  ///< Present in a worker.
};

struct ReportArguments {
  Path folder;
  bool json = false;
};

struct CompareArguments {
  std::vector<Path> inputs;  ///< Two images, or one scene or asset.
  std::optional<Path> difference;
  SceneArguments scene;
  std::optional<int> device;
  int tolerance = 1;
  double allowed_percent = 0.1;
  bool json = false;
};

struct InfoArguments {
  std::optional<Path> input;
  SceneArguments scene;
  bool json = false;
};

struct DoctorArguments {
  bool json = false;
};

struct BenchArguments {
  std::vector<Path> inputs;
  SceneArguments scene;
  Backend backend = Backend::automatic;
  std::optional<int> device;
  int views = 64;
  int runs = 5;
  int subdivisions = 0;
  bool json = false;
};

/// Help, the version or a mistake has been printed.
struct EarlyExit {
  int status;
};

using Command = std::variant<EarlyExit, RenderArguments, BatchArguments, ReportArguments,
                             CompareArguments, InfoArguments, DoctorArguments, BenchArguments>;

Command parse_command_line(int count, const char* const* words);

// Each returns the exit status, or throws.
inline int run(const EarlyExit& exit) { return exit.status; }
int run(const RenderArguments& arguments);
int run(const BatchArguments& arguments);
int run(const ReportArguments& arguments);
int run(const CompareArguments& arguments);
int run(const InfoArguments& arguments);
int run(const DoctorArguments& arguments);
int run(const BenchArguments& arguments);

}  // namespace shadecast
