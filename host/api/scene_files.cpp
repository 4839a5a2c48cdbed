#include "api/scene_files.h"

#include <tbb/parallel_for_each.h>

#include <algorithm>

#include "scene/look/shader_materials.h"
#include "session/documents.h"

namespace shadecast {

Assets read_into_memory(SceneDescription& description, const Assets& known, ImportOptions options) {
  if (needs_clips(description)) options.clips = Clips::read;
  const auto suffices = [&](const Asset& asset) {
    return options.clips != Clips::read || !asset.animation || !asset.animation->is_only_listed;
  };
  Assets assets;
  std::vector<Assets::pointer> unread;
  for (const ObjectDescription& object : description.objects) {
    if (object.asset || assets.contains(object.file)) continue;
    if (const auto found = known.find(object.file);
        found != known.end() && suffices(*found->second)) {
      assets.insert(*found);
    } else {
      unread.push_back(&*assets.try_emplace(object.file).first);
    }
  }
  tbb::parallel_for_each(unread, [&](Assets::pointer entry) {
    entry->second = std::make_shared<const Asset>(load_asset(entry->first, options));
  });
  for (ObjectDescription& object : description.objects) {
    if (!object.asset) object.asset = assets.at(object.file);
  }
  return assets;
}

bool has_relative_paths(const SceneDescription& description) {
  std::vector<Path> files = named_files(description);
  for (const Stamp& file : shader_files(description)) files.push_back(file.path);
  return std::ranges::any_of(files,
                             [](const Path& file) { return !file.empty() && file.is_relative(); });
}

}  // namespace shadecast
