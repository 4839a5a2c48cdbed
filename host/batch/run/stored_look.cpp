#include "batch/run/stored_look.h"

#include "batch/inputs/folder_walk.h"
#include "batch/store/archive.h"
#include "batch/store/folder.h"
#include "io/json.h"
#include "session/documents.h"

namespace shadecast {
namespace {

/// One stands for all, since a folder may hold a million. A scene file may name its own look.
std::optional<Record> first_preset_record(const Path& folder) {
  FolderWalk walk(folder);
  while (const auto entry = walk.next()) {
    const Path file = folder / entry->name;
    try {
      std::optional<Record> record;
      if (file.filename() == record_name) record = read_folder_record(file.parent_path());
      if (file.extension() == ".tar") record = read_archive_record(file);
      if (record && !record->preset.empty() && !is_scene_name(record->source.path)) return record;
    } catch (const Error&) {
      continue;  // If it is in an asset's way, that asset fails with the reason.
    }
  }
  return std::nullopt;
}

bool names_a_look(const Job& job) {
  SceneOptions options = job.render.scene;
  options.default_look.clear();
  return with_settings(asset_document(options), job.sweep.variants[0], options).has("look");
}

[[noreturn]] void refuse(const Job& job, const Path& stored) {
  throw Error(
      "{0} was drawn in the preview look, and --preset {1} takes its pipeline's light; add --look "
      "preview to go on as before, or --look {2} to draw everything again",
      stored.string(), job.options.preset, job.render.scene.default_look);
}

}  // namespace

void require_stored_look(const Job& job) {
  if (job.options.preset.empty() || names_a_look(job)) return;
  const std::optional<Record> record = first_preset_record(job.options.output);
  if (record && record->look.empty()) refuse(job, job.options.output);
}

void require_stored_look(const Job& job, const Recipe& recipe, const Record& record,
                         const Path& stored) {
  if (job.options.preset.empty() || record.preset.empty() || !record.look.empty()) return;
  if (Json::parse(recipe.options_json)["scene"].contains("look") && !names_a_look(job))
    refuse(job, stored);
}

}  // namespace shadecast
