#include "batch/inputs/input_stream.h"

#include "batch/store/failure_log.h"
#include "batch/store/record.h"
#include "import/common/model_names.h"

namespace shadecast {
namespace {

namespace fs = std::filesystem;

bool is_folder(const Path& path) {
  std::error_code ignored;
  return is_directory(path, ignored);
}

/// The list that "@list.txt" names, unless a file or folder has that very name.
std::optional<Path> list_of(const std::string& argument) {
  std::error_code ignored;
  if (!argument.starts_with('@') || fs::exists(argument, ignored)) return std::nullopt;
  return argument.substr(1);
}

/// "a/b" for "a/b.glb" and for "a/b.ply.gz".
std::string without_extension(Path name) {
  if (lower_extension(name) == ".gz") name.replace_extension();
  Path shorter = Path(name).replace_extension();
  return shorter.filename() == "." || shorter.filename() == ".." ? name : shorter;
}

/// Whether it needs a converter, and lies beside a file of its name that does not.
bool has_export(const Path& file) {
  const Format* own = find_format(file);
  return own != nullptr && own->is_optional() &&
         std::ranges::any_of(readable_formats(), [&](const Format& other) {
           std::error_code ignored;
           return !other.is_optional() &&
                  exists(Path(file).replace_extension(other.extension), ignored);
         });
}

/// TRELLIS writes this file after an asset's last picture.
bool is_pipelines_work(const Path& folder) {
  std::error_code ignored;
  return exists(folder / "transforms.json", ignored) && !exists(folder / record_name, ignored) &&
         !exists(folder / unfinished_name, ignored);
}

std::optional<Path> relative_below(const Path& path, const Path& root) {
  Path relative = path.lexically_normal().lexically_relative(root);
  if (!relative.has_filename()) relative = relative.parent_path();
  return stays_below(relative) ? std::optional(relative) : std::nullopt;
}

}  // namespace

InputStream::InputStream(const Job& job, bool checks_names)
    : job_(job),
      working_folder_(fs::current_path()),
      root_((working_folder_ / job.options.root).lexically_normal()),
      real_root_(fs::weakly_canonical(root_)) {
  const std::vector<std::string>& inputs = job.options.inputs;
  const bool names_are_distinct =
      inputs.size() == 1 && is_folder(inputs[0]) && job.keeps_extensions;
  if (checks_names && !names_are_distinct) claims_.emplace();
}

std::optional<FoundInput> InputStream::next() {
  while (auto found = next_of_any_shard()) {
    inputs_seen_ += found->is_unsupported ? 0 : 1;
    std::string& name = found->input.name;
    if (!job_.keeps_extensions) name = without_extension(name);
    if (!job_.owns(name)) continue;
    found->is_drawn_by_pipeline = table_ && is_pipelines_work(job_.output_of(name));
    if (!claims_ || found->is_unsupported || found->problem_kind != nullptr || claim_name(*found))
      return found;
  }
  return std::nullopt;
}

std::optional<FoundInput> InputStream::next_of_any_shard() {
  for (;;) {
    if (auto found = next_in_folder()) return found;
    if (auto found = next_in_table()) return found;
    std::optional<std::string> path = list_ ? list_->next() : std::nullopt;
    const bool listed = path.has_value();
    if (!listed) {
      list_.reset();
      if (next_argument_ == job_.options.inputs.size()) return std::nullopt;
      path = job_.options.inputs[next_argument_++];
      if (const auto list = list_of(*path)) {
        list_.emplace(*list);
        continue;
      }
      if (Job::is_metadata(*path)) {
        table_.emplace(*path, job_.options.root);
        continue;
      }
      if (is_folder(*path)) {
        walk_.emplace(*path, job_.options.output);
        walk_prefix_.clear();
        continue;
      }
    }
    FoundInput found = place_below_root(*path);
    // The name is tested first, which spares a long list a system call for each line.
    const Path& source = found.input.source;
    if (found.problem_kind != nullptr || is_asset_name(source) || !is_folder(source)) return found;
    try {
      walk_.emplace(source, job_.options.output);
    } catch (const Error& error) {
      return FoundInput{found.input, failure_kind::input, error.what()};
    }
    walk_prefix_ = found.input.name == "." ? "" : found.input.name + '/';
  }
}

std::optional<FoundInput> InputStream::next_in_table() {
  if (const auto row = table_ ? table_->next() : std::nullopt) {
    return FoundInput{
        {row->file, fmt::format("{}/{}", job_.preset.value_or(Preset()).folder, row->sha256)}};
  }
  table_.reset();
  return std::nullopt;
}

std::optional<FoundInput> InputStream::next_in_folder() {
  while (const auto entry = walk_ ? walk_->next() : std::nullopt) {
    if (!job_.keeps_extensions && has_export(walk_->top() / entry->name)) {
      ++other_files_;
      continue;
    }
    const bool is_other = entry->error == 0 && !is_asset_name(entry->name);
    other_files_ += is_other ? 1 : 0;
    if (is_other && !is_model_name(entry->name)) continue;
    FoundInput found{{walk_->top() / entry->name, walk_prefix_ + entry->name}};
    found.is_unsupported = is_other;
    if (entry->error != 0) {
      found.problem_kind = failure_kind::input;
      found.problem = fmt::format("{}: cannot read this folder: {}", found.input.source.string(),
                                  std::generic_category().message(entry->error));
    }
    return found;
  }
  walk_.reset();
  return std::nullopt;
}

FoundInput InputStream::place_below_root(const Path& path) const {
  const Path whole = working_folder_ / path;
  if (const auto name = relative_below(whole, root_)) return {{path, *name}};
  // Either may have been spelt through a link.
  std::error_code ignored;
  const Path real = fs::weakly_canonical(whole.parent_path(), ignored) / whole.filename();
  if (const auto name = relative_below(real, real_root_)) return {{path, *name}};
  const std::string& root = job_.options.root;
  if (!root.empty() && stays_below(path) &&
      (exists(root / path, ignored) || !exists(path, ignored))) {
    return {{root / path, *relative_below(root_ / path, root_)}};
  }
  const Path plain = whole.lexically_normal();
  FoundInput found{{path, (plain.has_filename() ? plain : plain.parent_path()).filename()}};
  if (!root.empty() || found.input.name.empty()) {
    found.problem_kind = failure_kind::input;
    found.problem =
        fmt::format("{}: this is not below --root {}; give a root above all listed files",
                    path.string(), (Path(root) / "").string());
  }
  return found;
}

/// Returns false for a file that has come before.
bool InputStream::claim_name(FoundInput& found) {
  const Path source = (working_folder_ / found.input.source).lexically_normal();
  const NameClaims::Result result = claims_->claim(found.input.name, source.native());
  if (result == NameClaims::Result::other_source) {
    found.problem_kind = failure_kind::duplicate;
    found.problem = fmt::format(
        "{}: an earlier input has the same output, {}; rename one, or list both below one --root",
        found.input.source.string(), job_.output_of(found.input.name).string());
  }
  return result != NameClaims::Result::same_source;
}

void require_inputs(const Job& job) {
  for (const std::string& argument : job.options.inputs) {
    const std::optional<Path> list = list_of(argument);
    const Path path = list.value_or(argument);
    std::error_code ignored;
    const bool below_root = !list && !job.options.root.empty() && stays_below(path) &&
                            !is_folder(job.options.root / path) &&
                            exists(job.options.root / path, ignored);
    if (list != "-" && !below_root && !exists(path, ignored)) {
      throw Error("{}: there is no such {}", path.string(), list ? "list" : "file or folder");
    }
  }
}

bool can_be_read_twice(const Job& job) {
  return std::ranges::all_of(job.options.inputs, [](const std::string& argument) {
    const std::optional<Path> list = list_of(argument);
    std::error_code ignored;
    return !list || (*list != "-" && is_regular_file(*list, ignored));
  });
}

}  // namespace shadecast
