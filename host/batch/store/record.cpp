#include "batch/store/record.h"

#include <climits>

#include "batch/store/upgrade_record.h"
#include "io/hash.h"
#include "io/json.h"
#include "io/without_folders.h"

namespace shadecast {
namespace {

constexpr std::string_view format_name = "shadecast-batch";

/// JSON holds only UTF-8, so other text also goes under KEY_bytes.
void put_path(Json& object, const std::string& key, const std::string& path) {
  object[key] = path;
  if (Json::parse(json_line(path)) != path)
    object[key + "_bytes"] = std::vector<std::uint8_t>(path.begin(), path.end());
}

std::string read_stored_path(const Field& object, const std::string& key) {
  const auto bytes = object.find((key + "_bytes").c_str());
  if (!bytes) return object.require(key.c_str(), "\"a.obj\"").string();
  std::string path;
  for (const Field& byte : bytes->elements()) path += static_cast<char>(byte.integer(1, 255));
  return path;
}

Json json_of(const Stamp& stamp) {
  Json json;
  put_path(json, "path", stamp.path);
  json.update(
      stamp.bytes == Stamp::missing
          ? Json{{"missing", true}}
          : Json{{"bytes", stamp.bytes}, {"modified", stamp.modified}, {"crc32", stamp.checksum}});
  return json;
}

Stamp read_stamp(const Field& field) {
  Stamp stamp{.path = read_stored_path(field, "path")};
  if (field.find("missing")) return stamp;
  stamp.bytes = static_cast<std::int64_t>(field.require("bytes", "1").number(0.0));
  stamp.modified = field.require("modified", "\"0.0\"").string();
  stamp.checksum = field.require("crc32", "\"0\"").string();
  return stamp;
}

Json json_of(const Lookup& lookup) {
  Json json;
  put_path(json, "name", lookup.reference.name);
  put_path(json, "folder", lookup.reference.folder);
  put_path(json, "home", lookup.reference.home);
  put_path(json, "asset", lookup.reference.asset_stem);
  json["texture"] = lookup.reference.is_texture;
  put_path(json, "found", lookup.found);
  return json;
}

Lookup read_lookup(const Field& field) {
  return {{read_stored_path(field, "name"), read_stored_path(field, "folder"),
           read_stored_path(field, "home"), read_stored_path(field, "asset"),
           field.require("texture", "true").boolean()},
          read_stored_path(field, "found")};
}

Record read_record(const Field& root) {
  const auto get = [](const Field& object, const char* key) { return object.require(key, "..."); };
  const auto count = [](const Field& field) {
    return static_cast<std::uint64_t>(field.number(0.0));
  };
  const Field counts = get(root, "counts");
  Record record{.name = get(root, "name").string(),
                .revision = get(root, "revision").integer(1, INT_MAX),
                .source = read_stamp(get(root, "source")),
                .triangles = count(get(counts, "triangles")),
                .spheres = count(get(counts, "spheres")),
                .views = count(get(counts, "views"))};
  for (const Field& place : get(get(root, "source"), "places").elements()) {
    record.source_places.push_back(place.string());
  }
  for (const Field& file : get(root, "dependencies").elements()) {
    record.dependencies.push_back(read_stamp(file));
  }
  if (counts.find("vertices")) {
    AssetCounts& more = record.counts.emplace();
    for (const auto& [name, member] : count_names) more.*member = count(get(counts, name));
  }
  if (const auto f = root.find("cover")) record.cover = f->string();
  if (const auto f = root.find("shows_environment")) record.shows_environment = f->boolean();
  if (const auto f = root.find("template_id")) record.template_id = f->string();
  if (const auto lookups = root.find("lookups")) {
    for (const Field& lookup : lookups->elements()) record.lookups.push_back(read_lookup(lookup));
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
              {"revision", revision},
              {"name", name},
              {"source", json_of(source)},
              {"dependencies", Json::array()},
              {"options_id", options_ids.at(0)},
              {"template_id", template_id.value_or("")}};
  record["source"]["places"] = source_places;
  for (const Stamp& file : dependencies) record["dependencies"].push_back(json_of(file));
  for (const Lookup& lookup : lookups) record["lookups"].push_back(json_of(lookup));
  record.update(details);
  record["counts"] = {{"triangles", triangles}, {"spheres", spheres}, {"views", views}};
  for (const auto& [key, member] : count_names)
    record["counts"][key] = counts.value_or(AssetCounts()).*member;
  record["cover"] = cover;
  if (shows_environment) record["shows_environment"] = true;
  record["repairs"] = Json::array();
  for (const Repair& repair : repairs) {
    record["repairs"].push_back(
        {{"kind", repair.kind}, {"detail", without_folders(repair.detail)}});
  }
  // Appended, since adding by key searches all earlier ones, and there can be half a million.
  Json::object_t sizes;
  sizes.reserve(files.size());
  for (const StoredFile& file : files) sizes.emplace_back(file.name, file.bytes);
  record["files"] = std::move(sizes);
  return json_file(record);
}

std::string options_id_of(const nlohmann::json& options) {
  return fmt::format("{:016x}", stable_hash(options.dump()));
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
    const std::vector<nlohmann::json> readings = upgrade_record(json);
    Record record = read_record(root);
    for (const nlohmann::json& options : readings)
      record.options_ids.push_back(options_id_of(options));
    return record;
  } catch (const Error&) {
    return std::nullopt;
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
}

}  // namespace shadecast
