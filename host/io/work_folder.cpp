#include "io/work_folder.h"

#include <cstdlib>

#include "io/error.h"

namespace shadecast {

WorkFolder::WorkFolder() {
  const char* parent = std::getenv("TMPDIR");
  std::string name =
      absolute(Path(parent != nullptr && *parent != '\0' ? parent : "/tmp") / "shadecast-XXXXXX");
  if (mkdtemp(name.data()) == nullptr) {
    throw Error("cannot make a temporary folder in {}; set TMPDIR to one that can be written",
                Path(name).parent_path().string());
  }
  path_ = std::filesystem::canonical(name);
}

WorkFolder::~WorkFolder() {
  std::error_code ignored;
  remove_all(path_, ignored);
}

}  // namespace shadecast
