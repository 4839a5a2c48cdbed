#pragma once

#include <mutex>

#include "batch/store/record.h"

// All assets of a folder have one `drawing_revision`, so the first stands for them all. Only an
// unfinished --redraw leaves two, and for as long as it does, a marker says to look at every one.

namespace shadecast {

/// The run would put assets of two revisions into one folder.
class OtherRevision : public Error {
 public:
  explicit OtherRevision(const Path& asset)
      : Error(
            "{} is from a release that draws differently, and this run would mix the two; add "
            "--redraw to draw that release's assets again, or use another output folder",
            asset.string()) {}
};

/// Looks at a batch's folder once, when the first asset is about to be written.
class RevisionGuard {
 public:
  explicit RevisionGuard(Path folder) : folder_(std::move(folder)) {}

  /// Throws OtherRevision if the folder has such assets. Any thread may call it.
  void require_own_revision();

 private:
  Path folder_;
  std::mutex mutex_;
  bool has_passed_ = false;
};

/// Sets or removes the marker. A run with --redraw does this before and after its work.
void mark_if_other_revisions_remain(const Path& folder);

}  // namespace shadecast
