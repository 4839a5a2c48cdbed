#include "import/assimp/mend_fbx.h"

#include <algorithm>

namespace shadecast {
namespace {

using namespace std::string_view_literals;

// A property is its name, its type and a label. The size must stay, as a binary file holds offsets.
constexpr std::pair<std::string_view, std::string_view> retypings[] = {
    {"VisibilityS\x0a\0\0\0VisibilityS\0\0\0\0"sv, "VisibilityS\6\0\0\0NumberS\4\0\0\0none"sv},
    {R"("Visibility", "Visibility",)", R"("Visibility", "Number"    ,)"},
    {R"("Visibility","Visibility",)", R"("Visibility","Number"    ,)"},
    {"InheritanceS\x16\0\0\0Visibility InheritanceS\0\0\0\0"sv,
     "InheritanceS\3\0\0\0intS\x13\0\0\0none               "sv},
    {R"(Inheritance", "Visibility Inheritance",)", R"(Inheritance", "int"                   ,)"}};
static_assert(std::ranges::all_of(retypings, [](auto pair) {
  return pair.first.size() == pair.second.size();
}));

}  // namespace

Blob mend_fbx(const Blob& file) {
  std::string bytes(file.bytes);
  for (const auto& [old, plain] : retypings) {
    for (std::size_t at = 0; (at = bytes.find(old, at)) != std::string::npos;) {
      bytes.replace(at, old.size(), plain);
    }
  }
  return Blob::from(std::move(bytes));
}

}  // namespace shadecast
