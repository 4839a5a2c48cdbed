#include "batch/store/archive.h"

#include <algorithm>
#include <map>
#include <mutex>

#include "batch/store/output_file.h"
#include "batch/store/tar_format.h"

namespace shadecast {
namespace {

/// Members go in by number, whatever order they arrive in. Those that come early wait in memory,
/// which holds at most the group of views that is being drawn.
class ArchiveWriter final : public AssetWriter {
 public:
  ArchiveWriter(const Path& path, std::string key) : key_(std::move(key)), output_(path) {}

  void write(std::size_t number, std::string_view bytes) override {
    const std::lock_guard lock(mutex_);
    if (number > next_) early_.try_emplace(number, bytes);
    if (number != next_) return;
    append_next(bytes);
    while (const auto waiting = early_.extract(next_)) append_next(waiting.mapped());
  }

  void finish(std::string_view record) override {
    append(record_name, record, tar_end());
    output_.finish();
  }

 private:
  void append_next(std::string_view bytes) {
    append(file(next_).name, bytes, {});
    file(next_++).bytes = bytes.size();
  }

  void append(std::string_view name, std::string_view bytes, std::string_view after) const {
    output_.append(
        {tar_head(member_name(key_, name), bytes.size()), bytes, tar_padding(bytes.size()), after});
  }

  std::string key_;
  PendingFile output_;

  std::mutex mutex_;
  std::size_t next_ = 0;
  std::map<std::size_t, std::string> early_;
};

}  // namespace

std::string sample_key(std::string_view asset, bool has_extension) {
  const std::size_t start = asset.rfind('/') + 1;
  const std::size_t extension = has_extension ? asset.rfind('.') : std::string_view::npos;
  std::string key(asset.substr(0, start));
  for (std::size_t i = start; i < asset.size(); ++i) {
    if (i == extension) {
      key += '_';
    } else if (asset[i] == '.' || asset[i] == '%') {
      key += asset[i] == '.' ? "%2E" : "%25";
    } else {
      key += asset[i];
    }
  }
  return key;
}

std::string member_name(std::string_view key, std::string_view file) {
  std::string field(file);
  std::ranges::replace(field, '/', '.');
  return fmt::format("{}.{}", key, field);
}

std::optional<Record> read_archive_record(const Path& archive) {
  std::error_code ignored;
  if (!exists(archive, ignored)) return std::nullopt;
  const Blob file = map_file(archive);
  // After a power cut, a file of ours can be empty or filled with zeros.
  if (file.bytes.empty() || file.bytes[0] == '\0') return std::nullopt;
  if (!is_our_tar(file.bytes)) throw ForeignFile(archive);
  const auto record = last_tar_member(file.bytes);
  if (!record || !record->starts_with("{\n  \"format\"")) return std::nullopt;
  return parse_record(*record, archive);
}

std::unique_ptr<AssetWriter> make_archive_writer(const Path& archive, std::string key,
                                                 const FinishedCheck& is_finished) {
  auto writer = std::make_unique<ArchiveWriter>(archive, std::move(key));
  return is_finished() ? nullptr : std::move(writer);
}

}  // namespace shadecast
