#include "batch/run/render_asset.h"

#include "batch/cameras/json_arrays.h"
#include "batch/pictures/animation.h"
#include "batch/pictures/sheet.h"
#include "batch/pictures/thumbnail.h"
#include "batch/run/resume.h"
#include "batch/run/staging.h"
#include "batch/sidecars/annotations.h"
#include "batch/sidecars/geometry_files.h"
#include "batch/store/archive.h"
#include "batch/store/damage.h"
#include "batch/store/folder.h"
#include "batch/store/picture_file.h"
#include "image/encode.h"
#include "render/draw_views.h"
#include "session/documents.h"
#include "session/guard_inputs.h"
#include "session/placement.h"
#include "session/views/conventions.h"

namespace shadecast {
namespace {

/// The view that is nearest to a three-quarter view from the front and a little above.
std::size_t most_telling_view(std::span<const Viewpoint> views) {
  const auto score = [](const Viewpoint& view) {
    const glm::dvec3 back = view.axes[2];
    return glm::dot({std::abs(back.x), back.y, back.z}, orbit_direction(35.0, 20.0));
  };
  return std::ranges::max_element(views, {}, score) - views.begin();
}

/// Renders the variants of one input into one writer, and gathers its record.
class AssetRun {
 public:
  explicit AssetRun(AssetTask& task)
      : task_(task),
        job_(task.job),
        files_(job_.render.files),
        places_(places_of(job_, task.recipe, task.input)),
        record_{.name = task.input.name,
                .options_ids = {task.recipe.options_id},
                .template_id = task.recipe.template_id} {
    // The template's id covers these.
    for (const Stamp& file : task.recipe.template_files) dependencies_.insert(file.path);
    for (const PassRow& row : job_.render.files.passes.rows()) passes_.push_back(row.value);
  }

  std::optional<Record> run() {
    for (std::size_t variant = 0; variant < task_.recipe.variants.size(); ++variant) {
      if (!render_variant(variant)) return std::nullopt;
    }
    Json details{{"options", Json::parse(task_.recipe.options_json)},
                 {"backend", to_string(backend_)}};
    details.update(first_facts_);
    if (!job_.sweep.empty()) {
      write_one("sheet.png", encode_png(draw_sheet(cells_, job_.sweep.sheet_columns)));
      details["sweep"] = std::move(variant_facts_);
    }
    record_.files = writer_->files();
    writer_->finish(record_.json(details));
    clear_damage_mark(job_.output_of(task_.input.name));
    return std::move(record_);
  }

 private:
  std::unique_ptr<AssetWriter> make_writer() const {
    const Path output = job_.output_of(task_.input.name);
    if (!job_.options.redraw) {
      task_.revisions.require_own_revision();
      const std::optional<Record> earlier = stored_record(job_, task_.input);
      if (earlier && earlier->revision != drawing_revision) throw OtherRevision(output);
    }
    const auto check = [&] { return is_finished(job_, task_.recipe, task_.input); };
    if (job_.layout == Layout::folder) return make_folder_writer(output, check);
    if (job_.layout == Layout::picture) return make_picture_writer(output, check);
    return make_archive_writer(output, sample_key(task_.input.name, job_.keeps_extensions), check);
  }

  /// Later frames repeat the first one's with other counts, so they add only new kinds.
  void add_repair(const Repair& repair) {
    if (is_later_frame_ && std::ranges::count(record_.repairs, repair.kind, &Repair::kind) > 0)
      return;
    if (repairs_.emplace(repair.kind, repair.detail).second) record_.repairs.push_back(repair);
  }

