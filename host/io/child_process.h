#pragma once

#include <sys/types.h>

#include <chrono>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "io/files.h"

namespace shadecast {

using Seconds = std::chrono::duration<double>;

struct ExitStatus {
  int code = 0;            ///< What it passed to `exit`. -1 if it did not exit, or nobody knows.
  int signal = 0;          ///< That ended it, or 0.
  bool timed_out = false;  ///< It was killed for that.

  bool succeeded() const { return code == 0; }
  /// Completes "the program ...", as in "was ended by signal 11 (Segmentation fault)".
  std::string describe() const;
};

struct ChildOptions {
  /// Otherwise its standard error is ours.
  bool collect_errors = true;
  /// It leads a process group, so signals reach its own children too, and Ctrl-C does not reach it.
  bool own_group = true;
  /// That group is killed when we end, even by SIGKILL. For programs that cannot `end_with_parent`.
  bool ends_with_us = false;
  /// "NAME=VALUE", to set in its environment.
  std::string variable;
};

/// A spawned program with its standard streams attached. Safe in a process that holds threads or
/// CUDA. Destroying it kills and reaps a child that still runs.
class ChildProcess {
 public:
  /// `program` is a path, or a bare name to look for in PATH. No shell is involved.
  ChildProcess(const Path& program, const std::vector<std::string>& arguments,
               ChildOptions options = {});
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  /// Queues bytes for its standard input. What it never reads is dropped, without a SIGPIPE.
  void feed(Blob bytes);
  /// Its standard input ends after what is queued.
  void end_input() { input_ended_ = true; }

  /// Waits until a stream is ready, a signal arrives or `timeout` has passed, and moves what it
  /// can. Returns false once the child has closed its output streams and no input is queued.
  bool exchange(Seconds timeout);

  /// Ends its input, and exchanges until it has exited. After `timeout` it is killed.
  ExitStatus finish(Seconds timeout);

  /// Does nothing after `finish`.
  void send_signal(int signal) const;

  /// Collected so far. A caller that reads as it goes may erase what it has used.
  std::string output;
  std::string errors;

 private:
  class Descriptor {
   public:
    Descriptor() = default;
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() { reset(); }

    void reset(int number = -1);
    int number() const { return number_; }
    explicit operator bool() const { return number_ >= 0; }

   private:
    int number_ = -1;
  };

  void write_input();
  static void collect(Descriptor& stream, std::string& text);
  bool reap(int wait_flags);

  std::unique_ptr<ChildProcess> watchdog_;
  pid_t id_ = 0;
  pid_t signalled_ = 0;  ///< As `kill` takes it.
  std::optional<ExitStatus> status_;
  Descriptor input_stream_, output_stream_, error_stream_;
  std::deque<Blob> queued_;
  bool input_ended_ = false;
};

/// Called by a shipped program at its start, so that it is killed if the thread that spawned it
/// ends first.
void end_with_parent();

}  // namespace shadecast
