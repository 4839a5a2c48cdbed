#pragma once

#include "batch/job/job.h"

namespace shadecast {

/// The list of finished assets that a preset's pipeline reads next: zero123's valid_paths.json, or
/// the table that TRELLIS merges into its metadata.csv. Other jobs have none, and keep no names.
class PipelineList {
 public:
  explicit PipelineList(const Job& job);

  void add(const std::string& name);
  void write();

 private:
  void write_valid_paths();
  void write_table();

  const Job& job_;
  bool has_table_;
  std::vector<std::string> names_;
};

}  // namespace shadecast
