#include "batch/run/ledger.h"

#include "batch/store/unread_list.h"

namespace shadecast {

Ledger::Ledger(const Job& job, bool quiet)
    : job_(job),
      inputs_(job, true),
      failures_(Path(job.options.output) / failure_log_name(job.shard, job.shard_count),
                failure_logs_in(job.options.output, job.shard_count)),
      list_(job),
      progress_(quiet) {
  totals_.failure_log = failures_.path();
}

std::optional<Input> Ledger::next() {
  const std::lock_guard lock(input_mutex_);
  while (!stopped_) {
    std::optional<FoundInput> found = inputs_.next();
    if (!found) break;
    if (found->is_unsupported) {
      unsupported(found->input);
      continue;
    }
    if (found->is_drawn_by_pipeline) {
      skipped(found->input);
      continue;
    }
    if (found->problem_kind == nullptr) return std::move(found->input);
    failed(found->input, found->problem_kind, found->problem);
  }
  return std::nullopt;
}

void Ledger::worker_ready(const std::string& hardware, std::optional<int> device) {
  const std::lock_guard lock(mutex_);
  totals_.hardware.push_back(hardware);
  progress_.note(fmt::format("Rendering on {}{}", hardware,
                             device ? fmt::format(", device {}", *device) : ""));
}

void Ledger::rendered(const Input& input, std::size_t views, std::string_view warning) {
  const std::lock_guard lock(mutex_);
  ++totals_.rendered;
  totals_.views += views;
  list_.add(input.name);
  failures_.clear(input.source);
  if (warning.empty()) return;
  ++totals_.warned;
  progress_.warn(fmt::format("shadecast: warning: {}: {}", input.source.string(), warning));
}

void Ledger::skipped(const Input& input) {
  const std::lock_guard lock(mutex_);
  ++totals_.skipped;
  list_.add(input.name);
  failures_.clear(input.source);
}

bool Ledger::failed(const Input& input, std::string_view kind, std::string_view cause) {
  const std::lock_guard lock(mutex_);
  ++totals_.failed;
  progress_.warn(fmt::format("shadecast: failed: {}", cause));
  return failures_.add({input.name, absolute(input.source), std::string(kind), std::string(cause)});
}

void Ledger::unsupported(const Input& input) {
  const std::lock_guard lock(mutex_);
  totals_.unsupported.push_back(input.source);
  unread_.insert(input.name);
  progress_.warn(
      fmt::format("shadecast: warning: {}: this 3D format is not supported; convert it to glTF",
                  input.source.string()));
}

void Ledger::warn(std::string_view text) {
  const std::lock_guard lock(mutex_);
  progress_.warn(fmt::format("shadecast: warning: {}", text));
}

void Ledger::stop(std::string error, int signal) {
  const std::lock_guard lock(mutex_);
  if (stopped_.exchange(true)) return;
  totals_.error = std::move(error);
  totals_.signal = signal;
}

void Ledger::expect(std::size_t inputs) {
  const std::lock_guard lock(mutex_);
  expected_ = inputs;
}

void Ledger::show_progress() {
  const std::lock_guard lock(mutex_);
  note_time();
  progress_.update(totals_, expected_);
}

Totals Ledger::close() {
  try {
    failures_.close();
    list_.write();
    if (!stopped_) write_unread_list(job_.options.output, job_.options.inputs, job_.shard, unread_);
  } catch (const Error& error) {
    stop(error.what());
  }
  totals_.other_files = inputs_.other_files();
  if (inputs_.inputs_seen() == 0) {
    stop(fmt::format("the inputs hold no assets; {} other files have no supported format",
                     totals_.other_files));
  }
  note_time();
  return totals_;
}

void Ledger::note_time() {
  totals_.seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

}  // namespace shadecast
