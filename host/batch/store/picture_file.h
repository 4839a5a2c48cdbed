#pragma once

#include "batch/store/asset_writer.h"

// An asset whose whole output is one PNG file. Its record is a text entry of that file.

namespace shadecast {

/// Empty if there is no such file, or if it is damaged. Throws if it is another program's.
std::optional<Record> read_picture_record(const Path& picture);

/// Null if `is_finished` says so. It takes one file.
std::unique_ptr<AssetWriter> make_picture_writer(const Path& picture,
                                                 const FinishedCheck& is_finished);

}  // namespace shadecast
