#include "session/guard_inputs.h"

#include "import/common/file_finder.h"
#include "import/common/words.h"
#include "io/error.h"

namespace shadecast {
namespace {

bool has_same_name(const Path& a, const Path& b) {
  return lower_case(a.filename().native()) == lower_case(b.filename().native());
}

/// Whether the two are one file, or would be to an importer once `output` exists.
bool is_same_file(const Path& output, const Path& input) {
  std::error_code ignored;
  const auto folder = [](const Path& file) { return absolute(file).parent_path(); };
  return equivalent(output, input, ignored) ||
         (has_same_name(output, input) && equivalent(folder(output), folder(input), ignored));
}

/// Whether the search for a texture that is not in its place could come upon `output`.
bool would_be_found(const Path& output, const Lookup& lookup, const ImportOptions& options) {
  const Path name = lookup.reference.name;
  const bool in_any_format = !has_same_name(name, lookup.found);
  if (!lookup.reference.is_texture ||
      !has_same_name(output,
                     in_any_format ? Path(name).replace_extension(output.extension()) : name)) {
    return false;
  }
  Path folder = absolute(output).parent_path();
  while (!exists(folder)) folder = folder.parent_path();
  return FileFinder(options.readable_folders).is_readable(folder, lookup.reference.home);
}

std::vector<Path> paths_of(const Provenance& inputs) {
  std::vector<Path> paths(inputs.named_files.begin(), inputs.named_files.end());
  for (const Stamp& file : inputs.dependencies) paths.push_back(file.path);
  std::erase(paths, "");
  return paths;
}

}  // namespace

void refuse_to_replace(const Path& output, const Provenance& inputs, const ImportOptions& options,
                       std::string_view option) {
  // chair.obj often has the texture chair.png, which is also the default name of its picture.
  for (const Path& file : paths_of(inputs)) {
    if (!is_same_file(output, file)) continue;
    throw Error(
        "{}: the scene reads or names this file, and the render would replace it; give another "
        "name with {}",
        output.string(), option);
  }
  for (const Lookup& lookup : inputs.lookups) {
    if (!would_be_found(output, lookup, options)) continue;
    throw Error(
        "{}: the next render would take this file for the texture {}; give another name with {}",
        output.string(), lookup.reference.name, option);
  }
}

std::vector<Path> files_within(const Path& folder, const Provenance& inputs) {
  std::vector<Path> files = paths_of(inputs);
  const Path top = canonical(folder);
  std::erase_if(files, [&](const Path& file) {
    std::error_code missing;
    const Path real = canonical(file, missing);
    return missing || !stays_below(real.lexically_relative(top));
  });
  return files;
}

}  // namespace shadecast
