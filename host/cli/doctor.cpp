#include <unistd.h>

#include "bench/self_check.h"
#include "cli/arguments.h"
#include "gpu/device/gpu_error.h"
#include "gpu/device/gpus.h"
#include "import/external/external.h"
#include "io/json.h"
#include "io/programs.h"
#include "shaderlab/compile/nvrtc.h"
#include "shaderlab/compile/tools.h"

namespace shadecast {
namespace {

Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

/// A GPU that does not start is no fault of ours. One that starts and then goes wrong is `faulty`.
Json examine_gpu(int device, const Gpu& gpu, Renderer& cpu) {
  Json report{{"index", device},
              {"name", gpu.name},
              {"compute_capability", gpu.compute_capability},
              {"memory_bytes", gpu.memory_bytes}};
  const auto verdict = [&](const std::string& problem, bool faulty) {
    report.update({{"usable", problem.empty()}, {"faulty", faulty}, {"problem", or_null(problem)}});
    return report;
  };
  if (!gpu.problem.empty()) return verdict(gpu.problem, false);
  if (const GpuTrial trial = try_gpu(device); !trial.problem.empty()) {
    return verdict(trial.problem, trial.outcome == GpuTrial::Outcome::faulty);
  }
  try {
    const SelfCheck check = check_against(*make_renderer({device}), cpu);
    report["differing_share"] = check.differing_share;
    if (check.agrees()) return verdict("", false);
    return verdict(fmt::format("its test render differs from the CPU's in {:.1f}% of the pixels of "
                               "{}; use --backend cpu, and report this output",
                               100.0 * check.differing_share, check.worst_image),
                   true);
  } catch (const GpuOutOfMemory& error) {
    return verdict(error.what(), false);
  } catch (const GpuUnavailable& error) {
    return verdict(error.what(), false);
  } catch (const std::runtime_error& error) {
    return verdict(error.what(), true);
  }
}

Json examine_program(const char* name, const char* needed_for,
                     const std::function<std::string()>& find) {
  Json report{{"name", name}, {"needed_for", needed_for}, {"found", nullptr}, {"problem", nullptr}};
  try {
    report["found"] = find();
  } catch (const Error& error) {
    report["problem"] = error.what();
  }
  return report;
}

Json examine_programs(const GpuSurvey& survey) {
  const auto tool = [](const shaderlab::Tool& wanted, const char* needed_for) {
    return examine_program(wanted.names[0].c_str(), needed_for, [&] {
      std::string program = shaderlab::locate(wanted);
      if (program.find('/') != std::string::npos && ::access(program.c_str(), X_OK) != 0) {
        throw Error("{} names {}, which is not a program", wanted.variable, program);
      }
      return program;
    });
  };
  Json programs{examine_program("shadecast-assimp", "FBX, COLLADA, 3DS and 3MF files",
                                [] { return find_shipped_program("shadecast-assimp").string(); }),
                tool(shaderlab::glslang, "Unity shaders"),
                tool(shaderlab::spirv_opt, "Unity shaders"),
                tool(shaderlab::c_compiler, "Unity shaders on the CPU")};
  for (const Converter* converter :
       {&usd_converter, &blend_converter, &fbx_converter, &step_converter}) {
    programs.push_back(examine_program(converter->name, converter->needed_for,
                                       [&] { return locate_converter(*converter); }));
  }
  if (!survey.build_version.empty()) {
    programs.push_back(examine_program("NVRTC", "Unity shaders on a GPU",
                                       [] { return "version " + shaderlab::nvrtc_version(); }));
  }
  return programs;
}

Json examine_machine() {
  const GpuSurvey survey = survey_gpus();
  const std::unique_ptr<Renderer> cpu = make_renderer({.is_reference = true});
  Json gpus = Json::array();
  for (int i = 0; i < std::ssize(survey.gpus); ++i) {
    gpus.push_back(examine_gpu(i, survey.gpus[i], *cpu));
  }
  return {{"version", SHADECAST_VERSION},
          {"ok", std::ranges::none_of(gpus, [](const Json& gpu) { return gpu["faulty"] == true; })},
          {"built_with_cuda", or_null(survey.build_version)},
          {"architectures", survey.architectures},
          {"driver_cuda", or_null(survey.driver_version)},
          {"cpu", cpu->hardware()},
          {"gpus", gpus},
          {"no_gpu_because", or_null(gpus.empty() ? survey.problem : "")},
          {"programs", examine_programs(survey)}};
}

void print_findings(const Json& report) {
  const auto text = [](const Json& value) { return value.get<std::string>(); };
  const auto row = [](const std::string& name, const std::string& value) {
    fmt::print("{:18}{}\n", name, value);
  };
  row("shadecast", text(report["version"]));
  std::string build = "without CUDA";
  if (!report["built_with_cuda"].is_null()) {
    build = fmt::format("CUDA {}, for", text(report["built_with_cuda"]));
    for (const Json& each : report["architectures"]) build += " sm_" + each.dump();
  }
  row("Build", build);
  if (!report["driver_cuda"].is_null()) row("Driver", "runs CUDA " + text(report["driver_cuda"]));
  row("CPU", text(report["cpu"]));
  if (report["gpus"].empty()) row("GPU", "none: " + text(report["no_gpu_because"]));
  for (const Json& gpu : report["gpus"]) {
    row("GPU " + gpu["index"].dump(),
        fmt::format("{}, sm_{}, {:.1f} GiB", text(gpu["name"]), gpu["compute_capability"].dump(),
                    std::ldexp(gpu["memory_bytes"].get<double>(), -30)));
    row("", gpu["usable"] == true
                ? fmt::format("usable: its test render agrees with the CPU's ({:.2f}% differs)",
                              100.0 * gpu["differing_share"].get<double>())
                : (gpu["faulty"] == true ? "FAULTY: " : "not usable: ") + text(gpu["problem"]));
  }
  for (const Json& program : report["programs"]) {
    row(text(program["name"]),
        program["found"].is_null()
            ? "missing: " + text(program["problem"]) + " (for " + text(program["needed_for"]) + ")"
            : text(program["found"]) + ", for " + text(program["needed_for"]));
  }
}

}  // namespace

int run(const DoctorArguments& arguments) {
  const Json report = examine_machine();
  if (arguments.json) {
    fmt::print("{}", json_file(report));
  } else {
    print_findings(report);
  }
  return report["ok"] == true ? success : failure;
}

}  // namespace shadecast
