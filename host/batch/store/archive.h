#pragma once

#include "batch/store/asset_writer.h"

// An asset stored as one tar file, which WebDataset reads as one sample.

namespace shadecast {

/// WebDataset takes what precedes the first dot of a member's last component as its sample's key,
/// so "a/b.glb" has the key "a/b_glb". Other dots are escaped, to keep "a.b.glb" from "a_b.glb".
std::string sample_key(std::string_view asset, bool has_extension);

/// The file "sparse/0/cameras.txt" of sample "a/b_glb" is "a/b_glb.sparse.0.cameras.txt".
std::string member_name(std::string_view key, std::string_view file);

/// Empty if the archive is missing or damaged. Throws if it is not ours.
std::optional<Record> read_archive_record(const Path& archive);

/// An earlier archive stays until this one is complete.
std::unique_ptr<AssetWriter> make_archive_writer(const Path& archive, std::string key,
                                                 const FinishedCheck& is_finished);

}  // namespace shadecast
