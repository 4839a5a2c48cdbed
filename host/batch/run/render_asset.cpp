#include "batch/run/render_asset.h"

#include "batch/cameras/json_arrays.h"
#include "batch/pictures/animation.h"
#include "batch/pictures/sheet.h"
#include "batch/pictures/thumbnail.h"
#include "batch/run/stored_look.h"
#include "batch/store/archive.h"
#include "batch/store/folder.h"
#include "image/decode.h"
#include "image/encode.h"
#include "render/draw_views.h"
#include "session/documents.h"
#include "session/placement.h"
#include "session/views/conventions.h"

namespace shadecast {
namespace {

/// Renders the variants of one input into one writer, and gathers its record.
class AssetRun {
 public:
  explicit AssetRun(AssetTask& task)
      : task_(task),
        job_(task.job),
        record_{.name = task.input.name,
                .options_id = task.recipe.options_id,
                .template_id = task.recipe.template_id} {
    for (const PassRow& row : job_.render.files.passes.rows()) passes_.push_back(row.value);
  }

  std::optional<Record> run() {
    for (std::size_t variant = 0; variant < task_.recipe.variants.size(); ++variant) {
      const PlacedScene placed = load(task_.recipe.variants[variant]);
      if (!render_variant(variant, placed)) return std::nullopt;
    }
    Json details{{"options", Json::parse(task_.recipe.options_json)},
                 {"backend", on_gpu_ ? "cuda" : "cpu"}};
    details.update(first_facts_);
    if (!job_.sweep.empty()) {
      write_one("sheet.png", encode_png(draw_sheet(cells_, job_.sweep.sheet_columns)));
      details["sweep"] = std::move(variant_facts_);
    }
    record_.files = writer_->files();
    writer_->finish(record_.json(details));
    return std::move(record_);
  }

 private:
  std::unique_ptr<AssetWriter> make_writer() const {
    const Path output = job_.output_of(task_.input.name);
    const auto check = [&] { return is_finished(job_, task_.recipe, task_.input); };
    if (!job_.packed) return make_folder_writer(output, check);
    return make_archive_writer(output, sample_key(task_.input.name, job_.keeps_extensions), check);
  }

  void add_repair(const Repair& repair) {
    if (repairs_.emplace(repair.kind, repair.detail).second) record_.repairs.push_back(repair);
  }

  /// Returns false if there is nothing left to do.
  bool render_variant(std::size_t variant, const PlacedScene& placed) {
    const Scene& scene = placed.scene;
    const OutputOptions& files = job_.render.files;
    const std::vector<Viewpoint> views =
        make_views(job_.views, scene, placed.subject, task_.input.name);
    CameraSet cameras{.scene = scene,
                      .views = views,
                      .z_up = job_.world_z_up,
                      .scale = placed.scale,
                      .offset = placed.to_world[3],
                      .asset_parts = placed.asset_parts,
                      .point_count = job_.options.colmap_points};
    if (const PassRow* depth = files.passes.find(Storage::distance)) {
      cameras.depth_suffix = file_suffix(depth->value, scene, files);
      if (files.depth_format == DepthFormat::png16) cameras.depth_unit = depth_unit(scene, views);
    }
    std::vector<NamedFile> camera_files;
    for (const Dialect dialect : job_.dialects) add_camera_files(dialect, cameras, camera_files);

    if (!writer_) writer_ = make_writer();
    if (!writer_) return false;
    const std::string folder = job_.sweep.empty() ? "" : fmt::format("sweep_{:03}/", variant);
    const std::vector<std::string> kept = write_views(scene, views, folder, camera_files);
    if (job_.options.turntable) {
      write_one(folder + "turntable.png", animated_png(kept, job_.options.frames_per_second));
    }
    record_.views += views.size();
    const Json facts = facts_of(placed, cameras);
    if (variant == 0) first_facts_ = facts;
    if (!job_.sweep.empty()) note_variant(variant, folder, facts, kept[0]);
    return true;
  }

  PlacedScene load(SceneDescription description) {
    const Path& source = task_.input.source;
    task_.loaded = false;
    const bool is_asset = !is_scene_name(source);
    if (is_asset) name_asset(description, {source}, job_.render.scene.up);
    description.seed_name = task_.input.name;
    PlacedScene placed =
        is_asset ? place_asset(task_.loader, std::move(description), job_.options.keep_units)
                 : place_scene(task_.loader, std::move(description));
    const Scene& scene = placed.scene;
    if (!writer_) {
      // A scene's text is among the options.
      record_.source = is_asset ? placed.file : Stamp::take(source);
      record_.source.path = absolute(source);
      record_.triangles = scene.shapes.geometry->triangle_count();
      record_.spheres = scene.shapes.geometry->spheres.size();
    }
    for (const Stamp& file : scene.others.dependencies) {
      if (dependencies_.insert(file.path).second) record_.depend_on(file, source);
    }
    for (const Lookup& lookup : scene.others.lookups) {
      if (lookups_.insert(lookup.reference).second) record_.depend_on(lookup, source);
    }
    for (const Repair& repair : scene.repairs) add_repair(repair);
    task_.loaded = true;
    task_.still_going();
    return placed;
  }

