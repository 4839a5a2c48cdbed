#include "cli/arguments.h"

#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <charconv>

#include "cli/picture_options.h"
#include "scene/read/json_field.h"
#include "scene/read/option_text.h"
#include "session/views/views.h"

namespace shadecast {
namespace {

constexpr Choice<Backend> backends[] = {{"auto", Backend::automatic},
                                        {"cuda", Backend::cuda},
                                        {"cpu", Backend::cpu},
                                        {"reference", Backend::reference}};
constexpr Choice<ColorFormat> picture_extensions[] = {{".png", ColorFormat::png},
                                                      {".jpg", ColorFormat::jpeg},
                                                      {".jpeg", ColorFormat::jpeg},
                                                      {".npy", ColorFormat::npy},
                                                      {".exr", ColorFormat::exr}};
constexpr Choice<std::optional<FloatFormat>> normal_formats[] = {{"png8", {}},
                                                                 {"png16", FloatFormat::png16},
                                                                 {"npy", FloatFormat::npy},
                                                                 {"exr", FloatFormat::exr}};
constexpr Choice<bool> normal_spaces[] = {{"world", false}, {"camera", true}};
constexpr Choice<bool> png_efforts[] = {{"fast", false}, {"small", true}};

/// What each command's --help ends with.
constexpr std::pair<const char*, const char*> examples[] = {
    {"render",
     "  shadecast render chair.glb -o chair.png --look studio\n"
     "  shadecast render scene.json --passes depth,normal --set camera.fov=30"},
    {"batch",
     "  shadecast batch assets/ -o out --views sphere:24 --passes depth\n"
     "  shadecast batch assets/ -o thumbnails --preset thumbnails --size 256"},
    {"report", "  shadecast report out\n  shadecast report out --table assets.csv"},
    {"compare",
     "  shadecast compare scene.json\n  shadecast compare old.png new.png --diff diff.png"},
    {"info", "  shadecast info\n  shadecast info chair.glb --json"},
    {"doctor", "  shadecast doctor"},
    {"bench",
     "  shadecast bench chair.glb --shadows\n  shadecast bench scene.json --views 8 --json"}};

/// An option whose text goes to `read`, once for each time that it is given.
CLI::Option* add_text(CLI::App& app, const std::string& option, const std::string& type,
                      const std::string& help, const std::function<void(std::string)>& read) {
  const auto read_all = [read](const CLI::results_t& texts) {
    try {
      for (const std::string& text : texts) read(text);
    } catch (const Error& error) {
      throw CLI::ValidationError(error.what());
    }
    return true;
  };
  return app.add_option(option, read_all, help)
      ->type_name(type)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

template <class Table, class Value>
void add_choice(CLI::App& app, const std::string& option, const Table& table, Value& value,
                const std::string& help) {
  const std::string names = fmt::format("{}", fmt::join(names_of(table), "|"));
  add_text(app, option, names, help, [option, &table, &value](const std::string& name) {
    value = choose(option, table, name);
  });
}

template <class Target>
CLI::Option* add_path(CLI::App& app, const std::string& option, Target& path,
                      const std::string& help) {
  return add_text(app, option, "PATH", help, [&path](const std::string& text) { path = text; })
      ->multi_option_policy(CLI::MultiOptionPolicy::Throw);
}

CLI::Option* add_inputs(CLI::App& app, std::vector<Path>& paths, const std::string& help) {
  return add_text(app, "input", "PATH", help,
                  [&paths](const std::string& text) { paths.emplace_back(text); })
      ->expected(1, -1)
      ->allow_extra_args();
}

/// Checks a number, in our own words.
template <class Number>
CLI::Validator between(Number least, Number most) {
  const auto check = [=](std::string& text) {
    if (CLI::Range(least, most)(text).empty()) return std::string();
    return fmt::format("\"{}\" is not a {}number from {} to {}", text,
                       std::is_integral_v<Number> ? "whole " : "", least, most);
  };
  return {check, ""};
}

Setting key_and_value(const std::string& option, const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos || equals == 0) {
    throw CLI::ValidationError(option, "write KEY=VALUE, as in materials.red.gloss=0.2");
  }
  return {text.substr(0, equals), text.substr(equals + 1)};
}

void add_picture_option(CLI::App& app, const PictureOption& row, SceneOptions& scene) {
  const auto read = [&](const std::string& text) {
    std::error_code ignored;
    if (row.key == std::string_view("environment.file") && is_directory(Path(text), ignored)) {
      return scene.variations.push_back(Variation::of_panoramas(text));
    }
    std::ranges::move(row.settings(text), std::back_inserter(scene.settings));
  };
  std::string help = row.help;
  if (!row.choices.empty()) help += fmt::format(": {}", fmt::join(row.choices, " "));
  CLI::Option* option = row.kind == PictureOption::Kind::toggle
                            ? app.add_flag_callback(
                                  row.flag, [read] { read(""); }, help)
                            : add_text(app, row.flag, row.value_name(), help, read);
  if (row.kind == PictureOption::Kind::path) {
    option->multi_option_policy(CLI::MultiOptionPolicy::Throw);
  }
  if (row.excludes != nullptr) option->excludes(row.excludes);
}

void add_reading_options(CLI::App& app, SceneOptions& scene) {
  app.option_defaults()->group("Reading");
  add_text(app, "--up", "AXIS",
           "The assets' up axis, as z or -y, or for each extension, as stl=z,ply=z (y)",
           [&](const std::string& text) { scene.up.parse(text); });
  app.add_flag("--strict", scene.load.strict, "Make every repair an error");
  ImportOptions& import = scene.load.import;
  add_text(app, "--allow-read", "FOLDER", "Let assets read files from this folder tree too",
           [&](const std::string& folder) { import.readable_folders.emplace_back(folder); });
  add_text(app, "--limit", "NAME=N", "Change one of the limits on the input: " + limit_names(),
           [&](const std::string& text) { import.limits.set(text); });
  app.option_defaults()->group("Options");
}

void add_scene_options(CLI::App& app, SceneOptions& scene) {
  app.option_defaults()->group("Picture");
  // CLI11 reads options in the order of adding, wherever they were typed. So --set comes last.
  for (const PictureOption& row : picture_options()) add_picture_option(app, row, scene);
  add_path(app, "--scene", scene.scene_template, "Lights, materials and settings for an asset");
  add_text(
      app, "--set", "KEY=VALUE", "Override a scene value, as in materials.red.gloss=0.2",
      [&](const std::string& text) { scene.settings.push_back(key_and_value("--set", text)); });
  add_reading_options(app, scene);
}

void add_random_options(CLI::App& app, SceneOptions& scene) {
  app.option_defaults()->group("Random values");
  add_text(app, "--vary", "KEY=LOW:HIGH|A,B,...",
           "Give a key of --set a random value for each asset", [&](const std::string& text) {
             scene.variations.push_back(Variation::parse("--vary", text));
           });
  add_text(app, "--vary-view", "KEY=...", "Give a key of --set a random value for each view",
           [&](const std::string& text) {
             scene.view_variations.push_back(Variation::parse("--vary-view", text));
           });
  add_text(app, "--seed", "N", "The seed of random views and values (0)",
           [&](const std::string& text) {
             const auto [end, error] =
                 std::from_chars(text.data(), text.data() + text.size(), scene.seed);
             if (error != std::errc() || *end != '\0') {
               throw CLI::ValidationError("--seed", "give a whole number from 0");
             }
           });
  app.option_defaults()->group("Options");
}

void add_output_options(CLI::App& app, OutputOptions& files, SceneOptions& scene) {
  add_text(app, "--passes", "LIST",
           "Any of depth,normal,albedo,id,object,position,material,flow; color is always written",
           [&](const std::string& name) {
             // The passes of floats are chosen by their formats.
             std::vector<PassRow> named(std::begin(pass_table), std::end(pass_table));
             std::erase_if(named,
                           [](const PassRow& row) { return row.name.starts_with("float_"); });
             files.passes.add(choose("--passes", named, name));
           })
      ->delimiter(',');
  add_text(app, "--color-format", "png|exr|npy",
           "The picture's format; exr and npy hold linear floats, with no tone map (png)",
           [&](const std::string& name) {
             files.set_color_format(choose("--color-format", color_formats, name));
           });
  add_text(app, "--depth-format", "npy|exr|png16",
           "The depth pass's format (npy for render, png16 for batch)",
           [&](const std::string& name) {
             files.depth_format = choose("--depth-format", float_formats, name);
             files.depth_format_is_given = true;
           });
  add_choice(app, "--position-format", float_formats, files.position_format,
             "The position pass's format (npy)");
  add_text(app, "--normal-format", "png8|png16|npy|exr", "The normal pass's format (png8)",
           [&](const std::string& name) {
             const std::optional<FloatFormat> format =
                 choose("--normal-format", normal_formats, name);
             if (!files.passes.has(Pass::normal) && !files.passes.has(Pass::float_normal)) return;
             files.passes.remove(format ? Pass::normal : Pass::float_normal);
             files.passes.add(format ? Pass::float_normal : Pass::normal);
             files.normal_format = format.value_or(FloatFormat::npy);
           });
  add_choice(app, "--normal-space", normal_spaces, scene.normals_in_camera_space,
             "The axes of the normal pass (world)");
  add_choice(app, "--png", png_efforts, files.small_png,
             "PNG compression; small is slower, and runs on the CPU (fast)");
}

void add_backend_option(CLI::App& app, Backend& backend) {
  add_text(app, "--backend", "auto|cuda|cpu|reference",
           "What draws; auto takes a GPU if one works, and otherwise the CPU (auto)",
           [&backend](const std::string& name) {
             // The nearest spelling is "cpu", which is the opposite of what is meant.
             if (name == "gpu")
               throw UsageError(R"(--backend: unknown "gpu"; did you mean "cuda"?)");
             backend = choose("--backend", backends, name);
           });
}

void add_device_option(CLI::App& app, std::optional<int>& device) {
  app.add_option("--device", device, "Which GPU, from 0 (the first that works)");
}

/// The hidden options with which a batch starts its workers.
void add_worker_options(CLI::App& app, std::optional<WorkerPlace>& worker) {
  const auto add = [&](const char* option, auto store) {
    app.add_option_function<int>(
           option,
           [&worker, store](int value) { store(worker ? *worker : worker.emplace(), value); })
        ->group("");
  };
  add("--worker-backend", [](WorkerPlace& at, int n) { at.backend = static_cast<Backend>(n); });
  add("--worker-device", [](WorkerPlace& at, int n) { at.device = n; });
  add("--worker-count", [](WorkerPlace& at, int n) { at.workers = n; });
}

void add_render(CLI::App& app, RenderArguments& arguments, Command& command) {
  CLI::App& render = *app.add_subcommand("render", "Render a scene or an asset to an image");
  add_path(render, "input", arguments.input, "A scene (.json), an asset, or a shader to preview");
  add_path(render, "-o,--output", arguments.output,
           "A .png, .jpg, .exr or .npy file (the input's name as .png, in the working folder)");
  add_backend_option(render, arguments.backend);
  add_device_option(render, arguments.device);
  add_output_options(render, arguments.files, arguments.scene);
  render.add_flag("-q,--quiet", arguments.quiet, "Print only warnings and errors");
  render.add_flag("--watch", arguments.watch,
                  "Draw again whenever an input is saved, until Ctrl-C");
  add_scene_options(render, arguments.scene);
  add_random_options(render, arguments.scene);
  add_text(render, "--fov", "DEG[:DEG]", "Full vertical angle, or a range to draw from (40)",
           [&](const std::string& text) {
             const auto [low, high] = parse_range("--fov", text, allowed_fovs);
             if (low == high)
               return arguments.scene.settings.push_back({"camera.fov", fmt::format("{}", low)});
             arguments.scene.view_variations.push_back(
                 {.key = "camera.fov", .low = {low}, .high = {high}});
           });
  render.callback([&] {
    for (const Setting& setting : arguments.scene.settings) {
      if (arguments.input.empty() && setting.key == "shader") arguments.input = setting.value;
    }
    if (arguments.input.empty()) throw CLI::RequiredError("input");
    const ColorFormat asked = arguments.files.color_format;
    if (arguments.output.empty()) {
      arguments.output = arguments.input.stem() +=
          std::ranges::find(picture_extensions, asked, &Choice<ColorFormat>::value)->name;
    }
    const auto* named = std::ranges::find(picture_extensions, lower_extension(arguments.output),
                                          &Choice<ColorFormat>::name);
    if (named == std::end(picture_extensions))
      throw CLI::ValidationError(
          "--output", "the name must end in .png or .jpg, or in .exr or .npy for floats");
    if (render.count("--color-format") > 0 && named->value != asked)
      throw CLI::ValidationError("--color-format", "the output's name has another extension");
    arguments.files.set_color_format(named->value);
    command = arguments;
  });
}

void add_view_options(CLI::App& app, BatchOptions& options) {
  app.option_defaults()->group("Views and cameras");
  const auto add = [&](const char* option, const char* type, std::string& text, const char* help) {
    app.add_option(option, text, help)->type_name(type);
  };
  add("--views", "VIEWS", options.views,
      "sphere:N, upper:N, ring:N, random:N, hammersley:N, axes, angles:AZ/EL,..., camera, or a "
      "camera file (sphere:24)");
  add("--elevation", "DEG[:DEG]", options.elevation,
      "The cameras' angle above the horizon, or a range of angles");
  add("--distance", "D[:D]|fit", options.distance,
      "The cameras' distance, in longest sides of the asset (the least that crops nothing)");
  add("--fov", "DEG[:DEG]", options.fov, "Full vertical angle, or a range to draw from (40)");
  add_text(app, "--cameras", "LIST", "Any of nerfstudio,nerf,colmap,opencv, or none (nerfstudio)",
           [&](const std::string& name) { options.cameras.push_back(name); })
      ->delimiter(',');
  add("--preset", "NAME", options.preset,
      "A pipeline's views, axes and files: zero123 trellis trellis-cond trellis2; or thumbnails");
  add("--world-up", "y|z", options.world_up, "Up axis of the camera files and the passes (y)");
  app.add_flag("--keep-units", options.keep_units, "Do not centre and scale the assets");
  add_text(app, "--geometry", "LIST", "Also write any of mesh,points, in the cameras' world",
           [&](const std::string& name) { options.geometry.push_back(name); })
      ->delimiter(',');
  app.add_option("--points", options.points,
                 "Samples in points.npz (100000), or in a COLMAP model (10000); at most 10000000")
      ->check(between(0, 10'000'000));
  add("--annotations", "coco", options.annotations,
      "Also write each object's box, mask and pose in each view");
  add_text(app, "--sweep", "KEY=A,B,...", "One render for each value, and a labelled sheet",
           [&](const std::string& text) { options.sweeps.push_back(text); });
  CLI::Option* turntable =
      app.add_flag("--turntable", options.turntable, "Also join the views in an animated PNG");
  app.add_option("--fps", options.frames_per_second, "The turntable's frames a second (20)")
      ->check(between(1, 1000))
      ->needs(turntable);
  app.option_defaults()->group("Options");
}

void add_batch(CLI::App& app, BatchArguments& arguments, Command& command) {
  CLI::App& batch = *app.add_subcommand("batch", "Render many views of many assets, with cameras");
  BatchOptions& options = arguments.options;
  add_text(batch, "input", "PATH",
           "Files, folders, @list.txt with one path a line, or TRELLIS's metadata.csv",
           [&](const std::string& text) { options.inputs.push_back(text); })
      ->expected(1, -1)
      ->allow_extra_args()
      ->required();
  add_path(batch, "-o,--output", options.output, "The dataset's folder")->required();
  add_path(batch, "--root", options.root,
           "Listed files keep their path below this folder (the working folder)");
  batch.add_option("--pack", options.pack, "One archive for each asset")->type_name("tar");
  add_output_options(batch, arguments.files, arguments.scene);
  add_backend_option(batch, arguments.backend);
  batch.add_option("--device", options.devices, "Which GPUs (the first that works)")
      ->type_name("N[,N...]|all");
  batch.add_option("--shard", options.shard, "Render only shard I of N; I counts from 0")
      ->type_name("I/N");
  batch.add_flag("--redraw", options.redraw,
                 "Replace the folder's assets that another release drew, or that came from "
                 "another file of the same name");
  batch.add_option("--jobs", options.jobs, "Assets in flight for each GPU (about one a core)")
      ->check(between(1, 1024));
  batch
      .add_option(
          "--timeout", options.timeout_seconds,
          "Seconds that an asset may take; by default it fails only after 600 without progress")
      ->check(between(0.1, 1e9));
  batch.add_flag("-q,--quiet", arguments.quiet, "Print only warnings and errors");
  batch.add_flag("--json", arguments.json, "Print the summary as JSON");
  add_worker_options(batch, arguments.worker);
  add_view_options(batch, options);
  add_scene_options(batch, arguments.scene);
  add_random_options(batch, arguments.scene);
  batch.callback([&] { command = arguments; });
}

void add_report(CLI::App& app, ReportArguments& arguments, Command& command) {
  CLI::App& report = *app.add_subcommand("report", "Sum up a batch, and write its index.html");
  add_path(report, "folder", arguments.folder, "The output folder of a batch")->required();
  add_path(report, "--table", arguments.table, "Also write a .csv file with a row for each asset");
  report.add_flag("--json", arguments.json, "Print JSON");
  report.callback([&] { command = arguments; });
}

void add_compare(CLI::App& app, CompareArguments& arguments, Command& command) {
  CLI::App& compare =
      *app.add_subcommand("compare", "Compare two images, or a back end with the CPU reference");
  add_inputs(compare, arguments.inputs, "Two images, or one scene or asset")->required();
  add_path(compare, "--diff", arguments.difference, "Draw where they differ, as a PNG");
  compare
      .add_option("--tolerance", arguments.tolerance,
                  "Largest difference, in 8-bit levels, that counts as equal (1)")
      ->check(between(0, 255));
  compare
      .add_option("--allow", arguments.allowed_percent,
                  "Percentage of covered pixels that may exceed --tolerance (0.1)")
      ->check(between(0.0, 100.0));
  add_backend_option(compare, arguments.backend);
  add_device_option(compare, arguments.device);
  compare.add_flag("--json", arguments.json, "Print JSON");
  add_scene_options(compare, arguments.scene);
  compare.callback([&] {
    if (arguments.inputs.size() > 2) {
      throw CLI::ValidationError("input", "give two images, or one scene or asset");
    }
    for (const CLI::Option* option : compare.get_options()) {
      if (arguments.inputs.size() == 2 && option->get_group() == "Picture" && option->count() > 0)
        throw CLI::ValidationError(
            option->get_name(),
            "two images are compared as they are; this option is for a scene or an asset");
    }
    if (arguments.difference && lower_extension(*arguments.difference) != ".png") {
      throw CLI::ValidationError("--diff", "the name must end in .png");
    }
    command = arguments;
  });
}

void add_info(CLI::App& app, InfoArguments& arguments, Command& command) {
  CLI::App& info = *app.add_subcommand("info", "List the GPUs, or say what an asset holds");
  add_path(info, "input", arguments.input, "A scene, an asset, a shader or a material");
  info.add_flag("--json", arguments.json, "Print JSON");
  for (const PictureOption& row : picture_options()) {
    const std::string_view flag = row.flag;
    if (flag == "--animation" || flag == "--time") add_picture_option(info, row, arguments.scene);
  }
  add_reading_options(info, arguments.scene);
  info.callback([&] { command = arguments; });
}

void add_doctor(CLI::App& app, DoctorArguments& arguments, Command& command) {
  CLI::App& doctor =
      *app.add_subcommand("doctor", "Check this machine, and each GPU against the CPU");
  doctor.add_flag("--json", arguments.json, "Print JSON");
  doctor.callback([&] { command = arguments; });
}

void add_bench(CLI::App& app, BenchArguments& arguments, Command& command) {
  CLI::App& bench = *app.add_subcommand("bench", "Time each stage on an orbit of views");
  add_inputs(bench, arguments.inputs, "Scenes or assets; without any, built-in test models");
  add_backend_option(bench, arguments.backend);
  add_device_option(bench, arguments.device);
  bench.add_option("--views", arguments.views, "Views in the orbit (64)")
      ->check(between(1, 100'000));
  bench.add_option("--runs", arguments.runs, "Timed runs, after one to warm up (5)")
      ->check(between(1, 100'000));
  bench.add_option("--subdivide", arguments.subdivisions, "Split each triangle in four, N times")
      ->check(between(0, 12));
  bench.add_flag("--json", arguments.json, "Print JSON");
  add_scene_options(bench, arguments.scene);
  bench.callback([&] { command = arguments; });
}

/// Throws a UsageError if the word that was not expected is meant as a command or an option.
void explain_unknown_word(CLI::App& app) {
  const std::vector<std::string> words = app.remaining(true);
  std::vector<std::string> names;
  if (app.get_subcommands().empty()) {
    if (words.empty() || words[0].starts_with('-')) return;
    for (const auto& [name, text] : examples) names.emplace_back(name);
    throw UsageError("unknown command \"{}\"; {}", words[0],
                     suggest(words[0], std::vector<std::string_view>(names.begin(), names.end())));
  }
  const auto word =
      std::ranges::find_if(words, [](const std::string& text) { return text.starts_with("--"); });
  if (word == words.end()) return;
  for (const CLI::Option* option : app.get_subcommands()[0]->get_options()) {
    if (option->nonpositional() && !option->get_group().empty())
      names.push_back(option->get_name());
  }
  const std::string typed = word->substr(0, word->find('='));
  throw UsageError("unknown option {}; {}", typed,
                   suggest(typed, std::vector<std::string_view>(names.begin(), names.end())));
}

}  // namespace

Command parse_command_line(int count, const char* const* words) {
  CLI::App app("Turns spheres and meshes into shaded images, on a GPU or the CPU.", "shadecast");
  app.set_version_flag("--version", "shadecast " SHADECAST_VERSION);
  app.require_subcommand(0, 1);
  Command command = EarlyExit{wrong_usage};
  RenderArguments render;
  add_render(app, render, command);
  BatchArguments batch{.words = {words + 1, words + count}};
  add_batch(app, batch, command);
  ReportArguments report;
  add_report(app, report, command);
  CompareArguments compare;
  add_compare(app, compare, command);
  InfoArguments info;
  add_info(app, info, command);
  DoctorArguments doctor;
  add_doctor(app, doctor, command);
  BenchArguments bench;
  add_bench(app, bench, command);
  for (const auto& [name, text] : examples)
    app.get_subcommand(name)->footer(std::string("Defaults are in brackets.\n\nExamples:\n") +
                                     text);
  app.footer("Examples:\n  shadecast render chair.glb -o chair.png\n  shadecast batch --help");
  try {
    app.parse(count, words);
  } catch (const CLI::ExtrasError& error) {
    explain_unknown_word(app);
    return EarlyExit{app.exit(error) == 0 ? success : wrong_usage};
  } catch (const CLI::ParseError& error) {
    return EarlyExit{app.exit(error) == 0 ? success : wrong_usage};
  }
  if (app.get_subcommands().empty()) fmt::print(stderr, "{}", app.help());
  return command;
}

}  // namespace shadecast
