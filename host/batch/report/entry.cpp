#include "batch/report/entry.h"

#include <algorithm>

#include "batch/pictures/thumbnail.h"
#include "batch/store/archive.h"
#include "batch/store/damage.h"
#include "batch/store/tar_format.h"
#include "image/encode.h"
#include "io/without_folders.h"

namespace shadecast {
namespace {

constexpr int thumbnail_side = 192;

/// "007.png", also in the folder of a sweep or a frame.
bool is_color_image(std::string_view name, std::string_view extension) {
  for (const char* folder : {"sweep_", "frame_"}) {
    if (name.starts_with(folder)) name.remove_prefix(name.find('/') + 1);
  }
  return name.ends_with(extension) && name.find_first_not_of("0123456789") == name.size() - 4;
}

/// Reads the images of an asset.
class Pictures {
 public:
  Pictures(Path path, Layout layout) : path_(std::move(path)), layout_(layout) {
    if (layout != Layout::archive) return;
    archive_ = map_file(path_);
    std::string_view rest = archive_.bytes;
    while (const auto member = take_tar_member(rest)) {
      // Without the sample's key.
      members_[member->name.substr(member->name.find('.', member->name.rfind('/') + 1))] =
          member->bytes;
    }
  }

  Image decode(const std::string& name) const {
    const Path path = layout_ == Layout::picture ? path_ : path_ / name;
    if (layout_ != Layout::archive) return decode_picture(read_file(path).bytes, path.native());
    const auto member = members_.find(member_name({}, name));
    if (member == members_.end()) throw Error("{}: this member is missing", path.string());
    return decode_picture(member->second, path.native());
  }

 private:
  Path path_;
  Layout layout_;
  Blob archive_;
  std::map<std::string_view, std::string_view> members_;
};

/// Nothing compresses better than a blank image, so only the smallest need to be decoded.
std::size_t count_blank(const Pictures& pictures, std::span<const StoredFile> by_size) {
  std::size_t blank = 0;
  std::uint64_t largest_worth_a_look = 0;
  for (const StoredFile& file : by_size) {
    if (file.bytes > by_size[0].bytes && file.bytes > largest_worth_a_look) break;
    if (!is_blank(pictures.decode(file.name))) {
      if (blank == 0 && !file.name.ends_with(".npy")) break;
      continue;
    }
    ++blank;
    largest_worth_a_look = file.bytes + file.bytes / 8;  // A few stray pixels add some bytes.
  }
  return blank;
}

void look_at_pictures(const Pictures& pictures, const Record& record, Layout layout,
                      bool with_coverage, Entry& entry) {
  std::vector<StoredFile> images;
  const std::string extension = record.cover.empty() ? ".png" : Path(record.cover).extension();
  std::ranges::copy_if(record.files, std::back_inserter(images), [&](const StoredFile& file) {
    return is_color_image(file.name, extension);
  });
  if (images.empty()) throw Error("{}: its record lists no image", entry.name);
  std::ranges::stable_sort(images, {}, &StoredFile::bytes);
  entry.blank_views = count_blank(pictures, images);
  // The view that compresses worst shows the most. The cover must not show far less.
  const auto cover = std::ranges::find(images, record.cover, &StoredFile::name);
  const bool is_telling = cover != images.end() && cover->bytes >= images.back().bytes / 3;
  const std::string shown = is_telling ? cover->name : images.back().name;
  const Image small = thumbnail(pictures.decode(shown), thumbnail_side);
  entry.thumbnail = encode_jpeg({small.width, small.height}, small.pixels.data());
  if (layout == Layout::folder)
    entry.link = entry.name + '/' + (shown.starts_with("sweep_") ? "sheet.png" : shown);
  if (!with_coverage || record.shows_environment) return;
  double sum = 0.0;
  for (const StoredFile& image : images) sum += coverage_of(pictures.decode(image.name));
  entry.coverage = sum / images.size();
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

std::optional<Entry> inspect_asset(const Path& top, const StoredAsset& asset, bool with_coverage) {
  const Path place = asset.below(top);
  Entry entry{.name = asset.name, .link = asset.below({})};
  try {
    entry.record = read_stored_record(asset.layout, place);
  } catch (const ForeignFile&) {
    return std::nullopt;
  } catch (const Error& error) {
    entry.cause = error.what();
  }
  try {
    if (entry.record && is_whole(asset.layout, place, *entry.record)) {
      look_at_pictures(Pictures(place, asset.layout), *entry.record, asset.layout, with_coverage,
                       entry);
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