  /// Returns false if there is nothing left to do.
  bool render_variant(std::size_t variant) {
    task_.loaded = false;
    Staging staging(job_, task_.recipe, variant, task_.input, task_.loader);
    const std::string top = job_.sweep.empty() ? "" : fmt::format("sweep_{:03}/", variant);
    Json facts;
    std::string first_view;
    is_later_frame_ = false;
    for (const int frame : frames_to_draw(staging.description())) {
      task_.loaded = false;
      const PlacedScene& placed = staging.begin_frame(frame);
      note_source(placed);
      double depth_step = 0.0;
      const std::vector<Viewpoint> views = staging.aim(depth_step);
      choose_depth_format(placed, depth_step);
      const CameraSet cameras = cameras_of(staging, placed, views, depth_step);
      for (const Dialect dialect : job_.dialects)
        require_expressible(dialect, views, placed.scene.image);
      refuse_to_replace_inputs(staging, placed.scene);

      if (!writer_) writer_ = make_writer();
      if (!writer_) return false;
      const std::string folder = frame_folder(staging.description(), frame);
      std::string picture = write_frame(staging, views, depth_step, top + folder);
      write_geometry(placed, top + folder);
      if (const auto& sky = staging.description().environment)
        record_.shows_environment |= sky->is_visible;
      if (record_.cover.empty())
        record_.cover = top + folder + view_stem(most_telling_view(views)) + cameras.picture_suffix;
      // TRELLIS takes a folder with its camera file for finished, so these come last.
      std::vector<NamedFile> camera_files;
      for (const Dialect dialect : job_.dialects) add_camera_files(dialect, cameras, camera_files);
      for (NamedFile& file : camera_files) file.name.insert(0, top + folder);
      write_named(camera_files);
      if (!std::exchange(is_later_frame_, true)) {
        facts = facts_of(staging, placed, cameras);
        first_view = std::move(picture);
      }
      if (folder.empty()) continue;
      facts["frames"].push_back({{"folder", folder.substr(0, folder.size() - 1)},
                                 {"time", placed.scene.moment.value_or(Moment()).seconds}});
    }
    for (const Path& file : staging.drawn_files()) {
      if (dependencies_.insert(file).second) places_.note(Stamp::take(file), record_);
    }
    if (variant == 0) first_facts_ = facts;
    if (!job_.sweep.empty()) note_variant(variant, top, facts, first_view);
    return true;
  }

  /// Sixteen bits must span the whole scene, which a vast floor or a distant camera may make far
  /// deeper than the subject.
  void choose_depth_format(const PlacedScene& placed, double depth_step) {
    constexpr double fewest_levels = 1000.0;  // About one for each pixel across a picture.
    if (!files_.depth_format_is_given && placed.subject.longest_side < fewest_levels * depth_step)
      files_.depth_format = FloatFormat::npy;
  }

  /// An asset's output folder may be one of the user's, with its textures or the asset itself.
  void refuse_to_replace_inputs(const Staging& staging, const Scene& scene) const {
    std::error_code ignored;
    const Path output = job_.output_of(task_.input.name);
    if (job_.layout != Layout::folder || !exists(output, ignored)) return;
    Provenance inputs = scene.others;
    inputs.named_files.push_back(task_.input.source);
    for (const Path& file : named_files(staging.description())) inputs.named_files.push_back(file);
    for (const Path& file : files_within(output, inputs)) {
      const std::string name = file.filename();
      const bool is_view = name.size() > 3 && name.find_first_not_of("0123456789") >= 3;
      if (is_view || name == "sheet.png" || name == "turntable.png" || name == "mesh.ply" ||
          name == "points.npz" || name == "coco.json") {
        throw Error(
            "{}: the scene reads or names this file, which a batch may write; use another "
            "output folder",
            file.string());
      }
    }
  }

  CameraSet cameras_of(const Staging& staging, const PlacedScene& placed,
                       std::span<const Viewpoint> views, double depth_step) const {
    CameraSet cameras{.scene = placed.scene,
                      .views = views,
                      .z_up = job_.world_z_up,
                      .picture_suffix = file_suffix(files_.picture(), placed.scene, files_),
                      .scale = placed.scale,
                      .offset = placed.to_world[3],
                      .point_count = job_.colmap_points(),
                      .varied = staging.varied_views(),
                      .lights = staging.view_lights()};
    if (const PassRow* depth = files_.passes.find(Storage::distance)) {
      cameras.depth_suffix = file_suffix(depth->value, placed.scene, files_);
      if (files_.depth_format == FloatFormat::png16) cameras.depth_unit = depth_step;
    }
    return cameras;
  }

