#include "batch/store/picture_file.h"

#include "batch/store/output_file.h"
#include "image/encode.h"

namespace shadecast {
namespace {

using namespace std::string_view_literals;

class PictureWriter final : public AssetWriter {
 public:
  explicit PictureWriter(const Path& path) : output_(path) {}

  void write(std::size_t number, std::string_view bytes) override {
    picture_ = bytes;
    file(number).bytes = bytes.size();
  }

  void finish(std::string_view record) override {
    output_.append({with_png_text(picture_, "shadecast", record)});
    output_.finish();
  }

 private:
  PendingFile output_;
  std::string picture_;
};

}  // namespace

std::optional<Record> read_picture_record(const Path& picture) {
  std::error_code ignored;
  if (!exists(picture, ignored)) return std::nullopt;
  const Blob file = read_file(picture);
  // After a power cut, a file of ours can be empty or filled with zeros.
  if (file.bytes.empty() || file.bytes[0] == '\0') return std::nullopt;
  constexpr std::string_view start = "iTXtshadecast\0\0\0\0\0"sv, end = "\n}\n";
  const std::size_t first = file.bytes.find(start);
  if (first == std::string_view::npos) throw ForeignFile(picture);
  const std::string_view rest = file.bytes.substr(first + start.size());
  return rest.find(end) == rest.npos
             ? std::nullopt
             : parse_record(rest.substr(0, rest.find(end) + end.size()), picture);
}

std::unique_ptr<AssetWriter> make_picture_writer(const Path& picture,
                                                 const FinishedCheck& is_finished) {
  auto writer = std::make_unique<PictureWriter>(picture);
  return is_finished() ? nullptr : std::move(writer);
}

}  // namespace shadecast
