#include "api/scene_files.h"

#include <tbb/parallel_for_each.h>

#include <algorithm>

#include "scene/look/shader_materials.h"
#include "session/loader.h"

namespace shadecast {
namespace {

void copy_into_memory(SourceImage& image) {
  image.file = Blob::from(std::string(image.file.bytes));
}

std::shared_ptr<const Asset> read_asset(const Path& file, const ImportOptions& options) {
  Asset asset = load_asset(file, options);
  std::ranges::for_each(asset.images, copy_into_memory);
  return std::make_shared<const Asset>(std::move(asset));
}

}  // namespace

Assets read_into_memory(SceneDescription& description, const Assets& known,
                        const ImportOptions& options) {
  std::ranges::for_each(description.images, copy_into_memory);
  if (auto& sky = description.environment; sky && sky->image) copy_into_memory(*sky->image);

  Assets assets;
  std::vector<Assets::pointer> unread;
  for (const ObjectDescription& object : description.objects) {
    if (object.asset || assets.contains(object.file)) continue;
    if (const auto found = known.find(object.file); found != known.end()) {
      assets.insert(*found);
    } else {
      unread.push_back(&*assets.try_emplace(object.file).first);
    }
  }
  tbb::parallel_for_each(
      unread, [&](Assets::pointer entry) { entry->second = read_asset(entry->first, options); });
  for (ObjectDescription& object : description.objects) {
    if (!object.asset) object.asset = assets.at(object.file);
  }
  return assets;
}

bool has_relative_paths(const SceneDescription& description) {
  std::vector<Path> files = shader_files(description);
  for (const ObjectDescription& object : description.objects) files.push_back(object.file);
  for (const SourceImage& image : description.images) files.emplace_back(image.name);
  if (const auto& sky = description.environment; sky && sky->image)
    files.emplace_back(sky->image->name);
  return std::ranges::any_of(files,
                             [](const Path& file) { return !file.empty() && file.is_relative(); });
}

}  // namespace shadecast
