#include "batch/store/folder.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <random>
#include <set>

#include "batch/store/damage.h"
#include "batch/store/output_file.h"

namespace shadecast {
namespace {

bool is_intact(const Path& folder, const StoredFile& file, struct stat& status) {
  return ::stat((folder / file.name).c_str(), &status) == 0 &&
         static_cast<std::uint64_t>(status.st_size) == file.bytes;
}

void list_as_unfinished(const Descriptor& list, const Path& folder,
                        std::span<const std::string> names) {
  std::string lines;
  for (const std::string& name : names) lines.append(name) += '\n';
  check_write(list.write({lines}), folder / unfinished_name);
}

/// Removes the listed files, temporary ones, and subfolders that this empties.
void remove_listed(const Path& folder) {
  std::error_code ignored;
  const Blob list = read_file(folder / unfinished_name);
  std::vector<Path> names;
  // A last line without its newline was cut short, before that file was begun.
  for (std::size_t start = 0, end = 0; (end = list.bytes.find('\n', start)) != std::string::npos;
       start = end + 1) {
    if (Path name = list.bytes.substr(start, end - start); stays_below(name))
      names.push_back(std::move(name));
  }
  // Camera files go first, since other programs take one for a sign that its pictures are there.
  std::partition(names.begin(), names.end(),
                 [](const Path& name) { return name.extension() == ".json"; });
  std::set<Path, std::greater<>> subfolders;  // Children come before their parents.
  for (Path name : names) {
    ::unlink((folder / name).c_str());
    while (!(name = name.parent_path()).empty()) subfolders.insert(name);
  }
  for (const Path& name : subfolders) ::rmdir((folder / name).c_str());
  for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
    if (is_temporary_name(entry.path().filename().native())) ::unlink(entry.path().c_str());
  }
}

void remove_all_listed(const Path& folder) {
  std::error_code ignored;
  if (!exists(folder / record_name, ignored)) remove_listed(folder);
  ::unlink((folder / unfinished_name).c_str());
  ::rmdir(folder.c_str());
}

/// At every moment, each old file is listed in asset.json or in the unfinished list.
void remove_earlier_run(const Descriptor& list, const Path& folder) {
  const auto clear_list = [&] {
    check_write(::ftruncate(list.number(), 0) == 0 ? 0 : errno, folder / unfinished_name);
  };
  if (const std::optional<Record> record = read_folder_record(folder)) {
    clear_list();
    std::vector<std::string> names;
    for (const StoredFile& file : record->files) {
      // One of another size has been replaced by someone else.
      if (struct stat status{}; is_intact(folder, file, status)) names.push_back(file.name);
    }
    list_as_unfinished(list, folder, names);
  }
  if (::unlink((folder / record_name).c_str()) != 0 && errno != ENOENT) {
    throw WriteError(folder / record_name, errno);
  }
  remove_listed(folder);
  clear_list();
}

class FolderWriter final : public AssetWriter {
 public:
  FolderWriter(Path path, Descriptor list, bool is_new)
      : path_(std::move(path)), list_(std::move(list)), is_new_(is_new) {
    folder_ = Descriptor(::open(path_.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
    if (!folder_) throw WriteError(path_, errno);
    if (!is_new_) remove_earlier_run(list_, path_);
    // Random, since processes on several machines can share one folder.
    thread_local std::mt19937_64 random{std::random_device()()};
    first_temporary_ = random();
  }

  ~FolderWriter() override {
    try {
      if (!finished_) remove_all_listed(path_);
    } catch (const std::exception&) {
      return;  // The list stays, so the next run removes the rest.
    }
  }

  void write(std::size_t number, std::string_view bytes) override {
    StoredFile& stored = file(number);
    const std::string temporary = write_temporary(number, stored.name, bytes);
    if (std::exchange(occupied_[number], 0) != 0) vacate(stored.name, bytes);
    give_name(temporary, stored.name);
    stored.bytes = bytes.size();
  }

  void write_twin(std::size_t number, std::size_t original, std::string_view bytes) override {
    const int folder = folder_.number();
    if (::linkat(folder, file(original).name.c_str(), folder, file(number).name.c_str(), 0) != 0) {
      return write(number, bytes);  // Not every file system has hard links.
    }
    file(number).bytes = bytes.size();
  }

  void finish(std::string_view record) override {
    const std::string temporary = write_temporary(files().size(), record_name, record);
    give_name(temporary, record_name);
    ::unlinkat(folder_.number(), unfinished_name, 0);
    finished_ = true;
  }

 private:
  void prepare(std::span<const std::string> names) override {
    std::vector<std::string> free_names;
    for (const std::string& name : names) {
      occupied_.push_back(!is_new_ && is_taken(name) ? 1 : 0);
      if (occupied_.back() == 0) free_names.push_back(name);
    }
    list_as_unfinished(list_, path_, free_names);
    std::set<std::string_view> subfolders;
    for (const std::string_view name : names) {
      const std::size_t slash = name.rfind('/');
      if (slash != std::string_view::npos) subfolders.insert(name.substr(0, slash));
    }
    for (const std::string_view subfolder : subfolders) create_folder(path_ / subfolder);
  }

  bool is_taken(const std::string& name) const {
    struct stat status {};
    return ::fstatat(folder_.number(), name.c_str(), &status, AT_SYMLINK_NOFOLLOW) == 0;
  }

  /// A file that no record lists may be the user's. It is set aside, unless `bytes` hold all of it.
  void vacate(const std::string& name, std::string_view bytes) const {
    if (!bytes.starts_with(read_file(path_ / name).bytes)) {
      std::string aside = name + ".orig";
      for (int copy = 2; is_taken(aside); ++copy) aside = fmt::format("{}.orig{}", name, copy);
      give_name(name, aside);
    }
    list_as_unfinished(list_, path_, {&name, 1});
  }

  std::string write_temporary(std::size_t number, std::string_view name, std::string_view bytes) {
    std::string temporary = temporary_name(first_temporary_ + number);
    Descriptor output(::openat(folder_.number(), temporary.c_str(),
                               O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    int code = output ? output.write({bytes}) : errno;
    if (code == 0) code = output.close();
    if (code != 0) throw WriteError(path_ / name, code);
    return temporary;
  }

  void give_name(const std::string& present, const std::string& name) const {
    if (::renameat(folder_.number(), present.c_str(), folder_.number(), name.c_str()) == 0) return;
    const int code = errno;
    throw WriteError(path_ / name, code);
  }

  Path path_;
  Descriptor list_, folder_;
  bool is_new_;
  std::vector<char> occupied_;  ///< By file. Threads could not share a vector of bits.
  std::uint64_t first_temporary_ = 0;
  bool finished_ = false;
};

}  // namespace

std::optional<Record> read_folder_record(const Path& folder) {
  const Path path = folder / record_name;
  std::error_code ignored;
  if (!exists(path, ignored)) return std::nullopt;
  Blob file;
  try {
    file = read_file(path);
  } catch (const Error&) {
    if (exists(path, ignored)) throw;
    return std::nullopt;  // Another run has just removed it.
  }
  return parse_record(file.bytes, path);
}

bool is_asset_output(const Path& folder) {
  std::error_code ignored;
  try {
    return exists(folder / unfinished_name, ignored) || read_folder_record(folder).has_value();
  } catch (const Error&) {
    return false;  // Another program's asset.json.
  }
}

bool has_all_files(const Path& folder, const Record& record) {
  struct stat finished {};
  if (::stat((folder / record_name).c_str(), &finished) != 0) return false;
  return std::ranges::all_of(record.files, [&](const StoredFile& file) {
    struct stat status {};
    if (!is_intact(folder, file, status)) return false;
    // After a power cut, some file systems leave a file at its full size but without blocks.
    const bool is_suspect =
        status.st_blocks == 0 || std::pair(status.st_mtim.tv_sec, status.st_mtim.tv_nsec) >
                                     std::pair(finished.st_mtim.tv_sec, finished.st_mtim.tv_nsec);
    return !is_suspect || has_sound_bytes(file.name, read_file(folder / file.name).bytes);
  });
}

std::unique_ptr<AssetWriter> make_folder_writer(const Path& folder,
                                                const FinishedCheck& is_finished) {
  const bool made = create_folder(folder);
  Descriptor list = lock_file(folder / unfinished_name, Locking::wait);
  std::error_code ignored;
  const bool has_record = exists(folder / record_name, ignored);
  if (has_record && is_finished()) {
    remove_all_listed(folder);
    return nullptr;
  }
  const bool is_new = made && !has_record && ::lseek(list.number(), 0, SEEK_END) == 0;
  return std::make_unique<FolderWriter>(folder, std::move(list), is_new);
}

void remove_unfinished_folder(const Path& folder) {
  if (const Descriptor list = lock_file(folder / unfinished_name, Locking::if_left_over)) {
    remove_all_listed(folder);
  } else {
    ::rmdir(folder.c_str());
  }
}

}  // namespace shadecast
