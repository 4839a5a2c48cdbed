#pragma once

#include <sys/types.h>

#include <utility>

#include "io/error.h"
#include "io/files.h"

namespace shadecast {

/// The output could not be written.
class WriteError : public Error {
 public:
  WriteError(const Path& path, int code);

  /// Whether the disk is full or gone, so that no other asset would fare better.
  bool stops_everything() const;

 private:
  int code_;
};

/// An open file or folder. `write_file` checks and resolves each path, which a batch of millions of
/// files cannot afford; this makes no system call but the one asked for.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() { close(); }

  explicit operator bool() const { return number_ >= 0; }
  int number() const { return number_; }

  // These return 0 or the error's number.

  /// Up to four pieces, in one system call where the system takes them all.
  int write(std::initializer_list<std::string_view> pieces) const;
  /// Network file systems report a full disk only here.
  int close();

 private:
  int number_;
};

/// Throws a WriteError unless `code` is 0.
void check_write(int code, const Path& path);

/// Makes a folder and those above it. Returns false if it was there already.
bool create_folder(const Path& path);

/// A hidden name for a file that is not yet complete.
std::string temporary_name(std::uint64_t number);
bool is_temporary_name(std::string_view name);

enum class Locking : std::uint8_t {
  wait,         ///< Makes the file if it is missing.
  if_left_over  ///< Gives nothing if it is missing, or locked.
};

/// Opens a file for appending, and locks it against other runs until it is closed. Its holder may
/// rename or remove it. A file system without locks gives the file unlocked.
Descriptor lock_file(const Path& path, Locking locking);

/// It follows from the file's name, so that a later run finds it without listing the folder.
Path temporary_for(const Path& file);

/// A file that is written under its temporary name, which it keeps locked against other runs.
/// Destroying it before `finish` removes it.
class PendingFile {
 public:
  explicit PendingFile(Path path);
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  ~PendingFile();

  void append(std::initializer_list<std::string_view> pieces) const;
  void finish();

 private:
  Path path_, temporary_;
  Descriptor output_;
  bool finished_ = false;
};

}  // namespace shadecast
