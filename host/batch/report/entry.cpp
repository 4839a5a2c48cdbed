#include "batch/report/entry.h"

#include <algorithm>

#include "batch/pictures/thumbnail.h"
#include "batch/store/archive.h"
#include "batch/store/damage.h"
#include "batch/store/folder.h"
#include "batch/store/tar_format.h"
#include "image/decode.h"
#include "image/encode.h"
#include "io/without_folders.h"

namespace shadecast {
namespace {

constexpr int thumbnail_side = 192;

/// "007.png", also in the folder of a sweep or a frame.
bool is_color_image(std::string_view name) {
  for (const char* folder : {"sweep_", "frame_"}) {
    if (name.starts_with(folder)) name.remove_prefix(name.find('/') + 1);
  }
  return name.ends_with(".png") && name.find_first_not_of("0123456789") == name.size() - 4;
}

/// Reads the images of a folder or an archive.
class Pictures {
 public:
  Pictures(Path path, bool packed) : path_(std::move(path)) {
    if (!packed) return;
    archive_ = map_file(path_);
    std::string_view rest = archive_.bytes;
    while (const auto member = take_tar_member(rest)) {
      // Without the sample's key.
      members_[member->name.substr(member->name.find('.', member->name.rfind('/') + 1))] =
          member->bytes;
    }
  }

  Image decode(const std::string& name) const {
    const Limit any_size{"image-pixels", Limits().image_pixels.ceiling,
                         Limits().image_pixels.ceiling};
    const Path path = path_ / name;
    if (!archive_.owner) return decode_image(read_file(path).bytes, path.native(), any_size);
    const auto member = members_.find(member_name({}, name));
    if (member == members_.end()) throw Error("{}: this member is missing", path.string());
    return decode_image(member->second, path.native(), any_size);
  }

 private:
  Path path_;
  Blob archive_;
  std::map<std::string_view, std::string_view> members_;
};

/// Nothing compresses better than a blank image, so only the smallest need to be decoded.
std::size_t count_blank(const Pictures& pictures, std::span<const StoredFile> by_size) {
  std::size_t blank = 0;
  std::uint64_t largest_worth_a_look = 0;
  for (const StoredFile& file : by_size) {
    if (&file != by_size.data() && file.bytes > largest_worth_a_look) break;
    if (!is_blank(pictures.decode(file.name))) {
      if (blank == 0) break;
      continue;
    }
    ++blank;
    largest_worth_a_look = file.bytes + file.bytes / 8;  // A few stray pixels add some bytes.
  }
  return blank;
}

void look_at_pictures(const Pictures& pictures, bool packed, Entry& entry) {
  std::vector<StoredFile> images;
  std::ranges::copy_if(entry.record->files, std::back_inserter(images),
                       [](const StoredFile& file) { return is_color_image(file.name); });
  if (images.empty()) throw Error("{}: its record lists no image", entry.name);
  // The view that compresses worst shows the most. Those of a sphere's first half are from above.
  const std::string shown =
      std::ranges::max(std::span(images).first((images.size() + 1) / 2), {}, &StoredFile::bytes)
          .name;
  std::ranges::stable_sort(images, {}, &StoredFile::bytes);
  entry.blank_views = count_blank(pictures, images);
  const Image small = thumbnail(pictures.decode(shown), thumbnail_side);
  entry.thumbnail = encode_jpeg({small.width, small.height}, small.pixels.data());
  if (!packed) entry.link = entry.name + '/' + (shown.starts_with("sweep_") ? "sheet.png" : shown);
}

/// "face uses vertex N, outside N..N" for "a.obj:4: face uses vertex 9, outside 1..3; re-export
/// it".
std::string gist_of(std::string_view cause) {
  cause = cause.substr(0, cause.find("; "));
  std::string gist;
  for (std::size_t start = 0; start < cause.size();) {
    const std::size_t end = std::min(cause.find(' ', start), cause.size());
    const std::string_view word = cause.substr(start, end - start);
    start = end + 1;
    if (word.find_first_of("/\\") != std::string_view::npos) {
      gist += "FILE";
    } else {
      for (std::size_t i = 0; i < word.size(); ++i) {
        const auto is_digit = [&](std::size_t at) { return word[at] >= '0' && word[at] <= '9'; };
        if (!is_digit(i)) gist += word[i];
        if (is_digit(i) && (i == 0 || !is_digit(i - 1))) gist += 'N';
      }
    }
    if (start < cause.size()) gist += ' ';
  }
  return gist;
}

}  // namespace

std::optional<Entry> inspect_asset(const Path& top, const std::string& path) {
  const bool packed = path.ends_with(".tar");
  const Path place = packed ? top / path : (top / path).parent_path();
  Entry entry{.name = packed ? path.substr(0, path.size() - 4) : Path(path).parent_path().string(),
              .link = packed ? path : ""};
  try {
    entry.record = packed ? read_archive_record(place) : read_folder_record(place);
  } catch (const ForeignFile&) {
    return std::nullopt;
  } catch (const Error& error) {
    entry.cause = error.what();
  }
  try {
    if (entry.record && !is_marked_damaged(place) &&
        (packed || has_all_files(place, *entry.record))) {
      look_at_pictures(Pictures(place, packed), packed, entry);
      return entry;
    }
  } catch (const Error& error) {
    entry.cause = error.what();
    mark_damaged(place);
  }
  if (entry.cause.empty()) entry.cause = "files are missing or damaged; run the batch again";
  return Entry{.state = Entry::State::failed,
               .name = entry.name,
               .cause = without_folders(entry.cause),
               .gist = "output: damaged or unreadable"};
}

Entry entry_of(const Failure& failure) {
  // The cause starts with the source, as it was spelt on the command line, and maybe a line number.
  std::string_view cause = failure.cause;
  const std::string file = Path(failure.source).filename().string() + ':';
  if (const std::size_t at = cause.find(file); at != std::string_view::npos) {
    cause.remove_prefix(
        std::min(cause.find_first_not_of("0123456789: ", at + file.size()), cause.size()));
  }
  if (failure.kind == failure_kind::duplicate) cause = "two inputs have the same output";
  const std::size_t reason = cause.rfind(": ");
  if (failure.kind == failure_kind::write && reason != cause.npos) cause.remove_prefix(reason + 2);
  return {.state = Entry::State::failed,
          .name = failure.asset,
          .cause = without_folders(failure.cause),
          .gist = fmt::format("{}: {}", failure.kind, gist_of(without_folders(cause)))};
}

}  // namespace shadecast
