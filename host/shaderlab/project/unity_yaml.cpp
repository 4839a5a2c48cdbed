#include "shaderlab/project/unity_yaml.h"

#include <yaml.h>

#include <algorithm>

#include "io/error.h"
#include "shaderlab/parse/tokens.h"

namespace shadecast::shaderlab {
namespace {

/// Unity's own files go a quarter as deep.
constexpr int deepest_yaml = 32;

class YamlReader {
 public:
  YamlReader(std::string_view text, std::string_view file, std::size_t first_line)
      : file_(file), first_line_(first_line) {
    if (yaml_parser_initialize(&parser_) == 0) throw std::bad_alloc();
    yaml_parser_set_input_string(
        &parser_, reinterpret_cast<const unsigned char*>(text.empty() ? "" : text.data()),
        text.size());
  }
  YamlReader(const YamlReader&) = delete;
  YamlReader& operator=(const YamlReader&) = delete;
  ~YamlReader() {
    yaml_event_delete(&event_);
    yaml_parser_delete(&parser_);
  }

  YamlNode document() {
    next();
    if (next() != YAML_DOCUMENT_START_EVENT) return {};
    next();
    return node(0);
  }

 private:
  [[noreturn]] void fail(const yaml_mark_t& mark, std::string_view problem) const {
    throw Error("{}:{}: this is not YAML as Unity writes it: {}", file_, first_line_ + mark.line,
                problem);
  }

  yaml_event_type_t next() {
    yaml_event_delete(&event_);
    if (yaml_parser_parse(&parser_, &event_) == 0) {
      fail(parser_.problem_mark, parser_.problem != nullptr ? parser_.problem : "out of memory");
    }
    return event_.type;
  }

  /// The one that the last event starts.
  YamlNode node(int depth) {
    if (depth > deepest_yaml) fail(event_.start_mark, "it is nested too deeply");
    YamlNode read;
    if (event_.type == YAML_SCALAR_EVENT) {
      read.text.assign(reinterpret_cast<const char*>(event_.data.scalar.value),
                       event_.data.scalar.length);
    } else if (event_.type == YAML_SEQUENCE_START_EVENT) {
      while (next() != YAML_SEQUENCE_END_EVENT) read.children.push_back(node(depth + 1));
    } else if (event_.type == YAML_MAPPING_START_EVENT) {
      while (next() != YAML_MAPPING_END_EVENT) {
        std::string key = node(depth + 1).text;
        next();
        read.children.emplace_back(node(depth + 1)).key = std::move(key);
      }
    } else {
      fail(event_.start_mark, "it has an alias");
    }
    return read;
  }

  std::string_view file_;
  std::size_t first_line_;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
};

}  // namespace

const YamlNode& YamlNode::operator[](std::string_view name) const {
  static const YamlNode absent;
  const auto found = std::ranges::find(children, name, &YamlNode::key);
  return found != children.end() ? *found : absent;
}

Blob read_yaml_text(const Path& path) {
  std::error_code ignored;
  if (is_regular_file(path, ignored) && file_size(path, ignored) > max_source_bytes) {
    throw Error("{}: it may have {} MiB of text, and has more", path.string(),
                max_source_bytes >> 20);
  }
  const Blob file = read_file(path);
  const std::string_view bytes = file.bytes.substr(file.bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0);
  std::string text;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    if (!bytes.substr(i).starts_with("\r\n")) text += bytes[i] == '\r' ? '\n' : bytes[i];
  }
  return Blob::from(std::move(text));
}

YamlNode parse_unity_yaml(std::string_view text, std::string_view file, std::size_t first_line) {
  return YamlReader(text, file, first_line).document();
}

}  // namespace shadecast::shaderlab
