#include <future>

#include "cli/arguments.h"
#include "cli/progress_line.h"
#include "cli/warnings.h"
#include "session/documents.h"

namespace shadecast {

namespace {

std::vector<Path> named_files(const SceneDescription& description) {
  std::vector<Path> files;
  for (const SourceImage& image : description.images) files.emplace_back(image.name);
  return files;
}

/// chair.obj often has the texture chair.png, which is also the default name of its picture.
void refuse_to_replace(const Path& output, const std::vector<Path>& inputs) {
  std::error_code ignored;
  for (const Path& input : inputs) {
    if (equivalent(output, input, ignored)) {
      throw Error(
          "{}: the scene reads this file, and the render would replace it; give another name with "
          "-o",
          output.string());
    }
  }
}

}  // namespace

int run(const RenderArguments& arguments) {
  SceneDescription description = describe_input(arguments.input, arguments.scene);
  std::vector<Path> inputs = named_files(description);
  // Starting a GPU takes longer than reading most assets, so the two overlap.
  auto starting =
      std::async(std::launch::async, start_renderer, arguments.backend, arguments.device);
  const Scene scene = SceneLoader(arguments.scene.load).load(std::move(description));
  warn_of_repairs(scene);
  inputs.insert(inputs.end(), scene.dependencies.begin(), scene.dependencies.end());
  std::map<Pass, Path> paths;
  for (const PassRow& row : arguments.files.passes.rows()) {
    const Pass pass = row.value;
    Path& path = paths[pass] = arguments.output;
    if (pass != picture_pass) path.replace_extension() += file_suffix(pass, scene, arguments.files);
    refuse_to_replace(path, inputs);
  }
  const Viewpoint view = scene_viewpoint(scene);
  const std::unique_ptr<Renderer> renderer = starting.get();

  // All passes are encoded before any is written, so that a failed render replaces no file.
  std::string files[pass_count];
  {
    ProgressLine progress;
    const FileSink keep = [&](std::size_t, Pass pass, std::string_view bytes) {
      files[static_cast<int>(pass)] = bytes;
    };
    render_files(*renderer, scene, {&view, 1}, arguments.files, keep,
                 arguments.quiet ? DrawObserver() : std::ref(progress));
  }
  make_folder(arguments.output.parent_path());
  std::string written;
  // The picture goes last, so that a new one means that its passes are new too.
  for (auto entry = paths.rbegin(); entry != paths.rend(); ++entry) {
    write_file(entry->second, files[static_cast<int>(entry->first)]);
    written.insert(0, entry->second.string() + (written.empty() ? "" : ", "));
  }
  if (!arguments.quiet) {
    fmt::print(stderr, "Wrote {}: {} x {} on {}\n", written, scene.image.width, scene.image.height,
               describe(*renderer));
  }
  return success;
}

}  // namespace shadecast
