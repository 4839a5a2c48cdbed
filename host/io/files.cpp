#include "io/files.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <random>
#include <system_error>

#include "io/error.h"

namespace shadecast {
namespace {

[[noreturn]] void fail(const Path& path, std::string_view verb, int code) {
  throw Error("{}: cannot {}: {}", path.string(), verb, std::generic_category().message(code));
}

std::size_t size_of_regular_file(const Path& path) {
  struct stat status {};
  if (::stat(path.c_str(), &status) != 0) fail(path, "read", errno);
  if (S_ISDIR(status.st_mode)) throw Error("{}: this is a folder; name a file", path.string());
  if (!S_ISREG(status.st_mode)) throw Error("{}: this is not a regular file", path.string());
  return status.st_size;
}

int open_to_read(const Path& path) {
  const int file = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) fail(path, "read", errno);
  return file;
}

/// Returns 0 or the error's number.
int write_and_close(int file, std::string_view bytes) {
  int code = 0;
  while (!bytes.empty() && code == 0) {
    const ssize_t written = ::write(file, bytes.data(), bytes.size());
    if (written >= 0) bytes.remove_prefix(written);
    if (written < 0 && errno != EINTR) code = errno;
  }
  // Network file systems report a full disk only on closing.
  if (::close(file) != 0 && code == 0) code = errno;
  return code;
}

}  // namespace

Blob Blob::from(std::string bytes) {
  const auto owner = std::make_shared<const std::string>(std::move(bytes));
  return {*owner, owner};
}

Blob read_file(const Path& path, const Limit& bytes) {
  const std::size_t size = size_of_regular_file(path);
  bytes.require(static_cast<double>(size), path.native());
  if (size == 0) return {};
  const std::shared_ptr<char[]> data(new char[size]);
  const int file = open_to_read(path);
  std::size_t done = 0;
  ssize_t count = 1;
  while (done < size && (count > 0 || (count < 0 && errno == EINTR))) {
    count = ::read(file, data.get() + done, size - done);
    done += std::max<ssize_t>(count, 0);
  }
  const int code = errno;
  ::close(file);
  if (count < 0) fail(path, "read", code);
  if (done < size) throw Error("{}: the file was cut short while it was read", path.string());
  return {{data.get(), size}, data};
}

Blob map_file(const Path& path) {
  const std::size_t size = size_of_regular_file(path);
  if (size == 0) return {};
  const int file = open_to_read(path);
  void* data = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0);
  const int code = errno;
  ::close(file);
  if (data == MAP_FAILED) fail(path, "read", code);
  return {{static_cast<const char*>(data), size},
          std::shared_ptr<void>(data, [size](void* start) { ::munmap(start, size); })};
}

void write_file(const Path& path, std::string_view bytes) {
  // Renaming would replace a device or a link itself, instead of what the user means by it.
  std::error_code ignored;
  const auto status = std::filesystem::status(path, ignored);
  if (exists(status) && !is_regular_file(status)) {
    throw Error("{}: cannot write: this is not a regular file", path.string());
  }
  const Path target = exists(status) ? std::filesystem::canonical(path) : path;

  // Random, since processes on several machines can share one folder.
  thread_local std::mt19937_64 random{std::random_device()()};
  const Path temporary = target.parent_path() / fmt::format(".shadecast-{:016x}.part", random());
  const int file = ::open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (file < 0) fail(path, "write", errno);
  int code = write_and_close(file, bytes);
  if (code == 0 && ::rename(temporary.c_str(), target.c_str()) != 0) code = errno;
  if (code == 0) return;
  ::unlink(temporary.c_str());
  fail(path, "write", code);
}

void make_folder(const Path& path) {
  std::error_code error;
  if (!path.empty()) create_directories(path, error);
  if (error) fail(path, "make this folder", error.value());
}

bool stays_below(const Path& name) {
  return !name.empty() && name.is_relative() && std::count(name.begin(), name.end(), "..") == 0;
}

std::string lower_extension(const Path& path) {
  std::string extension = path.extension().string();
  for (char& c : extension) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return extension;
}

}  // namespace shadecast
