#pragma once

#include "batch/store/asset_writer.h"

// An asset stored as a folder of files. While they are written, `unfinished_name` lists them, and
// the writer holds a lock on it. A later run removes those files, and no others.

namespace shadecast {

/// Empty if the folder has no whole asset.json.
std::optional<Record> read_folder_record(const Path& folder);

/// Whether a batch has written an asset into this folder, or has begun to.
bool is_asset_output(const Path& folder);

/// Whether each of the record's files is there, at its size. Those that are newer than the record,
/// or have no blocks on the disk, are read and checked too.
bool has_all_files(const Path& folder, const Record& record);

/// First removes what an earlier run wrote there. Null if the asset turns out to be finished.
std::unique_ptr<AssetWriter> make_folder_writer(const Path& folder,
                                                const FinishedCheck& is_finished);

/// Removes what a writer left that was killed. A finished asset stays, and so does another run's
/// work.
void remove_unfinished_folder(const Path& folder);

}  // namespace shadecast