  /// Returns the colour images that the turntable or the sheet needs.
  std::vector<std::string> write_views(const Scene& scene, std::span<const Viewpoint> views,
                                       const std::string& folder,
                                       std::span<const NamedFile> camera_files) {
    std::vector<std::string> names;
    for (const NamedFile& file : camera_files) names.push_back(folder + file.name);
    for (std::size_t view = 0; view < views.size(); ++view) {
      for (const Pass pass : passes_) {
        names.push_back(folder + view_stem(view) + file_suffix(pass, scene, job_.render.files));
      }
    }
    // Gaussian Splatting looks for a COLMAP model's pictures in images/.
    const std::size_t twins = job_.writes(Dialect::colmap) && !job_.packed ? views.size() : 0;
    for (std::size_t view = 0; view < twins; ++view) {
      names.push_back(folder + "images/" + view_stem(view) + ".png");
    }
    std::size_t first = writer_->announce(names);
    for (const NamedFile& file : camera_files) writer_->write(first++, file.bytes);

    std::vector<std::string> kept(job_.options.turntable ? views.size()
                                  : job_.sweep.empty()   ? 0
                                                         : 1);
    const FileSink sink = [&](std::size_t view, Pass pass, std::string_view bytes) {
      const std::size_t number =
          first + view * passes_.size() + (std::ranges::find(passes_, pass) - passes_.begin());
      writer_->write(number, bytes);
      if (pass == picture_pass && view < twins) {
        writer_->write_twin(first + views.size() * passes_.size() + view, number, bytes);
      }
      if (pass == picture_pass && view < kept.size()) kept[view] = bytes;
      task_.still_going();
    };
    task_.renderers.use([&](Renderer& renderer) {
      task_.still_going();
      on_gpu_ = renderer.on_gpu();
      render_files(renderer, scene, views, job_.render.files, sink,
                   [&](DrawProgress) { task_.still_going(); });
      if (const auto repair = drawing_repair(renderer, scene, job_.render.scene.load.strict))
        add_repair(*repair);
    });
    return kept;
  }

  void write_one(const std::string& name, std::string_view bytes) {
    writer_->write(writer_->announce({&name, 1}), bytes);
  }

  Json facts_of(const PlacedScene& placed, const CameraSet& cameras) const {
    const glm::dmat4 to_world = glm::dmat4(to_file_world(job_.world_z_up)) * placed.to_world;
    Json facts;
    facts["normalization"] = {{"scale", json_number(placed.scale)},
                              {"offset", json_vector(glm::dvec3(to_world[3]))},
                              {"matrix", json_matrix(to_world)}};
    if (cameras.depth_unit) facts["depth_unit_scale_factor"] = json_number(*cameras.depth_unit);
    return facts;
  }

  void note_variant(std::size_t variant, const std::string& folder, const Json& facts,
                    std::string_view first_view) {
    const Image picture =
        decode_image(first_view, folder, job_.render.scene.load.import.limits.image_pixels);
    SheetCell& cell = cells_.emplace_back();
    cell.picture = thumbnail(picture, sheet_cell_side(job_.sweep.variants.size()));
    Json values;
    for (const Setting& setting : job_.sweep.variants[variant]) {
      values[setting.key] = setting.value;
      cell.labels.push_back(setting.key + " = " + setting.value);
    }
    variant_facts_.push_back({{"folder", folder.substr(0, folder.size() - 1)}, {"values", values}});
    variant_facts_.back().update(facts);
  }

  AssetTask& task_;
  const Job& job_;
  std::vector<Pass> passes_;
  std::unique_ptr<AssetWriter> writer_;

  Record record_;
  std::set<Path> dependencies_;
  std::set<Reference> lookups_;
  std::set<std::pair<std::string, std::string>> repairs_;
  bool on_gpu_ = false;
  Json first_facts_;
  Json variant_facts_;
  std::vector<SheetCell> cells_;
};

}  // namespace

bool is_finished(const Job& job, const Recipe& recipe, const Input& input) {
  const Path output = job.output_of(input.name);
  const std::optional<Record> record =
      job.packed ? read_archive_record(output) : read_folder_record(output);
  if (!record) return false;
  if (record->options_id != recipe.options_id) {
    require_stored_look(job, recipe, *record, output);
    return false;
  }
  if (job.render.scene.load.strict && !record->repairs.empty()) return false;
  const auto has_changed = [&](const Stamp& file) { return record->has_rival_of(file); };
  if (record->template_id.empty() ? std::ranges::any_of(recipe.template_files, has_changed)
                                  : record->template_id != recipe.template_id) {
    return false;
  }
  return record->is_of(input.source, job.render.scene.load.import.readable_folders) &&
         (job.packed || has_all_files(output, *record));
}

bool needs_nothing(const Job& job, const Recipe& recipe, const Input& input) {
  std::error_code ignored;
  return is_finished(job, recipe, input) &&
         (job.packed || !exists(job.output_of(input.name) / unfinished_name, ignored));
}

std::optional<Record> render_asset(AssetTask& task) { return AssetRun(task).run(); }

}  // namespace shadecast
