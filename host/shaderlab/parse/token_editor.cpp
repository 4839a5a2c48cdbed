#include "shaderlab/parse/token_editor.h"

namespace shadecast::shaderlab {

TokenEditor::TokenEditor(std::string_view source)
    : source_(source),
      tokens_(tokenize(source)),
      partners_(tokens_.size()),
      depths_(tokens_.size()) {
  // Brackets in directives need not pair up with those around them, so they are matched apart.
  std::vector<std::size_t> open[2];
  for (std::size_t i = 0; i < size(); ++i) {
    const Token& token = tokens_[i];
    std::vector<std::size_t>& stack = open[token.in_directive ? 1 : 0];
    depths_[i] = stack.size();
    if (token == "(" || token == "[" || token == "{") stack.push_back(i);
    if ((token == ")" || token == "]" || token == "}") && !stack.empty()) {
      partners_[i] = stack.back();
      partners_[stack.back()] = i;
      stack.pop_back();
    }
  }
}

std::size_t TokenEditor::variable_before(std::size_t end) const {
  for (std::size_t i = end; i-- > 1;) {
    if (tokens_[i] == "]" && partners_[i] > 0) {
      i = partners_[i];
    } else if (!tokens_[i].is_word()) {
      break;
    } else if (tokens_[--i] != ".") {
      return i + 1;
    }
  }
  return end;
}

std::size_t TokenEditor::expression_end(std::size_t i, bool at_comma) const {
  for (; i < size(); i = closing(i) + 1) {
    const Token& t = tokens_[i];
    if (t == ";" || t == ")" || t == "]" || t == "}" || (at_comma && t == ",")) break;
  }
  return std::min(i, size());
}

std::vector<std::pair<std::size_t, std::size_t>> TokenEditor::items(std::size_t open) const {
  std::vector<std::pair<std::size_t, std::size_t>> all;
  for (std::size_t first = open + 1; first < closing(open); first = all.back().second + 1) {
    all.emplace_back(first, expression_end(first));
  }
  return all;
}

std::string TokenEditor::quote(std::size_t first, std::size_t end) const {
  std::string line;
  for (std::size_t i = first; i < end; ++i) line.append((*this)[i].text) += ' ';
  return line;
}

std::string& TokenEditor::text(std::size_t i) {
  return replacements_.try_emplace(std::min(i, size()), (*this)[i].text).first->second;
}

std::string TokenEditor::result() const {
  std::string edited;
  std::size_t copied = 0;
  for (const auto& [index, replacement] : replacements_) {
    const std::string_view old = tokens_[index].text;
    const std::size_t start = old.data() - source_.data();
    edited.append(source_.substr(copied, start - copied)).append(replacement);
    copied = start + old.size();
  }
  return edited.append(source_.substr(copied));
}

}  // namespace shadecast::shaderlab
