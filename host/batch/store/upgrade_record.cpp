#include "batch/store/upgrade_record.h"

#include <nlohmann/json.hpp>

#include "batch/store/record.h"
#include "io/without_folders.h"

namespace shadecast {
namespace {

std::vector<nlohmann::json> upgrade_format(nlohmann::json& record) {
  nlohmann::json& options = record.at("options");
  if (record.at("format_version") == batch_format_version) return {options};

  // Version 1, of releases 0.1 and 0.2.
  const bool is_first_release = record.at("generator") == "shadecast 0.1.0";
  record["revision"] = is_first_release ? 1 : 2;
  record["source"]["places"] = {checksum_of(record["source"].at("path").get<std::string>())};
  // They followed another search. Its dependencies still name each file that was read or missed.
  record.erase("lookups");

  nlohmann::json repairs = nlohmann::json::array();
  for (const nlohmann::json& repair : record.at("repairs")) {
    if (repair.at("kind") != "computed normals") repairs.push_back(repair);
  }
  record["repairs"] = std::move(repairs);

  // Release 0.1 had no such id, and that of 0.2 left out the files of random values.
  record.emplace("template_id", "");
  if (is_first_release) record.erase("template_id");
  for (const char* key : {"vary", "vary_view"}) {
    if (!options.contains(key)) continue;
    record.erase("template_id");
    for (nlohmann::json& summary : options[key]) {
      // A folder of panoramas had a hash of its absolute paths after the count.
      const std::string text = summary;
      if (const std::size_t hash = text.rfind(" files ("); hash != std::string::npos)
        summary = text.substr(0, hash) + " files";
    }
  }
  strip_folders(options);

  // `--look preview` was left out, and "default_look" marked an asset that it would have changed.
  if (options.at("scene").contains("look") || record.contains("default_look")) return {options};
  nlohmann::json in_preview = options;
  in_preview["scene"]["look"] = "preview";
  return {options, in_preview};
}

}  // namespace

std::vector<nlohmann::json> upgrade_record(nlohmann::json& record) {
  std::vector<nlohmann::json> readings = upgrade_format(record);
  // Before revision 4, `baked` took 9 samples by default. A number that was asked for is in the
  // scene too, so it matches no other command.
  if (record.at("revision") < 4 && readings[0].at("samples") == 9) {
    for (std::size_t i = 0, count = readings.size(); i < count; ++i)
      readings.emplace_back(nlohmann::json(readings[i]))["samples"] = 16;
  }
  return readings;
}

}  // namespace shadecast