  void note_source(const PlacedScene& placed) {
    const Path& source = task_.input.source;
    if (!writer_) {
      // A scene's text is among the options.
      record_.source = is_scene_name(source) ? Stamp::take(source) : placed.file;
      places_.note_source(record_);
      record_.counts = placed.scene.counts;
      record_.triangles = placed.scene.shapes.geometry->triangle_count();
      record_.spheres = placed.scene.shapes.geometry->spheres.size();
    }
    task_.loaded = true;
    task_.still_going();
  }

  void note_needs(const Scene& scene) {
    for (const Stamp& file : scene.others.dependencies) {
      if (dependencies_.insert(file.path).second) places_.note(file, record_);
    }
    for (const Lookup& lookup : scene.others.lookups) {
      if (lookups_.insert(lookup.reference).second) places_.note(lookup, record_);
    }
    for (const Repair& repair : scene.repairs) add_repair(repair);
  }

  /// Returns the first view's picture, if the sheet needs it.
  std::string write_frame(Staging& staging, std::span<const Viewpoint> views, double depth_step,
                          const std::string& folder) {
    std::vector<std::string> kept(job_.options.turntable ? views.size()
                                  : job_.sweep.empty()   ? 0
                                                         : 1);
    CocoFile coco(job_.writes_coco ? views.size() : 0);
    for (const ViewGroup& group : staging.groups()) {
      const Scene scene = staging.scene_of(group);
      note_needs(scene);
      std::vector<Viewpoint> own;
      for (const std::size_t view : group.views) own.push_back(views[view]);
      const FileSink sink = announce_views(scene, group.views, folder, kept);
      const ObjectSink annotate = [&](std::size_t i, std::span<const std::int32_t> objects) {
        const std::string name =
            view_stem(group.views[i]) + file_suffix(files_.picture(), scene, files_);
        coco.add_view(group.views[i], name, scene, own[i], objects);
      };
      task_.renderers.use([&](Renderer& renderer) {
        task_.still_going();
        if (may_use_gpu(backend_)) backend_ = renderer.on_gpu() ? Backend::cuda : Backend::cpu;
        render_files(
            renderer, scene, own, files_, depth_step, sink,
            [&](DrawProgress) { task_.still_going(); }, job_.writes_coco ? annotate : ObjectSink());
        if (const auto repair = drawing_repair(renderer, scene, job_.render.scene.load.strict))
          add_repair(*repair);
      });
    }
    if (job_.options.turntable)
      write_one(folder + "turntable.png", animated_png(kept, job_.options.frames_per_second));
    if (job_.writes_coco) write_one(folder + "coco.json", coco.text());
    record_.views += views.size();
    return kept.empty() ? "" : kept[0];
  }

  void write_geometry(const PlacedScene& placed, const std::string& folder) {
    const std::size_t parts = placed.subject.parts;
    if (job_.writes_mesh)
      write_one(folder + "mesh.ply", mesh_ply(placed.scene, parts, job_.world_z_up));
    if (!job_.writes_points) return;
    const Random random(job_.render.scene.seed, "points of " + task_.input.name);
    write_one(folder + "points.npz",
              points_npz(placed.scene, parts, job_.world_z_up, job_.sample_points(), random));
  }

