#include "batch/store/failure_log.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>

#include "import/common/words.h"
#include "io/hash.h"
#include "io/json.h"
#include "scene/read/json_field.h"

namespace shadecast {
namespace {

constexpr std::string_view line_start = "{\"asset\":";

std::string line_of(const Failure& failure) {
  const Json entry{{"asset", failure.asset},
                   {"source", failure.source},
                   {"kind", failure.kind},
                   {"cause", failure.cause}};
  return json_line(entry) + '\n';
}

std::optional<Failure> parse_line(std::string_view line) {
  try {
    const nlohmann::json json = parse_json(line, {}, Limits().nesting);
    const auto get = [&](const char* key) { return Field(json, {}).require(key, "").string(); };
    return Failure{get("asset"), get("source"), get("kind"), get("cause")};
  } catch (const Error&) {
    return std::nullopt;
  }
}

struct Contents {
  std::map<std::string, Failure> failures;
  std::string foreign_lines;
  bool ends_mid_line = false;
};

Contents read_contents(const Path& path) {
  std::error_code ignored;
  Blob file;
  try {
    file = read_file(path);
  } catch (const Error&) {
    if (exists(path, ignored))
      throw;  // Otherwise there is none, or another run has just removed it.
  }
  Contents contents{.ends_mid_line = !file.bytes.empty() && file.bytes.back() != '\n'};
  for (std::string_view rest = file.bytes; !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    if (const auto failure = parse_line(line)) {
      contents.failures[json_line(failure->source)] = *failure;
    } else if (!line.starts_with(line_start) && !line_start.starts_with(line)) {  // Or cut short.
      contents.foreign_lines.append(line) += '\n';
    }
  }
  return contents;
}

}  // namespace

std::vector<Failure> read_failures(const Path& log) {
  std::vector<Failure> failures;
  for (auto& entry : read_contents(log).failures) failures.push_back(std::move(entry.second));
  return failures;
}

std::string failure_log_name(int shard, int shard_count) {
  return shard_count == 1 ? "failures.jsonl"
                          : fmt::format("failures-{}-of-{}.jsonl", shard, shard_count);
}

std::vector<Path> failure_logs_in(const Path& folder, int other_than) {
  std::vector<Path> logs;
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    const std::string name = file.path().filename();
    int numbers[] = {0, 1};  // A name is a log's if its own numbers give it.
    const char *at = name.data(), *end = at + name.size();
    for (int& number : numbers)
      at = std::from_chars(std::find_if(at, end, is_digit), end, number).ptr;
    if (numbers[1] != other_than && name == failure_log_name(numbers[0], numbers[1]) &&
        file.is_regular_file())
      logs.push_back(file);
  }
  return logs;
}

FailureLog::FailureLog(Path path, std::vector<Path> older)
    : path_(std::move(path)), older_(std::move(older)) {
  for (const Path& log : older_) {
    for (const auto& entry : read_contents(log).failures) known_[entry.first];
  }
  const Contents contents = read_contents(path_);
  for (const auto& [source, failure] : contents.failures)
    known_[source] = {stable_hash(line_of(failure))};
  ends_mid_line_ = contents.ends_mid_line;
}

bool FailureLog::add(const Failure& failure) {
  const std::string line = line_of(failure);
  Known& known = known_[json_line(failure.source)];
  const Known before = std::exchange(known, {stable_hash(line), State::failed});
  if (before.line_hash == known.line_hash) return false;
  if (!output_) {
    output_ = Descriptor(::open(path_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
    if (!output_) throw WriteError(path_, errno);
  }
  check_write(output_.write({std::exchange(ends_mid_line_, false) ? "\n" : "", line}), path_);
  return true;
}

void FailureLog::clear(const Path& source) {
  if (known_.empty()) return;
  const auto known = known_.find(json_line(absolute(source).native()));
  if (known != known_.end() && known->second.state == State::earlier)
    known->second.state = State::cleared;
}

void FailureLog::close() {
  check_write(output_.close(), path_);
  if (known_.empty()) return;
  prune(path_);
  for (const Path& log : older_) prune(log);
}

void FailureLog::prune(const Path& log) {
  std::error_code ignored;
  if (!exists(log, ignored)) return;
  // Read anew, since other runs may have changed it.
  const Descriptor lock = lock_file(log, Locking::wait);
  const Contents contents = read_contents(log);
  std::string text = contents.foreign_lines;
  for (const auto& [source, failure] : contents.failures) {
    const State state = known_[source].state;
    if (state == State::failed ? log == path_
                               : state == State::earlier && exists(Path(failure.source), ignored)) {
      text += line_of(failure);
    }
  }
  if (!text.empty()) return write_file(log, text);
  ::unlink(log.c_str());
}

}  // namespace shadecast
