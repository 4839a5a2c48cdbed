#pragma once

#include "io/files.h"

// A run cannot afford to read a whole dataset before it resumes. The report reads pictures, and
// leaves a marker beside an asset in which it finds damage, so that the next run draws it again.

namespace shadecast {

/// `output` is an asset's folder or archive.
void mark_damaged(const Path& output);
bool is_marked_damaged(const Path& output);
void clear_damage_mark(const Path& output);

/// Whether a PNG's or an .npz file's checksums hold, or JSON parses. Any other file must not be all
/// zeros.
bool has_sound_bytes(std::string_view file_name, std::string_view bytes);

}  // namespace shadecast
