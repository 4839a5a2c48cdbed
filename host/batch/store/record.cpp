#include "batch/store/record.h"

#include <algorithm>

#include "import/common/file_finder.h"

namespace shadecast {
namespace {

constexpr std::string_view format_name = "shadecast-batch";

Record read_record(const Field& root) {
  const auto get = [](const Field& object, const char* key) { return object.require(key, "..."); };
  const auto count = [](const Field& field) {
    return static_cast<std::uint64_t>(field.number(0.0));
  };
  const Field counts = get(root, "counts");
  Record record{.name = get(root, "name").string(),
                .source = Stamp::from_json(get(root, "source")),
                .options_id = get(root, "options_id").string(),
                .triangles = count(get(counts, "triangles")),
                .spheres = count(get(counts, "spheres")),
                .views = count(get(counts, "views"))};
  for (const Field& file : get(root, "dependencies").elements()) {
    record.dependencies.push_back(Stamp::from_json(file));
  }
  for (const Field& repair : get(root, "repairs").elements()) {
    record.repairs.push_back({get(repair, "kind").string(), get(repair, "detail").string()});
  }
  for (const auto& [name, bytes] : get(root, "files").members()) {
    if (!stays_below(name)) bytes.fail("this is not a file of the asset's folder");
    record.files.push_back({name, count(bytes)});
  }
  return record;
}

}  // namespace

std::string Record::json(const JsonObject& details) const {
  std::vector<std::string> needed, mended;
  needed.reserve(dependencies.size());
  mended.reserve(repairs.size());
  for (const Stamp& file : dependencies) needed.push_back(file.json());
  for (const Repair& repair : repairs) {
    mended.push_back(JsonObject().text("kind", repair.kind).text("detail", repair.detail).line());
  }
  JsonObject sizes;
  for (const StoredFile& file : files) sizes.number(file.name, file.bytes);
  return JsonObject()
      .text("format", format_name)
      .number("format_version", batch_format_version)
      .text("generator", "shadecast " SHADECAST_VERSION)
      .text("name", name)
      .json("source", source.json())
      .json("dependencies", json_list(needed, true))
      .text("options_id", options_id)
      .add(details)
      .json("counts", JsonObject()
                          .number("triangles", triangles)
                          .number("spheres", spheres)
                          .number("views", views)
                          .line())
      .json("repairs", json_list(mended, true))
      .json("files", sizes.line())
      .file();
}

void Record::depend_on(const Path& file, const Path& source_file) {
  Stamp& stamp = dependencies.emplace_back(Stamp::take(file));
  const Path folder = absolute(source_file).parent_path();
  const Path relative = Path(stamp.path).lexically_relative(folder);
  // Where the folder is a link, ".." leads somewhere else than its spelling suggests.
  std::error_code ignored;
  if (stays_below(relative) || equivalent(folder / relative, file, ignored)) stamp.path = relative;
}

bool Record::is_of(const Path& source_file) const {
  const Path folder = absolute(source_file).parent_path();
  FileFinder finder(std::vector<Path>{});
  return source.describes(source_file) &&
         std::all_of(dependencies.begin(), dependencies.end(), [&](const Stamp& file) {
           // An importer would find a missing file in any letter case.
           return file.bytes == Stamp::missing ? !finder.match(folder, file.path)
                                               : file.describes(folder / file.path);
         });
}

std::optional<Record> parse_record(std::string_view text, const Path& path) {
  std::optional<JsonText> json;
  try {
    json.emplace(text, path);
  } catch (const Error&) {
    // After a power cut, a file of ours is empty, cut short or filled with zeros.
    const std::string head = fmt::format("{{\n  \"format\": \"{}\"", format_name);
    if (text.starts_with(head) || head.starts_with(text) || text[0] == '\0') return std::nullopt;
  }
  const auto format = json && json->root().is_object() ? json->root().find("format") : std::nullopt;
  if (!format || !format->is_string() || format->string() != format_name) {
    throw ForeignFile(path);
  }
  const auto version = json->root().find("format_version");
  if (version && version->number() > batch_format_version) {
    version->fail("this shadecast reads version {}; use a later release or another output folder",
                  batch_format_version);
  }
  try {
    return read_record(json->root());
  } catch (const Error&) {
    return std::nullopt;
  }
}

bool stays_below(const Path& name) {
  return !name.empty() && name.is_relative() && std::count(name.begin(), name.end(), "..") == 0;
}

}  // namespace shadecast
