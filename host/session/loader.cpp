#include "session/loader.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <set>

#include "asset/pose.h"
#include "asset/repair/repair.h"
#include "asset/repair/tangents.h"
#include "io/error.h"
#include "scene/look/look.h"
#include "scene/look/shader_materials.h"
#include "scene/read/looks.h"
#include "scene/shapes.h"
#include "shaderlab/reshape/reshape.h"

namespace shadecast {
namespace {

bool same_shape(const ObjectDescription& a, const ObjectDescription& b) {
  return a.asset == b.asset && a.transform == b.transform && a.point_radius == b.point_radius &&
         a.travel == b.travel && a.shows_vertex_colors == b.shows_vertex_colors &&
         (a.material.empty() == b.material.empty() ||
          std::ranges::none_of(a.asset->meshes,
                               [](const Mesh& mesh) { return mesh.core.has_value(); }));
}

void collect_facts(const SceneDescription& description, Scene& scene) {
  std::set<const Asset*> seen;
  std::size_t first_part = 0;
  for (const ObjectDescription& object : description.objects) {
    const std::string name =
        object.name.value_or(object.file.empty() ? "sphere" : object.file.filename().native());
    const std::size_t parts = object.asset->instances.size();
    if (scene.objects.empty() || !description.has_subject) scene.counts.add(*object.asset);
    scene.objects.push_back({name, object.category.value_or(name),
                             object.transform * object.asset->from_file,
                             std::exchange(first_part, first_part + parts), parts});
    scene.hidden_water += object.asset->hidden_water;
    if (!scene.moment) scene.moment = object.asset->moment;
    if (!seen.insert(object.asset.get()).second) continue;
    for (Repair repair : object.asset->repairs) {
      if (!object.file.empty() && object.file != description.name) {
        repair.detail += fmt::format(" (in {})", object.file.string());
      }
      scene.repairs.push_back(std::move(repair));
    }
    scene.others.add(object.asset->others);
  }
  const auto has_time = [](const ObjectDescription& object) {
    return object.pose.seconds.has_value();
  };
  if (!scene.moment && (description.frames || std::ranges::any_of(description.objects, has_time))) {
    scene.repairs.push_back({"no animation", "there is no clip to play, so nothing moves"});
  }
}

}  // namespace

Asset load_asset(const Path& file, const ImportOptions& options, const std::optional<Blob>& bytes) {
  Asset asset = import_asset(file, options, bytes);
  if (asset.has_choices()) return asset;
  pose(asset);
  repair(asset, file.native(), options.limits);
  return asset;
}

void SceneLoader::read_assets(SceneDescription& description) {
  if (options_.import.clips != Clips::read && needs_clips(description)) {
    options_.import.clips = Clips::read;
    assets_.clear();
  }
  std::map<Path, std::shared_ptr<const Asset>> needed;
  for (const ObjectDescription& object : description.objects) {
    if (object.file.empty()) continue;
    const auto known = assets_.find(object.file);
    if (known != assets_.end()) {
      needed.insert(*known);
    } else if (!object.asset) {
      needed[object.file] = nullptr;
    }
  }
  assets_.clear();
  std::vector<decltype(needed)::pointer> unread;
  for (auto& entry : needed) {
    if (!entry.second) unread.push_back(&entry);
  }
  // The last scene's assets go before the next are read.
  if (!unread.empty()) {
    objects_.clear();
    shapes_ = {};
    measured_ = {};
    poser_ = {};
    retangented_.clear();
  }
  const auto read = [&](std::size_t i) {
    auto& [file, shared] = *unread[i];
    shared = std::make_shared<const Asset>(load_asset(file, options_.import));
  };
  unread.size() == 1 ? read(0) : tbb::parallel_for(std::size_t{0}, unread.size(), read);
  assets_ = std::move(needed);
  for (ObjectDescription& object : description.objects) {
    if (!object.asset) object.asset = assets_.at(object.file);
  }
  poser_.pose_objects(description, options_.import.limits);
  if (description.computes_tangents) compute_tangents(description);
}

void SceneLoader::compute_tangents(SceneDescription& description) {
  decltype(retangented_) in_use;
  for (ObjectDescription& object : description.objects) {
    const auto is_its = [&](const auto& entry) {
      return entry.first == object.asset || entry.second == object.asset;
    };
    if (const auto known = std::ranges::find_if(retangented_, is_its);
        known != retangented_.end()) {
      object.asset = in_use.insert(*known).first->second;
    } else if (const auto computed = with_computed_tangents(*object.asset)) {
      retangented_[object.asset] = in_use[object.asset] = computed;
      object.asset = computed;
    }
  }
  retangented_ = std::move(in_use);
}

std::shared_ptr<const Asset> SceneLoader::source_of(const Path& file) const {
  const auto found = assets_.find(file);
  return found != assets_.end() ? found->second : nullptr;
}

Bounds SceneLoader::measure(const ObjectDescription& object, Measure how) {
  if (!same_shape(object, measured_) || how != measure_) {
    measured_bounds_ = bounds_of(object, how);
    measure_ = how;
    measured_ = object;
  }
  return measured_bounds_;
}

Scene SceneLoader::load(SceneDescription description) {
  read_assets(description);
  const Limits& limits = options_.import.limits;
  const bool linear = description.image.linear;
  const bool reshapes = prepare_reshaping(description), flatten = options_.flatten || reshapes;
  if (linear != linear_ || flatten != flattened_ ||
      !std::ranges::equal(description.objects, objects_, same_shape)) {
    objects_.clear();
    shapes_ = {};
    shapes_ = build_shapes(description.objects, linear, flatten, limits, description.name);
    objects_ = description.objects;
    linear_ = linear;
    flattened_ = flatten;
  }
  Scene scene{.name = description.name,
              .shapes = shapes_,
              .image = build_image_settings(description, shapes_.space),
              .camera = description.camera};
  light_bare_asset(description);
  collect_facts(description, scene);
  scene.others.add(
      {.dependencies = shader_files(description), .named_files = description.mentioned_files});
  const bool has_props = description.has_subject && description.objects.size() > 1;
  const Bounds subject = has_props || description.subject_measure != Measure::visible
                             ? bounds_of(description.objects[0], description.subject_measure)
                             : shapes_.visible;
  // A reshaped look holds vertices, which must be those of this scene's shapes.
  scene.look =
      description.kept_look && !reshapes
          ? description.kept_look
          : std::make_shared<const Look>(build_look(description, shapes_, subject, limits,
                                                    textures_, surfel_layouts_, scene.repairs));
  if (reshapes) reshape(description, subject, limits, scene);
  if (options_.strict && !scene.repairs.empty()) refuse_repair(scene.name, scene.repairs[0]);
  return scene;
}

}  // namespace shadecast
