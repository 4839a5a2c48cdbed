#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "io/limits.h"

namespace shadecast {

using Path = std::filesystem::path;

/// Read-only bytes that keep their storage alive, so that a slice can outlive its file's reader.
struct Blob {
  std::string_view bytes;
  std::shared_ptr<const void> owner;

  static Blob from(std::string bytes);
  Blob slice(std::size_t offset, std::size_t size) const {
    return {bytes.substr(offset, size), owner};
  }
};

/// Copies a regular file into memory. Devices, pipes and folders are refused without blocking.
Blob read_file(const Path& path, const Limit& bytes = Limits().file_bytes);

/// The same without the copy, for our own archives, which are replaced but never rewritten. Reading
/// a mapped file that has been cut short kills the process.
Blob map_file(const Path& path);

/// Writes under a temporary name and then renames, so `path` is never seen half written, and an
/// existing file survives a failure.
void write_file(const Path& path, std::string_view bytes);

/// Makes a folder and those above it. The empty path is the working folder.
void make_folder(const Path& path);

/// Whether the name is relative and has no "..", so that it cannot lead out of a folder.
bool stays_below(const Path& name);

/// ".obj" for "A.OBJ".
std::string lower_extension(const Path& path);

}  // namespace shadecast
