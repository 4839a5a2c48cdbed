#include "batch/store/output_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include <cassert>
#include <cerrno>
#include <system_error>

#include "io/hash.h"

namespace shadecast {

WriteError::WriteError(const Path& path, int code)
    : Error("{}: cannot write: {}", path.string(), std::generic_category().message(code)),
      code_(code) {}

bool WriteError::stops_everything() const {
  return code_ == ENOSPC || code_ == EDQUOT || code_ == EROFS || code_ == EIO;
}

int Descriptor::write(std::initializer_list<std::string_view> pieces) const {
  iovec parts[4];
  assert(pieces.size() <= std::size(parts));
  iovec *first = parts, *last = parts;
  for (const std::string_view piece : pieces) {
    if (!piece.empty()) *last++ = {const_cast<char*>(piece.data()), piece.size()};
  }
  while (first != last) {
    const ssize_t written = ::writev(number_, first, static_cast<int>(last - first));
    if (written < 0 && errno != EINTR) return errno;
    std::size_t left = std::max<ssize_t>(written, 0);
    for (; first != last && left >= first->iov_len; ++first) left -= first->iov_len;
    if (first != last) *first = {static_cast<char*>(first->iov_base) + left, first->iov_len - left};
  }
  return 0;
}

int Descriptor::close() {
  return number_ < 0 || ::close(std::exchange(number_, -1)) == 0 ? 0 : errno;
}

void check_write(int code, const Path& path) {
  if (code != 0) throw WriteError(path, code);
}

bool create_folder(const Path& path) {
  if (::mkdir(path.c_str(), 0777) == 0) return true;
  if (errno == ENOENT && path.has_parent_path() && path.parent_path() != path) {
    create_folder(path.parent_path());
    if (::mkdir(path.c_str(), 0777) == 0) return true;
  }
  if (errno != EEXIST) throw WriteError(path, errno);
  return false;
}

Descriptor lock_file(const Path& path, Locking locking) {
  const bool waits = locking == Locking::wait;
  for (;;) {
    Descriptor file(::open(
        path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC | O_NOFOLLOW | (waits ? O_CREAT : 0), 0666));
    if (!file) {
      if (!waits) return file;
      // Another run may have removed the empty folder. One that is a broken link stays missing.
      if (errno != ENOENT) throw WriteError(path, errno);
      if (!create_folder(path.parent_path()) && !is_directory(path.parent_path()))
        throw WriteError(path, ENOENT);
      continue;
    }
    if (::flock(file.number(), LOCK_EX | (waits ? 0 : LOCK_NB)) != 0) {
      if (errno == EWOULDBLOCK) return Descriptor();
      if (errno == EINTR) continue;
    }
    struct stat opened {
    }, named{};
    check_write(::fstat(file.number(), &opened) == 0 ? 0 : errno, path);
    if (::stat(path.c_str(), &named) == 0 && named.st_ino == opened.st_ino) return file;
  }
}

std::string temporary_name(std::uint64_t number) {
  return fmt::format(".shadecast-{:016x}.part", number);
}

bool is_temporary_name(std::string_view name) {
  return name.starts_with(".shadecast-") && name.ends_with(".part") &&
         name.size() == temporary_name(0).size();
}

Path temporary_for(const Path& file) {
  return file.parent_path() / temporary_name(stable_hash(file.filename().native()));
}

PendingFile::PendingFile(Path path)
    : path_(std::move(path)),
      temporary_(temporary_for(path_)),
      output_(lock_file(temporary_, Locking::wait)) {
  check_write(::ftruncate(output_.number(), 0) == 0 ? 0 : errno, path_);
}

PendingFile::~PendingFile() {
  if (!finished_) ::unlink(temporary_.c_str());
}

void PendingFile::append(std::initializer_list<std::string_view> pieces) const {
  check_write(output_.write(pieces), path_);
}

void PendingFile::finish() {
  // Network file systems report a full disk only on closing. Closing a copy keeps the lock.
  check_write(Descriptor(::fcntl(output_.number(), F_DUPFD_CLOEXEC, 0)).close(), path_);
  check_write(::rename(temporary_.c_str(), path_.c_str()) == 0 ? 0 : errno, path_);
  finished_ = true;
}

}  // namespace shadecast
