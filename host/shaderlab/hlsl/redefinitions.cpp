#include "shaderlab/hlsl/redefinitions.h"

#include <set>

namespace shadecast::shaderlab {
namespace {

/// The types of the parameters, with every precision as float.
std::string signature(const TokenEditor& in, std::size_t name) {
  std::string types;
  for (const auto& [first, end] : in.items(name + 1)) {
    std::string type(in[end - 2].text);
    for (const std::string_view low : {"half", "fixed"}) {
      if (type.starts_with(low)) type.replace(0, low.size(), "float");
    }
    types += type + ",";
  }
  return types;
}

bool is_definition(const TokenEditor& in, std::size_t i) {
  return in.depth(i) == 0 && in[i - 1].is_word() && in[in.closing(i + 1) + 1] == "{";
}

}  // namespace

void yield_to_users_functions(TokenEditor& text) {
  std::map<std::string_view, std::set<std::string>> our_signatures, users_signatures;
  std::vector<std::size_t> our_mentions;
  bool ours = true;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == "#" && text[i + 1] == "line") ours = text[i + 3] == "0";
    if (text[i].in_directive || !text[i].is_word() || text[i + 1] != "(") continue;
    if (ours) our_mentions.push_back(i);
    if (is_definition(text, i)) {
      (ours ? our_signatures : users_signatures)[text[i].text].insert(signature(text, i));
    }
  }
  for (const std::size_t i : our_mentions) {
    const std::string_view name = text[i].text;
    if (!our_signatures.contains(name) || !users_signatures.contains(name)) continue;
    // A call does not show which overload it means, so our includes call none that users may have.
    const std::set<std::string>& overloads = our_signatures[name];
    const bool defines = is_definition(text, i);
    if ((defines || overloads.size() == 1) &&
        users_signatures[name].contains(defines ? signature(text, i) : *overloads.begin())) {
      text.text(i).insert(0, "shadecast_own_");
    }
  }
}

}  // namespace shadecast::shaderlab
