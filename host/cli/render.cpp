#include <future>

#include "cli/arguments.h"
#include "cli/progress_line.h"
#include "cli/warnings.h"
#include "cli/watch.h"
#include "io/json.h"
#include "render/draw_views.h"
#include "session/documents.h"
#include "session/guard_inputs.h"

namespace shadecast {

namespace {

/// Draws one frame, and returns the names of its files.
std::string write_frame(Renderer& renderer, const Scene& scene, const Path& output,
                        const Provenance& inputs, const RenderArguments& arguments) {
  std::map<Pass, Path> paths;
  for (const PassRow& row : arguments.files.passes.rows()) {
    const Pass pass = row.value;
    Path& path = paths[pass] = output;
    if (pass != arguments.files.picture())
      path.replace_extension() += file_suffix(pass, scene, arguments.files);
    refuse_to_replace(path, inputs, arguments.scene.load.import);
  }
  const Viewpoint view = scene_viewpoint(scene);

  // All passes are encoded before any is written, so that a failed render replaces no file.
  std::string files[pass_count];
  {
    ProgressLine progress;
    const FileSink keep = [&](std::size_t, Pass pass, std::string_view bytes) {
      files[static_cast<int>(pass)] = bytes;
    };
    render_files(renderer, scene, {&view, 1}, arguments.files, keep,
                 arguments.quiet ? DrawObserver() : std::ref(progress));
  }
  if (const auto repair = drawing_repair(renderer, scene, arguments.scene.load.strict))
    warn_of(scene, *repair);
  make_folder(output.parent_path());
  std::string written = output;
  // The picture goes last, so that a new one means that its passes are new too.
  for (const auto& [pass, path] : paths) {
    if (path == output) continue;
    write_file(path, files[static_cast<int>(pass)]);
    written += ", " + path.string();
  }
  write_file(output, files[static_cast<int>(arguments.files.picture())]);
  return written;
}

/// Notes in `inputs` what it reads, as it goes.
void render_once(const RenderArguments& arguments, Provenance& inputs) {
  for (const Path& file : {arguments.input, arguments.scene.scene_template.value_or("")}) {
    if (!file.empty()) inputs.dependencies.push_back(Stamp::glance(file));
  }
  std::vector<Setting> varied;
  const SceneDescription description = describe_input(arguments.input, arguments.scene, &varied);
  require_frames_for(arguments.files.passes, description);
  for (const Path& file : named_files(description))
    inputs.dependencies.push_back(Stamp::glance(file));
  // Starting a GPU takes longer than reading most assets, so the two overlap.
  auto starting =
      std::async(std::launch::async, start_renderer, arguments.backend, arguments.device);
  SceneLoader loader(arguments.scene.load);
  StartedRenderer started;
  for (const int frame : frames_to_draw(description)) {
    SceneDescription at_frame = description;
    at_frame.frame = frame;
    const Scene scene = loader.load(std::move(at_frame));
    if (!started.renderer) {
      warn_of_repairs(scene);
      inputs.add(scene.others);
      started = starting.get();
    }
    const Path output = arguments.output.parent_path() / frame_folder(description, frame) /
                        arguments.output.filename();
    const std::string written = write_frame(*started.renderer, scene, output, inputs, arguments);
    if (arguments.quiet) continue;
    fmt::print(stderr, "Wrote {}: {} x {} on {}\n", written, scene.image.width, scene.image.height,
               started.description());
  }
  if (!varied.empty()) fmt::print("{}", json_file({{"varied", settings_json(varied)}}));
}

}  // namespace

int run(const RenderArguments& arguments) {
  if (arguments.watch) watch([&](Provenance& inputs) { render_once(arguments, inputs); });
  Provenance inputs;
  render_once(arguments, inputs);
  return success;
}

}  // namespace shadecast
