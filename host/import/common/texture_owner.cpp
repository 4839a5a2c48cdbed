#include "import/common/texture_owner.h"

#include <algorithm>

#include "import/common/model_names.h"
#include "import/common/texture_folders.h"
#include "import/common/words.h"
#include "io/without_folders.h"

namespace shadecast {
namespace {

bool is_letter(char c) { return (c >= 'a' && c <= 'z') || static_cast<unsigned char>(c) > 127; }

/// As "chair", "chair_textures" and "chair.fbm" are for "chair".
bool is_named_for(std::string_view name, std::string_view stem) {
  return !stem.empty() && name.starts_with(stem) &&
         (name.size() == stem.size() ||
          !(is_letter(name[stem.size()]) || is_digit(name[stem.size()])));
}

/// Whether exporters give this name to the textures of any asset, as "diffuse" or "material_0".
bool is_generic_name(std::string_view stem) {
  constexpr std::string_view words =
      " albedo alpha ao atlas bake baked base basecolor bump col color colour default "
      "defaultmaterial diff diffuse emission emissive gloss height image img kd main map mat "
      "material mesh metal metallic metalness metallicroughness model nor norm normal nrm "
      "occlusion "
      "opacity orm rough roughness skin spec specular tex texture textured untitled uv ";
  for (auto at = stem.begin(); at != stem.end();) {
    const auto first = std::find_if(at, stem.end(), is_letter);
    at = std::find_if_not(first, stem.end(), is_letter);
    if (at - first > 1 && !contains(words, ' ' + std::string(first, at) + ' ')) return false;
  }
  return true;
}

}  // namespace

bool may_be_anothers(const Path& file, const Reference& texture) {
  // The nearest folder that holds both the asset and the file.
  const Path place = weakly_canonical(absolute(file).parent_path());
  Path top = weakly_canonical(absolute(texture.home));
  while (!stays_below(place.lexically_relative(top))) top = top.parent_path();
  const Neighbours others = neighbours_in(top, absolute(texture.home), texture.asset_stem);
  if (others.stems.empty() && !others.are_many) return false;

  std::vector<std::string> folders;
  for (const Path& name : place.lexically_relative(top)) {
    if (name != ".") folders.push_back(lower_case(name.native()));
  }
  const std::string parent = folders.empty() ? "" : folders.back(),
                    named_parent = lower_case(Path(texture.name).parent_path().filename().native());
  if (parent == named_parent) return false;

  // The longest name decides, so that "chair_old" is not taken for a folder of "chair".
  std::string owner;
  for (const std::string& folder : folders) {
    const auto claim = [&](const std::string& stem) {
      if (is_named_for(folder, stem) && stem.size() > owner.size()) owner = stem;
    };
    claim(texture.asset_stem);
    std::ranges::for_each(others.stems, claim);
  }
  if (!owner.empty()) return owner != texture.asset_stem;
  const std::string stem = model_stem(file);
  if (is_named_for(stem, texture.asset_stem)) return false;

  const auto is_particular = [](const std::string& folder) {
    return !folder.empty() && folder != "." && folder != ".." && !is_usual_folder_name(folder);
  };
  if (is_generic_name(stem)) return is_particular(parent) || is_particular(named_parent);
  // The folders of an absolute path are its author's, and say little about a pack's layout.
  return is_particular(parent) && is_particular(named_parent) && !is_absolute_name(texture.name);
}

}  // namespace shadecast
