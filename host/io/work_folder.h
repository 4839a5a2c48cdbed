#pragma once

#include "io/files.h"

namespace shadecast {

/// A private temporary folder for another program's files, removed with this object.
class WorkFolder {
 public:
  WorkFolder();
  WorkFolder(const WorkFolder&) = delete;
  WorkFolder& operator=(const WorkFolder&) = delete;
  ~WorkFolder();

  std::string operator/(const Path& name) const { return (path_ / name).string(); }

 private:
  Path path_;
};

}  // namespace shadecast
