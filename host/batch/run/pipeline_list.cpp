#include "batch/run/pipeline_list.h"

#include <algorithm>
#include <set>

#include "batch/inputs/csv_reader.h"
#include "batch/store/output_file.h"
#include "batch/store/record.h"
#include "io/json.h"

namespace shadecast {
namespace {

std::vector<std::string> hashes_in(const Path& record) {
  CsvReader table(record);
  const std::optional<std::size_t> column = table.column("sha256");
  if (!column) throw ForeignFile(record);
  std::vector<std::string> hashes;
  for (std::vector<std::string> row; !(row = table.next()).empty();) hashes.push_back(row[*column]);
  return hashes;
}

}  // namespace

PipelineList::PipelineList(const Job& job)
    : job_(job), has_table_(std::ranges::any_of(job.options.inputs, [](const std::string& input) {
        return Job::is_metadata(input);
      })) {}

void PipelineList::add(const std::string& name) {
  if (has_table_ || job_.writes(Dialect::zero123)) names_.push_back(name);
}

void PipelineList::write() {
  if (has_table_) write_table();
  if (job_.writes(Dialect::zero123)) write_valid_paths();
}

/// All shards and runs add to one list, each under its lock.
void PipelineList::write_valid_paths() {
  const Path path = Path(job_.options.output) / "valid_paths.json";
  const Descriptor lock = lock_file(path, Locking::wait);
  const Blob stored = read_file(path);
  const Json earlier =
      stored.bytes.empty() ? Json::array() : Json::parse(stored.bytes, nullptr, false);
  if (!earlier.is_array() || !std::ranges::all_of(earlier, &Json::is_string))
    throw ForeignFile(path);
  std::ranges::sort(names_);
  std::vector<std::string> names = names_;
  for (const Json& entry : earlier) {
    const std::string name = entry;
    std::error_code ignored;
    if (!std::ranges::binary_search(names_, name) &&
        (!job_.owns(name) || exists(job_.output_of(name), ignored)))
      names.push_back(name);
  }
  std::ranges::sort(names);
  write_file(path, json_file(names));
}

/// TRELLIS merges all such records, and fails on an asset that two of them list. So this shard's
/// keeps its earlier rows, and leaves out those that another has.
void PipelineList::write_table() {
  const Preset preset = job_.preset.value_or(Preset());
  const Path top = job_.options.output;
  const std::string start = Path(preset.records).filename(),
                    folder = fmt::format("{}/", preset.folder);
  const Path own = top / fmt::format("{}{}.csv", preset.records, job_.shard),
             lock_path = top / temporary_name(stable_hash(preset.records));
  make_folder(own.parent_path());
  const Descriptor lock = lock_file(lock_path, Locking::wait);

  std::set<std::string> hashes;
  for (const std::string& name : names_) {
    if (name.starts_with(folder)) hashes.insert(name.substr(folder.size()));
  }
  for (const std::string& hash : exists(own) ? hashes_in(own) : std::vector<std::string>()) {
    if (!hashes.contains(hash) && (exists(top / folder / hash / "transforms.json") ||
                                   exists(top / folder / (hash + ".tar")))) {
      hashes.insert(hash);
    }
  }
  for (const Path& other : std::filesystem::directory_iterator(own.parent_path())) {
    if (other == own || !other.filename().native().starts_with(start) ||
        other.extension() != ".csv")
      continue;
    for (const std::string& hash : hashes_in(other)) hashes.erase(hash);
  }
  std::string text = fmt::format("sha256,{}\n", preset.column);
  for (const std::string& hash : hashes) text += hash + ",True\n";
  write_file(own, text);
  remove(lock_path);
}

}  // namespace shadecast
