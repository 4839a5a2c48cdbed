#pragma once

#include <map>
#include <memory>
#include <pugixml.hpp>

#include "import/common/source.h"

namespace shadecast::three_mf {

/// An element's or attribute's name without the prefix of its namespace, which a file chooses.
std::string_view local_name(const char* name);

std::vector<pugi::xml_node> children(pugi::xml_node parent, std::string_view name);
pugi::xml_node child(pugi::xml_node parent, std::string_view name);

/// Empty if it is absent.
std::string_view attribute(pugi::xml_node element, std::string_view name);

/// The ZIP archive that a 3MF file is. Its parts are named in any letter case.
class Package {
 public:
  explicit Package(Source& source);
  Package(const Package&) = delete;
  Package& operator=(const Package&) = delete;
  ~Package();

  bool has(std::string_view name) const;

  /// Empty if there is no such part.
  std::optional<std::string> unpack(std::string_view name);

  /// The root element. Each part is parsed once.
  pugi::xml_node xml(std::string_view name);

 private:
  struct Archive;

  Source& source_;
  std::unique_ptr<Archive> archive_;
  std::map<std::string, pugi::xml_document> documents_;
  double unpacked_ = 0;
};

}  // namespace shadecast::three_mf
