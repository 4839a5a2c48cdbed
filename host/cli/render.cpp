#include <future>

#include "cli/arguments.h"
#include "cli/progress_line.h"
#include "cli/warnings.h"
#include "import/common/words.h"
#include "render/draw_views.h"
#include "session/documents.h"

namespace shadecast {

namespace {

/// Adds those that the scene file names.
void add_named_files(const SceneDescription& description, std::vector<std::string>& files) {
  for (const SourceImage& image : description.images) files.push_back(image.name);
  if (const auto& sky = description.environment; sky && sky->image)
    files.push_back(sky->image->name);
}

/// Whether the two are one file, or would be to an importer once `output` exists.
bool would_be_read_as(const Path& output, const Path& input, bool in_any_format) {
  std::error_code ignored;
  const auto name = [&](const Path& file) {
    return lower_case((in_any_format ? file.stem() : file.filename()).native());
  };
  const auto folder = [](const Path& file) { return absolute(file).parent_path(); };
  return equivalent(output, input, ignored) ||
         (name(output) == name(input) && equivalent(folder(output), folder(input), ignored));
}

/// chair.obj often has the texture chair.png, which is also the default name of its picture.
void refuse_to_replace(const Path& output, const Provenance& inputs) {
  bool is_input = false;
  for (const Stamp& file : inputs.dependencies)
    is_input |= would_be_read_as(output, file.path, false);
  for (const std::string& file : inputs.named_files)
    is_input |= would_be_read_as(output, file, false);
  for (const auto& [texture, found] : inputs.lookups) {
    is_input |= found.empty() && texture.is_texture &&
                would_be_read_as(output, texture.home / Path(texture.name).filename(), true);
  }
  if (is_input) {
    throw Error(
        "{}: the scene reads or names this file, and the render would replace it; give another "
        "name with -o",
        output.string());
  }
}

}  // namespace

int run(const RenderArguments& arguments) {
  SceneDescription description = describe_input(arguments.input, arguments.scene);
  Provenance inputs;
  add_named_files(description, inputs.named_files);
  // Starting a GPU takes longer than reading most assets, so the two overlap.
  auto starting =
      std::async(std::launch::async, start_renderer, arguments.backend, arguments.device);
  const Scene scene = SceneLoader(arguments.scene.load).load(std::move(description));
  warn_of_repairs(scene);
  inputs.add(scene.others);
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
  if (const auto repair = drawing_repair(*renderer, scene, arguments.scene.load.strict))
    warn_of(scene, *repair);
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
