#pragma once

#include <optional>
#include <variant>

#include "batch/job/options.h"
#include "batch/run/worker_place.h"
#include "render/backend.h"
#include "render/output.h"
#include "session/options.h"

// What a command line asks for.

namespace shadecast {

/// Exit statuses.
inline constexpr int success = 0, failure = 1, wrong_usage = 2;

struct RenderArguments {
  Path input;
  Path output;
  SceneOptions scene;
  OutputOptions files;
  Backend backend = Backend::automatic;
  std::optional<int> device;
  bool quiet = false;
  bool watch = false;
};

struct BatchArguments {
  BatchOptions options;
  SceneOptions scene;
  OutputOptions files{.depth_format = FloatFormat::png16};
  Backend backend = Backend::automatic;
  bool quiet = false;
  bool json = false;
  std::vector<std::string> words;     ///< All arguments, which each worker gets again.
  std::optional<WorkerPlace> worker;  ///< Present in a worker.
};

struct ReportArguments {
  Path folder;
  std::optional<Path> table;
  bool json = false;
};

struct CompareArguments {
  std::vector<Path> inputs;  ///< Two images, or one scene or asset.
  std::optional<Path> difference;
  SceneOptions scene;
  Backend backend = Backend::automatic;  ///< What is held against the reference.
  std::optional<int> device;
  int tolerance = 1;
  double allowed_percent = 0.1;
  bool json = false;
};

struct InfoArguments {
  std::optional<Path> input;
  SceneOptions scene;
  bool json = false;
};

struct DoctorArguments {
  bool json = false;
};

struct BenchArguments {
  std::vector<Path> inputs;
  SceneOptions scene;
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
