#include "batch/store/record.h"

#include <algorithm>

#include "import/common/file_finder.h"
#include "io/hash.h"
#include "io/json.h"

namespace shadecast {
namespace {

constexpr std::string_view format_name = "shadecast-batch";

std::string id_of(const nlohmann::json& options) {
  return fmt::format("{:016x}", stable_hash(options.dump()));
}

Record read_record(const Field& root, const nlohmann::json& options) {
  const auto get = [](const Field& object, const char* key) { return object.require(key, "..."); };
  const auto count = [](const Field& field) {
    return static_cast<std::uint64_t>(field.number(0.0));
  };
  const Field counts = get(root, "counts");
  Record record{.name = get(root, "name").string(),
                .source = Stamp::from_json(get(root, "source")),
                // Not the stored id, which in some datasets is a hash of the options' spelling.
                .options_id = id_of(options),
                .triangles = count(get(counts, "triangles")),
                .spheres = count(get(counts, "spheres")),
                .views = count(get(counts, "views"))};
  if (const auto stored = root.find("options")) {
    if (const auto f = stored->find("preset")) record.preset = f->string();
    const auto scene = stored->find("scene");
    if (const auto f = scene ? scene->find("look") : std::nullopt) record.look = f->string();
  }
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

std::string Record::json(const Json& details) const {
  Json record{{"format", format_name},
              {"format_version", batch_format_version},
              {"generator", "shadecast " SHADECAST_VERSION},
              {"name", name},
              {"source", source.json()},
              {"dependencies", Json::array()},
              {"options_id", options_id}};
  for (const Stamp& file : dependencies) record["dependencies"].push_back(file.json());
  record.update(details);
  record["counts"] = {{"triangles", triangles}, {"spheres", spheres}, {"views", views}};
  record["repairs"] = Json::array();
  for (const Repair& repair : repairs) {
    record["repairs"].push_back({{"kind", repair.kind}, {"detail", repair.detail}});
  }
  // Appended, since adding by key searches all earlier ones, and there can be half a million.
  Json::object_t sizes;
  sizes.reserve(files.size());
  for (const StoredFile& file : files) sizes.emplace_back(file.name, file.bytes);
  record["files"] = std::move(sizes);
  return json_file(record);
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

std::string options_id_of(std::string_view options_json) {
  return id_of(nlohmann::json::parse(options_json));
}

std::optional<Record> parse_record(std::string_view text, const Path& path) {
  nlohmann::json json;
  try {
    json = parse_json(text, path.native(), Limits().nesting);
  } catch (const Error&) {
    // After a power cut, a file of ours is empty, cut short or filled with zeros.
    const std::string head = fmt::format("{{\n  \"format\": \"{}\"", format_name);
    if (text.starts_with(head) || head.starts_with(text) || text[0] == '\0') return std::nullopt;
  }
  const Field root(json, path.native());
  const auto format = root.is_object() ? root.find("format") : std::nullopt;
  if (!format || !format->is_string() || format->string() != format_name) {
    throw ForeignFile(path);
  }
  const auto version = root.find("format_version");
  if (version && version->number() > batch_format_version) {
    version->fail("this shadecast reads version {}; use a later release or another output folder",
                  batch_format_version);
  }
  try {
    return read_record(root, json.value("options", nlohmann::json()));
  } catch (const Error&) {
    return std::nullopt;
  }
}

bool stays_below(const Path& name) {
  return !name.empty() && name.is_relative() && std::count(name.begin(), name.end(), "..") == 0;
}

}  // namespace shadecast