  /// What writes these views' files, and puts the pictures that have a place in `kept` there.
  FileSink announce_views(const Scene& scene, std::span<const std::size_t> views,
                          const std::string& folder, std::span<std::string> kept) {
    std::vector<std::string> names;
    for (const std::size_t view : views) {
      for (const Pass pass : passes_)
        names.push_back(folder + view_stem(view) + file_suffix(pass, scene, files_));
    }
    // Gaussian Splatting looks for a COLMAP model's pictures in images/.
    const bool has_twins = job_.writes(Dialect::colmap) && job_.layout == Layout::folder;
    for (std::size_t i = 0; has_twins && i < views.size(); ++i)
      names.push_back(folder + "images/" + view_stem(views[i]) + ".png");
    const std::size_t first = writer_->announce(names);
    return [=, this](std::size_t i, Pass pass, std::string_view bytes) {
      const std::size_t number =
          first + i * passes_.size() + (std::ranges::find(passes_, pass) - passes_.begin());
      if (job_.makes_thumbnails) {
        Image picture = decode_picture(bytes, task_.input.name + ".png");
        add_outline(picture);
        return writer_->write(number, encode_png(picture));
      }
      writer_->write(number, bytes);
      if (pass == picture_pass && has_twins)
        writer_->write_twin(first + views.size() * passes_.size() + i, number, bytes);
      if (pass == files_.picture() && views[i] < kept.size()) kept[views[i]] = bytes;
      task_.still_going();
    };
  }

  void write_named(std::span<const NamedFile> files) {
    std::vector<std::string> names;
    for (const NamedFile& file : files) names.push_back(file.name);
    for (std::size_t number = writer_->announce(names); const NamedFile& file : files)
      writer_->write(number++, file.bytes);
  }

  void write_one(const std::string& name, std::string_view bytes) {
    writer_->write(writer_->announce({&name, 1}), bytes);
  }

  Json facts_of(const Staging& staging, const PlacedScene& placed, const CameraSet& cameras) const {
    const glm::dmat4 to_world = glm::dmat4(to_file_world(job_.world_z_up)) * placed.to_world;
    Json facts;
    facts["normalization"] = {{"scale", json_number(placed.scale)},
                              {"offset", json_vector(glm::dvec3(to_world[3]))},
                              {"matrix", json_matrix(to_world)}};
    facts["objects"] = objects_table(placed.scene, job_.world_z_up);
    if (cameras.depth_unit) facts["depth_unit_scale_factor"] = json_number(*cameras.depth_unit);
    if (const auto& moment = placed.scene.moment)
      facts["pose"] = {{"animation", moment->clip}, {"time", moment->seconds}};
    if (!staging.varied().empty()) facts["varied"] = labels_json(staging.varied());
    for (const std::vector<Setting>& drawn : cameras.varied)
      facts["varied_views"].push_back(labels_json(drawn));
    return facts;
  }

  void note_variant(std::size_t variant, const std::string& folder, const Json& facts,
                    std::string_view first_view) {
    const Image picture = decode_picture(first_view, record_.cover);
    SheetCell& cell = cells_.emplace_back();
    cell.picture = thumbnail(picture, sheet_cell_side(job_.sweep.variants.size()));
    Json values;
    for (const Setting& setting : job_.sweep.variants[variant]) {
      values[setting.key] = setting.label;
      cell.labels.push_back(setting.key + " = " + setting.label);
    }
    variant_facts_.push_back({{"folder", folder.substr(0, folder.size() - 1)}, {"values", values}});
    variant_facts_.back().update(facts);
  }

  AssetTask& task_;
  const Job& job_;
  OutputOptions files_;
  InputPlaces places_;
  std::vector<Pass> passes_;
  std::unique_ptr<AssetWriter> writer_;

  Record record_;
  std::set<Path> dependencies_;
  std::set<Reference> lookups_;
  std::set<std::pair<std::string, std::string>> repairs_;
  bool is_later_frame_ = false;
  Backend backend_ = job_.render.backend;  ///< Once a view is drawn, the one that drew it.
  Json first_facts_;
  Json variant_facts_;
  std::vector<SheetCell> cells_;
};

}  // namespace

std::optional<Record> render_asset(AssetTask& task) { return AssetRun(task).run(); }

}  // namespace shadecast
