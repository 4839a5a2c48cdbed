#include "import/3mf/package.h"

#include <unzip.h>

#include <utility>

#include "import/common/words.h"

namespace shadecast::three_mf {
namespace {

/// What minizip reads in place of a file.
struct Memory {
  std::string bytes;
  ZPOS64_T at = 0;

  static Memory& of(void* self) { return *static_cast<Memory*>(self); }

  zlib_filefunc64_def functions() {
    zlib_filefunc64_def table{};
    table.opaque = this;
    table.zopen64_file = [](void* self, const void*, int) { return self; };
    table.zread_file = [](void* self, void*, void* target, uLong size) -> uLong {
      Memory& memory = of(self);
      if (memory.at >= memory.bytes.size()) return 0;
      const std::size_t count = memory.bytes.copy(static_cast<char*>(target), size, memory.at);
      memory.at += count;
      return count;
    };
    table.ztell64_file = [](void* self, void*) { return of(self).at; };
    table.zseek64_file = [](void* self, void*, ZPOS64_T offset, int origin) {
      Memory& memory = of(self);
      memory.at = offset + (origin == ZLIB_FILEFUNC_SEEK_SET   ? 0
                            : origin == ZLIB_FILEFUNC_SEEK_CUR ? memory.at
                                                               : memory.bytes.size());
      return 0L;
    };
    table.zclose_file = table.zerror_file = [](void*, void*) { return 0; };
    return table;
  }
};

/// minizip before 1.2.12 does not read a directory entry's ZIP64 field on a 64-bit machine. This
/// moves the sizes and the offset that fit back to their 32-bit places (ZIP's APPNOTE, 4.5.3).
void narrow_zip64_entry(std::string& bytes, std::size_t entry) {
  const auto number = [&](std::size_t at, std::size_t size) {
    std::uint64_t value = 0;
    if (at < bytes.size()) bytes.copy(reinterpret_cast<char*>(&value), size, at);
    return value;
  };
  constexpr std::uint64_t elsewhere = 0xFFFFFFFF, zip64_tag = 1, fixed_size = 46;
  std::size_t field = entry + fixed_size + number(entry + 28, 2);
  const std::size_t end = field + number(entry + 30, 2);
  while (field < end && number(field, 2) != zip64_tag) field += 4 + number(field + 2, 2);
  std::size_t at = field + 4;
  for (const std::size_t place : {entry + 24, entry + 20, entry + 42}) {
    if (at + 8 > end || number(place, 4) != elsewhere) continue;
    const std::uint64_t value = number(std::exchange(at, at + 8), 8);
    if (value < elsewhere) bytes.replace(place, 4, reinterpret_cast<const char*>(&value), 4);
  }
}

std::string key_of(std::string_view name) {
  return lower_case(name.substr(name.starts_with('/') ? 1 : 0));
}

}  // namespace

std::string_view local_name(const char* name) {
  const std::string_view whole = name;
  return whole.substr(whole.find(':') + 1);
}

std::vector<pugi::xml_node> children(pugi::xml_node parent, std::string_view name) {
  std::vector<pugi::xml_node> found;
  for (const pugi::xml_node node : parent.children()) {
    if (local_name(node.name()) == name) found.push_back(node);
  }
  return found;
}

pugi::xml_node child(pugi::xml_node parent, std::string_view name) {
  return parent.find_child([&](pugi::xml_node node) { return local_name(node.name()) == name; });
}

std::string_view attribute(pugi::xml_node element, std::string_view name) {
  return trimmed(
      element
          .find_attribute([&](pugi::xml_attribute each) { return local_name(each.name()) == name; })
          .value());
}

struct Package::Archive {
  Memory memory;
  std::unique_ptr<void, decltype(&unzClose)> zip{nullptr, unzClose};
  std::map<std::string, std::pair<unz64_file_pos, ZPOS64_T>> parts;  ///< With their sizes.
};

Package::Package(Source& source) : source_(source), archive_(std::make_unique<Archive>()) {
  archive_->memory = {std::string(source.file().bytes)};
  zlib_filefunc64_def functions = archive_->memory.functions();
  archive_->zip.reset(unzOpen2_64("", &functions));
  void* zip = archive_->zip.get();
  if (zip == nullptr)
    source.fail("this is not a whole ZIP archive, as a 3MF file is; it may be truncated");
  for (int status = unzGoToFirstFile(zip); status == UNZ_OK; status = unzGoToNextFile(zip)) {
    char name[1024] = "";
    unz_file_info64 info{};
    unz64_file_pos position{};
    unzGetFilePos64(zip, &position);
    narrow_zip64_entry(archive_->memory.bytes, position.pos_in_zip_directory);
    unzGetCurrentFileInfo64(zip, &info, name, sizeof(name) - 1, nullptr, 0, nullptr, 0);
    archive_->parts[key_of(name)] = {position, info.uncompressed_size};
  }
}

Package::~Package() = default;

bool Package::has(std::string_view name) const { return archive_->parts.contains(key_of(name)); }

std::optional<std::string> Package::unpack(std::string_view name) {
  const auto part = archive_->parts.find(key_of(name));
  if (part == archive_->parts.end()) return std::nullopt;
  const auto& [position, size] = part->second;
  source_.limits().unpacked_bytes.require(unpacked_ += static_cast<double>(size), source_.name());
  void* zip = archive_->zip.get();
  bool whole = unzGoToFilePos64(zip, &position) == UNZ_OK && unzOpenCurrentFile(zip) == UNZ_OK;
  // In pieces, as the size is only the file's claim.
  std::string bytes;
  char piece[1 << 16];
  for (int count = 1; whole && count > 0;) {
    count = unzReadCurrentFile(zip, piece, sizeof(piece));
    whole = count >= 0;
    if (whole) bytes.append(piece, count);
  }
  if (unzCloseCurrentFile(zip) != UNZ_OK || !whole || bytes.size() != size) {
    source_.fail("its part {} is damaged or encrypted", excerpt(name));
  }
  return bytes;
}

pugi::xml_node Package::xml(std::string_view name) {
  const auto [entry, is_new] = documents_.try_emplace(key_of(name));
  if (is_new) {
    const std::optional<std::string> text = unpack(name);
    if (!text) source_.fail("its part {} is missing; export it again", excerpt(name));
    const pugi::xml_parse_result result = entry->second.load_buffer(text->data(), text->size());
    if (!result)
      source_.fail("its part {} is truncated or damaged: {}", excerpt(name), result.description());
  }
  return entry->second.document_element();
}

}  // namespace shadecast::three_mf
