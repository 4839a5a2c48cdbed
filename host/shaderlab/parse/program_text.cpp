#include "shaderlab/parse/program_text.h"

#include <algorithm>
#include <sstream>
#include <utility>

#include "io/error.h"
#include "shaderlab/parse/tokens.h"
#include "shaderlab/parse/unity_includes.h"

namespace shadecast::shaderlab {
namespace {

/// Shaders are mostly written on file systems that ignore letter case.
std::optional<Path> find_in(Path folder, const Path& relative) {
  std::error_code ignored;
  for (const Path& step : relative) {
    Path next = folder / step;
    if (!exists(next, ignored)) {
      for (const auto& entry : std::filesystem::directory_iterator(folder / ".", ignored)) {
        const Path name = entry.path().filename();
        if (lower(name.native()) == lower(step.native())) next = folder / name;
      }
    }
    folder = next;
  }
  return is_regular_file(folder, ignored) ? std::optional(folder) : std::nullopt;
}

/// A name is relative to the including file, or to the Unity project that it lies in.
std::optional<Path> find_include(const Path& including, const std::string& name) {
  Path folder = absolute(including).parent_path();
  if (auto found = find_in(including.has_parent_path() ? including.parent_path() : ".", name)) {
    return found;
  }
  if (!lower(name).starts_with("assets/") && !lower(name).starts_with("packages/")) return {};
  for (; folder.has_relative_path(); folder = folder.parent_path()) {
    if (auto found = find_in(folder, name)) return found;
  }
  return {};
}

/// "vertex : vert" is one word, "vertex:vert".
std::vector<std::string> pragma_words(const std::string& text) {
  std::vector<std::string> words;
  std::istringstream stream(text);
  for (std::string word; stream >> word;) {
    if (word.ends_with(';')) word.pop_back();
    if (!words.empty() && (word.starts_with(':') || words.back().ends_with(':'))) {
      words.back() += word;
    } else if (!word.empty()) {
      words.push_back(word);
    }
  }
  return words;
}

/// Joins lines that end in a backslash to the next. Returns how many were read.
int read_line(std::istream& lines, std::string& joined) {
  joined.clear();
  int count = 0;
  for (std::string line; std::getline(lines, line); joined.pop_back()) {
    ++count;
    joined += line.erase(line.find_last_not_of(' ') + 1);
    if (!line.ends_with('\\')) break;
  }
  return count;
}

}  // namespace

ProgramText::ProgramText(const ShaderFile& shader, const CodeBlock& program,
                         std::vector<Path>& files)
    : files_(files),
      own_file_(static_cast<int>(std::ranges::find(files, shader.path) - files.begin()) + 1) {
  for (const CodeBlock& shared : shader.shared_code) {
    if (shared.cg == program.cg) append(shared.text, own_file_, shared.line);
  }
  append(program.text, own_file_, program.line);
  // What Unity includes unasked depends on the pragmas, so it is put in front afterwards.
  const std::string own = std::exchange(text_, {});
  include_ours(program.cg ? "UnityShaderVariables.cginc" : "HLSLSupport.cginc");
  if (const Pragma* surface = pragma("surface")) {
    const bool standard = surface->words.size() > 2 && (surface->words[2] == "Standard" ||
                                                        surface->words[2] == "StandardSpecular");
    include_ours("Lighting.cginc");
    include_ours("AutoLight.cginc");
    if (standard) include_ours("UnityPBSLighting.cginc");
  }
  text_ += own;
}

const Pragma* ProgramText::pragma(std::string_view name) const {
  const auto found = std::find_if(pragmas_.rbegin(), pragmas_.rend(),
                                  [&](const Pragma& pragma) { return pragma.words[0] == name; });
  return found != pragmas_.rend() ? &*found : nullptr;
}

void ProgramText::append(std::string_view source, int file, int first_line) {
  if (file > 0) {
    bytes_read_ += source.size() + 1024;  // Empty files take time too.
    if (bytes_read_ > max_source_bytes) {
      throw Error("{}: with its includes a program may have {} MiB of text, and this has more",
                  files_[0].string(), max_source_bytes >> 20);
    }
    for (const Token& token : tokenize(source)) {
      if (token.is_word()) words_.emplace(token.text);
    }
  }
  text_ += fmt::format("#line {} {}\n", first_line, file);
  std::istringstream lines{std::string(source)};
  std::string line;
  for (int number = first_line, count = 0; (count = read_line(lines, line)) > 0; number += count) {
    const std::vector<Token> tokens =
        tokenize(line.find('#') != line.npos ? line : std::string_view());
    const std::string_view directive = tokens[0] == "#" ? tokens[1].text : "";
    const std::string rest = directive.empty() ? "" : directive.data() + directive.size();
    if (directive.starts_with("include")) {
      const std::size_t open = rest.find_first_of("\"<"), close = rest.find_last_of("\">");
      include(open < close && close != rest.npos ? rest.substr(open + 1, close - open - 1) : "",
              file, number);
    } else if (directive == "pragma") {
      const std::vector<std::string> words = pragma_words(rest);
      if (!words.empty()) pragmas_.push_back({words, file == own_file_ ? number : first_line});
      text_ += '\n';
    } else if (directive == "define" && file > 0) {
      // Unity's compiler lets a macro be defined again.
      text_ += fmt::format("#undef {}\n#line {} {}\n{}\n", tokens[2].text, number, file, line);
    } else if (directive != "line" && directive != "warning") {
      text_ += line + '\n';
    }
    // The compiler passes over the #line of a file that is included in a branch not taken.
    if (directive.starts_with("include") || directive.starts_with("el") || directive == "endif" ||
        directive == "line" || directive == "warning" || count > 1) {
      text_ += fmt::format("#line {} {}\n", number + count, file);
    }
  }
}

void ProgramText::include(const std::string& written, int file, int line) {
  std::string name = written;
  std::ranges::replace(name, '\\', '/');
  const bool is_pipelines = is_pipeline_include(name);
  includes_pipeline_ |= is_pipelines;
  std::optional<Path> found;
  // Unity also looks beside the shader, for a name in a file that it includes.
  for (const int beside : {file, own_file_}) {
    if (!found && file > 0 && !is_pipelines) found = find_include(files_[beside - 1], name);
  }
  if (!found) {
    // A user's own Core.hlsl that is missing must not be taken for URP's.
    const bool may_be_ours = file == 0 || is_pipelines || !lower(name).ends_with(".hlsl");
    // An error only if the preprocessor comes this way. The message quotes the line.
    if (!may_be_ours || !include_ours(name))
      text_ += fmt::format("#error {}\n", include_fault(name));
    return;
  }
  auto known =
      std::ranges::find_if(files_, [&](const Path& path) { return equivalent(path, *found); });
  if (known == files_.end()) known = files_.insert(known, found->lexically_normal());
  const int index = static_cast<int>(known - files_.begin()) + 1;
  // A file that includes itself either has a guard, or never ends.
  if (std::ranges::count(open_files_, index) > 0) return;
  constexpr std::size_t deepest = 64;
  if (open_files_.size() >= deepest) {
    throw Error("{}:{}: includes are nested more than {} deep", files_[file - 1].string(), line,
                deepest);
  }
  const std::string source = read_source(*found);
  const std::vector<Token> tokens = tokenize(source);
  const bool once = std::ranges::adjacent_find(tokens, [](const Token& a, const Token& b) {
                      return a == "pragma" && b == "once";
                    }) != tokens.end();
  if (once) text_ += fmt::format("#ifndef SHADECAST_FILE_{0}\n#define SHADECAST_FILE_{0}\n", index);
  open_files_.push_back(index);
  append(source, index, 1);
  open_files_.pop_back();
  if (once) text_ += "#endif\n";
}

bool ProgramText::include_ours(const std::string& name) {
  const EmbeddedFile* found = our_include(name);
  if (found == nullptr) return false;
  // Within one of the user's #include lines, each of ours is needed once.
  const bool outermost = open_includes_.empty();
  if (std::ranges::count(open_includes_, found->name) > 0) return true;
  open_includes_.push_back(found->name);
  bytes_read_ += found->text.size();
  append(clean_source(found->text, found->name), 0, 1);
  if (outermost) open_includes_.clear();
  return true;
}

}  // namespace shadecast::shaderlab
