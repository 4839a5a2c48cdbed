#pragma once

#include <functional>
#include <memory>

#include "batch/store/record.h"

namespace shadecast {

/// Asked once a writer has the asset to itself: whether another run has finished it meanwhile.
using FinishedCheck = std::function<bool()>;

/// Stores one asset's files, and keeps other runs from doing so. Destroying it before `finish`
/// removes what it wrote.
class AssetWriter {
 public:
  virtual ~AssetWriter() = default;

  /// Names files that will be written, and returns the number of the first. All that were named
  /// before must have been written.
  std::size_t announce(std::span<const std::string> names) {
    const std::size_t first = files_.size();
    for (const std::string& name : names) files_.push_back({name});
    prepare(names);
    return first;
  }

  /// Several threads may write at once, and in any order. A file may come again, with equal pixels.
  virtual void write(std::size_t number, std::string_view bytes) = 0;

  /// Writes a file that equals one which this thread has just written.
  virtual void write_twin(std::size_t number, std::size_t /*original*/, std::string_view bytes) {
    write(number, bytes);
  }

  /// Stores asset.json, which marks the asset finished.
  virtual void finish(std::string_view record) = 0;

  const std::vector<StoredFile>& files() const { return files_; }

 protected:
  virtual void prepare(std::span<const std::string> /*names*/) {}

  StoredFile& file(std::size_t number) { return files_[number]; }

 private:
  std::vector<StoredFile> files_;
};

}  // namespace shadecast
