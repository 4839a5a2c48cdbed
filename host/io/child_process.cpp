#include "io/child_process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <csignal>
#include <cstring>
#include <system_error>
#include <thread>

#include "io/error.h"

namespace shadecast {
namespace {

[[noreturn]] void fail_to_start(const Path& program, int code) {
  throw Error("{}: cannot start: {}", program.string(), std::generic_category().message(code));
}

/// `streams` become the child's 0, 1 and 2. A negative one is inherited. So is the process group if
/// `group` is absent, and 0 starts a new one.
pid_t spawn(const Path& program, const std::vector<std::string>& arguments,
            std::array<int, 3> streams, std::optional<pid_t> group, std::string variable) {
  std::vector<char*> words{const_cast<char*>(program.c_str())};
  for (const std::string& argument : arguments)
    words.push_back(const_cast<char*>(argument.c_str()));
  words.push_back(nullptr);
  std::vector<char*> environment;
  if (!variable.empty()) environment.push_back(variable.data());
  const std::string name = variable.substr(0, variable.find('=') + 1);
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (name.empty() || !std::string_view(*entry).starts_with(name)) environment.push_back(*entry);
  }
  environment.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  for (int target = 0; target < 3; ++target) {
    if (streams[target] >= 0) ::posix_spawn_file_actions_adddup2(&actions, streams[target], target);
  }
  // Blocked and ignored signals would otherwise be inherited.
  sigset_t none, all;
  sigemptyset(&none);
  sigfillset(&all);
  posix_spawnattr_t attributes;
  ::posix_spawnattr_init(&attributes);
  ::posix_spawnattr_setsigmask(&attributes, &none);
  ::posix_spawnattr_setsigdefault(&attributes, &all);
  ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
                                              (group ? POSIX_SPAWN_SETPGROUP : 0));
  ::posix_spawnattr_setpgroup(&attributes, group.value_or(0));
  pid_t id = 0;
  const int code =
      ::posix_spawnp(&id, program.c_str(), &actions, &attributes, words.data(), environment.data());
  ::posix_spawnattr_destroy(&attributes);
  ::posix_spawn_file_actions_destroy(&actions);
  if (code != 0) fail_to_start(program, code);
  return id;
}

bool is_transient(int code) { return code == EINTR || code == EAGAIN; }

}  // namespace

std::string ExitStatus::describe() const {
  if (timed_out) return "ran out of time";
  if (signal != 0) return fmt::format("was ended by signal {} ({})", signal, ::strsignal(signal));
  return code < 0 ? "ended with an unknown status" : fmt::format("exited with status {}", code);
}

void ChildProcess::Descriptor::reset(int number) {
  if (number_ >= 0) ::close(number_);
  number_ = number;
}

ChildProcess::ChildProcess(const Path& program, const std::vector<std::string>& arguments,
                           ChildOptions options) {
  std::optional<pid_t> group;
  if (options.own_group) group = 0;
  if (options.ends_with_us) {
    // It leads the group, and its input ends when we do.
    watchdog_ = std::make_unique<ChildProcess>(
        "/bin/sh", std::vector<std::string>{"-c", "read line; kill -KILL 0"});
    group = watchdog_->id_;
  }
  Descriptor* const ours[] = {&input_stream_, &output_stream_, &error_stream_};
  Descriptor theirs[3];
  for (int stream = 0; stream < (options.collect_errors ? 3 : 2); ++stream) {
    // Unlike a pipe, a socket can be written to without the risk of a SIGPIPE.
    int ends[2];
    const int made = stream == STDIN_FILENO
                         ? ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends)
                         : ::pipe2(ends, O_CLOEXEC);
    if (made != 0) fail_to_start(program, errno);
    ours[stream]->reset(ends[0]);
    theirs[stream].reset(ends[1]);
    // Above 2, or one stream would overwrite another where our own standard streams are closed.
    const int moved = ::fcntl(ends[1], F_DUPFD_CLOEXEC, 3);
    if (moved < 0) fail_to_start(program, errno);
    theirs[stream].reset(moved);
  }
  id_ = spawn(program, arguments, {theirs[0].number(), theirs[1].number(), theirs[2].number()},
              group, std::move(options.variable));
  signalled_ = watchdog_ ? watchdog_->signalled_ : group ? -id_ : id_;
}

