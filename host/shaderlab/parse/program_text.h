#pragma once

#include <set>

#include "shaderlab/parse/shader_file.h"

namespace shadecast::shaderlab {

/// The words of a #pragma line, after "pragma".
struct Pragma {
  std::vector<std::string> words;
  int line;
};

/// One program as a single text: the file's shared code, the program's own, and every include. Its
/// #line directives give file 0 for our own text, and file i for `files[i - 1]`.
class ProgramText {
 public:
  /// `files` has the shader's own, and gains the ones that it includes.
  ProgramText(const ShaderFile& shader, const CodeBlock& program, std::vector<Path>& files);

  const std::string& text() const { return text_; }
  const std::vector<Pragma>& pragmas() const { return pragmas_; }
  /// Null if there is none.
  const Pragma* pragma(std::string_view name) const;
  /// Whether the user's own text has this word.
  bool mentions(const std::string& word) const { return words_.contains(word); }
  /// Whether it includes a file of a render pipeline's package.
  bool includes_pipeline() const { return includes_pipeline_; }

 private:
  void append(std::string_view source, int file, int first_line);
  void include(const std::string& name, int file, int line);
  bool include_ours(const std::string& name);

  std::vector<Path>& files_;
  int own_file_;
  std::vector<int> open_files_;
  std::vector<std::string_view> open_includes_;
  std::size_t bytes_read_ = 0;
  bool includes_pipeline_ = false;
  std::string text_;
  std::vector<Pragma> pragmas_;
  std::set<std::string> words_;
};

}  // namespace shadecast::shaderlab
