#include "import/common/texture_folders.h"

#include <algorithm>

#include "import/common/model_names.h"
#include "import/common/words.h"

namespace shadecast {
namespace {

namespace fs = std::filesystem;

// These bound the work for each asset, however large the collection around it is.
constexpr std::size_t max_entries = 2000, max_folders = 64;
constexpr int deepest = 3;

constexpr const char* usual_names[] = {"textures",  "Textures",  "texture",     "Texture", "tex",
                                       "images",    "Images",    "maps",        "Maps",    "media",
                                       "materials", "Materials", "sourceimages"};

struct Contents {
  std::vector<Path> folders;  ///< Sorted.
  std::vector<Path> models;
  bool is_whole = true;
};

/// A model, a download that may hold one, or a batch's pictures of one.
bool marks_an_asset(const Path& file) {
  const std::string extension = lower_extension(file);
  return is_model_name(file) || extension == ".zip" || extension == ".rar" || extension == ".7z" ||
         file.filename() == record_name || file.filename() == unfinished_name;
}

Contents look_into(const Path& folder) {
  Contents contents;
  std::error_code error;
  std::size_t count = 0;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    if (++count > max_entries) return {.is_whole = false};
    if (entry->path().filename().native().starts_with('.')) continue;
    std::error_code ignored;
    if (entry->is_directory(ignored)) {
      contents.folders.push_back(entry->path());
    } else if (marks_an_asset(entry->path())) {
      contents.models.push_back(entry->path());
    }
  }
  std::ranges::sort(contents.folders);
  return contents;
}

/// Returns false if the tree is another asset's, or too large to tell.
bool add_tree(const Path& top, int depth, bool has_usual_name, std::vector<Path>& tree) {
  const Contents contents = look_into(top);
  tree.push_back(top);
  if (!contents.models.empty() || tree.size() > max_folders) return false;
  if (!contents.is_whole) return has_usual_name;
  return depth == deepest || std::ranges::all_of(contents.folders, [&](const Path& folder) {
           return add_tree(folder, depth + 1, has_usual_name, tree);
         });
}

}  // namespace

std::vector<Path> texture_folders_below(const Path& folder, bool usual_names_only) {
  Contents contents = usual_names_only ? Contents{.is_whole = false} : look_into(folder);
  if (!contents.is_whole || contents.folders.size() > max_folders) {
    contents.folders.clear();
    std::error_code ignored;
    for (const char* name : usual_names) {
      if (is_directory(folder / name, ignored)) contents.folders.push_back(folder / name);
    }
  }
  std::vector<Path> found;
  for (const Path& top : contents.folders) {
    std::vector<Path> tree;
    if (!add_tree(top, 1, std::ranges::count(usual_names, top.filename()) > 0, tree)) continue;
    found.insert(found.end(), tree.begin(), tree.end());
  }
  return found;
}

bool is_usual_folder_name(std::string_view name) {
  return std::ranges::count(usual_names, lower_case(name)) > 0;
}

Neighbours neighbours_in(const Path& folder, const Path& home, const std::string& stem) {
  const Contents contents = look_into(folder);
  Neighbours found{.are_many = !contents.is_whole || contents.folders.size() > max_folders};
  for (const Path& model : contents.models) {
    if (is_model_name(model)) found.stems.insert(model_stem(model));
  }
  const Path own = weakly_canonical(home);
  for (const Path& top : found.are_many ? std::vector<Path>() : contents.folders) {
    if (stays_below(own.lexically_relative(weakly_canonical(top)))) continue;
    const std::vector<Path> models = look_into(top).models;
    if (std::ranges::any_of(models, [&](const Path& model) {
          return is_model_name(model) &&
                 (model_stem(model) != stem || exists(own / model.filename()));
        })) {
      found.stems.insert(lower_case(top.filename().native()));
    }
  }
  found.stems.erase(stem);
  return found;
}

}  // namespace shadecast
