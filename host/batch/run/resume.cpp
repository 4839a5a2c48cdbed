#include "batch/run/resume.h"

namespace shadecast {

InputPlaces places_of(const Job& job, const Recipe& recipe, const Input& input) {
  return {input.source, job.options.output, recipe.folders,
          job.render.scene.load.import.readable_folders};
}

std::optional<Record> stored_record(const Job& job, const Input& input) {
  return read_stored_record(job.layout, job.output_of(input.name));
}

bool is_finished(const Job& job, const Recipe& recipe, const Input& input) {
  const std::optional<Record> record = stored_record(job, input);
  if (!record) return false;
  const bool is_own_revision = record->revision == drawing_revision;
  if (job.options.redraw && !is_own_revision) return false;

  const Path output = job.output_of(input.name);
  const InputPlaces places = places_of(job, recipe, input);
  const bool has_same_recipe =
      std::ranges::count(record->options_ids, recipe.options_id) > 0 &&
      record->template_id.value_or(recipe.template_id) == recipe.template_id;
  // The files that a scene names are part of its recipe.
  const auto is_same_asset = [&] {
    return (has_same_recipe || !is_scene_name(input.source)) && places.is_same_asset(*record);
  };
  if (!places.has_same_source(*record) && is_own_revision && !job.options.redraw &&
      !is_same_asset()) {
    throw NameTaken(
        "{}: {} holds the pictures of a different {}; use another output folder, or list both "
        "files below one --root. If this is that asset, moved and changed, add --redraw",
        input.source.string(), output.string(), record->source.path.filename().string());
  }
  return has_same_recipe && (!job.render.scene.load.strict || record->repairs.empty()) &&
         places.is_unchanged(*record) && is_whole(job.layout, output, *record);
}

bool needs_nothing(const Job& job, const Recipe& recipe, const Input& input) {
  std::error_code ignored;
  return is_finished(job, recipe, input) &&
         (job.layout != Layout::folder ||
          !exists(job.output_of(input.name) / unfinished_name, ignored));
}

}  // namespace shadecast
