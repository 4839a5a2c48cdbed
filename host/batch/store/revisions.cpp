#include "batch/store/revisions.h"

#include "batch/inputs/folder_walk.h"
#include "batch/store/layout.h"
#include "io/json.h"

namespace shadecast {
namespace {

constexpr const char* marker_name = "redraw.unfinished";

std::optional<Path> find_other_revision(const Path& folder, bool first_stands_for_all) {
  FolderWalk walk(folder);
  while (const auto entry = walk.next()) {
    const std::optional<StoredAsset> asset = StoredAsset::of_file(entry->name);
    if (!asset) continue;
    std::optional<Record> record;
    try {
      record = read_stored_record(asset->layout, asset->below(folder));
    } catch (const Error&) {
      continue;  // If it is in an asset's way, that asset fails with the reason.
    }
    // Under another name it belongs to a dataset in a subfolder, or to a file server's snapshot.
    if (!record || json_line(record->name) != json_line(asset->name)) continue;
    if (record->revision != drawing_revision) return asset->below(folder);
    if (first_stands_for_all) break;
  }
  return std::nullopt;
}

}  // namespace

void RevisionGuard::require_own_revision() {
  const std::lock_guard lock(mutex_);
  if (has_passed_) return;
  if (const auto asset = find_other_revision(folder_, !exists(folder_ / marker_name)))
    throw OtherRevision(*asset);
  has_passed_ = true;
}

void mark_if_other_revisions_remain(const Path& folder) {
  if (!find_other_revision(folder, false)) {
    remove(folder / marker_name);
    return;
  }
  write_file(folder / marker_name,
             "Some assets here are still from another release. Run the batch with --redraw.\n");
}

}  // namespace shadecast
