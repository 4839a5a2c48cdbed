#include "batch/store/layout.h"

#include <unistd.h>

#include "batch/store/archive.h"
#include "batch/store/damage.h"
#include "batch/store/folder.h"
#include "batch/store/output_file.h"
#include "batch/store/picture_file.h"

namespace shadecast {

const char* suffix_of(Layout layout) {
  return layout == Layout::archive ? ".tar" : layout == Layout::picture ? ".png" : "";
}

std::optional<StoredAsset> StoredAsset::of_file(const Path& file) {
  if (file.filename() == record_name && file.has_parent_path())
    return StoredAsset{Layout::folder, file.parent_path()};
  const Path name = Path(file).replace_extension();
  if (file.extension() == ".tar") return StoredAsset{Layout::archive, name};
  if (file.extension() == ".png" && (is_model_name(name) || lower_extension(name) == ".json"))
    return StoredAsset{Layout::picture, name};
  return std::nullopt;
}

std::optional<Record> read_stored_record(Layout layout, const Path& output) {
  if (layout == Layout::folder) return read_folder_record(output);
  return layout == Layout::archive ? read_archive_record(output) : read_picture_record(output);
}

bool is_whole(Layout layout, const Path& output, const Record& record) {
  if (is_marked_damaged(output)) return false;
  if (layout == Layout::folder) return has_all_files(output, record);
  // An archive's record is its last member.
  return layout == Layout::archive || has_sound_bytes(output.native(), read_file(output).bytes);
}

void remove_unfinished(Layout layout, const Path& output) {
  if (layout == Layout::folder) return remove_unfinished_folder(output);
  const Path temporary = temporary_for(output);
  if (const Descriptor file = lock_file(temporary, Locking::if_left_over))
    ::unlink(temporary.c_str());
}

}  // namespace shadecast
