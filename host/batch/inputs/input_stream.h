#pragma once

#include "batch/inputs/folder_walk.h"
#include "batch/inputs/input.h"
#include "batch/inputs/list_reader.h"
#include "batch/inputs/metadata_reader.h"
#include "batch/inputs/name_claims.h"
#include "batch/job/job.h"

namespace shadecast {

/// An input, which cannot be rendered if it has a problem.
struct FoundInput {
  Input input;
  const char* problem_kind = nullptr;
  std::string problem;
  /// A 3D file that a folder holds and we cannot read. It was not asked for, so it is no failure.
  bool is_unsupported = false;
  /// The pipeline's own script has finished it, and it stays as that left it.
  bool is_drawn_by_pipeline = false;
};

/// Yields the inputs of a job's shard one by one, so that the first starts before the last is
/// known.
class InputStream {
 public:
  /// Without `checks_names` it does not notice two inputs with one output, and remembers nothing.
  InputStream(const Job& job, bool checks_names);

  std::optional<FoundInput> next();

  /// Of all shards, so far.
  std::size_t inputs_seen() const { return inputs_seen_; }
  /// Files in folders that have no supported format.
  std::size_t other_files() const { return other_files_; }

 private:
  std::optional<FoundInput> next_of_any_shard();
  std::optional<FoundInput> next_in_folder();
  std::optional<FoundInput> next_in_table();
  FoundInput place_below_root(const Path& path) const;
  bool claim_name(FoundInput& found);

  const Job& job_;
  Path working_folder_, root_, real_root_;
  std::size_t next_argument_ = 0;
  std::optional<ListReader> list_;
  std::optional<MetadataReader> table_;
  std::optional<FolderWalk> walk_;
  std::string walk_prefix_;
  std::optional<NameClaims> claims_;
  std::size_t inputs_seen_ = 0, other_files_ = 0;
};

/// Throws if a file, folder or list on the command line is not there.
void require_inputs(const Job& job);

/// False if a list is a pipe.
bool can_be_read_twice(const Job& job);

}  // namespace shadecast
