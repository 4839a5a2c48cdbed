#include "batch/run/pipeline_list.h"

#include <algorithm>

#include "batch/store/output_file.h"
#include "batch/store/record.h"
#include "io/json.h"

namespace shadecast {

PipelineList::PipelineList(const Job& job)
    : job_(job), has_table_(std::ranges::any_of(job.options.inputs, [](const std::string& input) {
        return Job::is_metadata(input);
      })) {}

void PipelineList::add(const std::string& name) {
  if (has_table_ || job_.writes(Dialect::zero123)) names_.push_back(name);
}

void PipelineList::write(bool broke_off) {
  if (has_table_) write_table(broke_off);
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

void PipelineList::write_table(bool broke_off) {
  const Preset preset = job_.preset.value_or(Preset());
  const Path path = Path(job_.options.output) / fmt::format("{}_{}.csv", preset.column, job_.shard);
  std::error_code ignored;
  if (broke_off && exists(path, ignored)) return;  // An earlier run's may say more.
  std::ranges::sort(names_);
  const std::string folder = fmt::format("{}/", preset.folder);
  std::string text = fmt::format("sha256,{}\n", preset.column);
  for (const std::string& name : names_) {
    if (name.starts_with(folder)) text += name.substr(folder.size()) + ",True\n";
  }
  write_file(path, text);
}

}  // namespace shadecast