ChildProcess::~ChildProcess() {
  send_signal(SIGKILL);
  reap(0);
}

void ChildProcess::feed(Blob bytes) {
  if (input_stream_ && !bytes.bytes.empty()) queued_.push_back(std::move(bytes));
}

bool ChildProcess::exchange(Seconds timeout) {
  if (input_ended_ && queued_.empty()) input_stream_.reset();
  if (!output_stream_ && !error_stream_ && queued_.empty()) return false;
  pollfd streams[] = {{queued_.empty() ? -1 : input_stream_.number(), POLLOUT},
                      {output_stream_.number(), POLLIN},
                      {error_stream_.number(), POLLIN}};
  constexpr double longest_milliseconds = 1e9;  // Fits an int.
  const double milliseconds = std::clamp(timeout.count() * 1000, 0.0, longest_milliseconds);
  if (::poll(streams, std::size(streams), static_cast<int>(std::ceil(milliseconds))) > 0) {
    if (streams[0].revents != 0) write_input();
    if (streams[1].revents != 0) collect(output_stream_, output);
    if (streams[2].revents != 0) collect(error_stream_, errors);
  }
  return true;
}

ExitStatus ChildProcess::finish(Seconds timeout) {
  end_input();
  const auto deadline = std::chrono::steady_clock::now() + timeout;
  // No portable call waits for a process with a timeout, but its exit closely follows its streams'.
  constexpr Seconds longest_pause{0.05};
  Seconds pause{0.0002};
  for (Seconds left = timeout; left.count() > 0;
       left = deadline - std::chrono::steady_clock::now()) {
    if (exchange(left)) continue;
    if (reap(WNOHANG)) return *status_;
    std::this_thread::sleep_for(pause);
    pause = std::min(2 * pause, longest_pause);
  }
  if (status_) return *status_;
  send_signal(SIGKILL);
  reap(0);
  status_ = {-1, SIGKILL, true};
  return *status_;
}

void ChildProcess::send_signal(int signal) const {
  if (!status_) ::kill(signalled_, signal);
}

void ChildProcess::write_input() {
  std::string_view& bytes = queued_.front().bytes;
  const ssize_t sent =
      ::send(input_stream_.number(), bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
  if (sent >= 0) {
    bytes.remove_prefix(sent);
    if (bytes.empty()) queued_.pop_front();
  } else if (!is_transient(errno)) {
    queued_.clear();
    input_stream_.reset();
  }
}

void ChildProcess::collect(Descriptor& stream, std::string& text) {
  char chunk[1 << 16];
  const ssize_t size = ::read(stream.number(), chunk, sizeof(chunk));
  if (size > 0) {
    text.append(chunk, size);
  } else if (size == 0 || !is_transient(errno)) {
    stream.reset();
  }
}

bool ChildProcess::reap(int wait_flags) {
  while (!status_) {
    int status = 0;
    const pid_t ended = ::waitpid(id_, &status, wait_flags);
    if (ended == 0) return false;
    if (ended > 0) {
      status_ =
          WIFEXITED(status) ? ExitStatus{WEXITSTATUS(status)} : ExitStatus{-1, WTERMSIG(status)};
    } else if (errno != EINTR) {
      status_ = {-1};  // A host program that ignores SIGCHLD has the status thrown away.
    }
  }
  return true;
}

void end_with_parent() { ::prctl(PR_SET_PDEATHSIG, SIGKILL); }

}  // namespace shadecast
