#include <optional>

#include "api/guest.h"
#include "api/state.h"
#include "api/wrong_argument.h"
#include "render/output.h"

namespace shadecast::v1 {
namespace {

/// Host memory needs no visit, and stays readable after a fork.
std::optional<Visit> visit_for(int device) {
  if (device < 0) return std::nullopt;
  return std::optional<Visit>(std::in_place);
}

}  // namespace

Images::Images(std::shared_ptr<const State> state) : state_(std::move(state)) {}

Pass Images::pass() const { return state_->pass; }
int Images::views() const { return state_->views; }
int Images::height() const { return state_->height; }
int Images::width() const { return state_->width; }
int Images::device() const { return state_->device; }

void* Images::data() const {
  const auto visit = visit_for(device());
  return state_->memory->data();
}

void Images::copy_to_host(std::span<std::byte> host, int first_view) const {
  const auto visit = visit_for(device());
  if (first_view < 0 || first_view >= views()) {
    wrong_argument("there is no view {}; they are numbered 0 to {}", first_view, views() - 1);
  }
  const std::size_t each = state_->view_bytes(), left = views() - first_view;
  if (host.empty() || host.size() % each != 0 || host.size() / each > left) {
    wrong_argument("expected room for 1 to {} views of {} bytes, got {} bytes", left, each,
                   host.size());
  }
  state_->memory->copy_to_host(first_view * each, host);
}

Images Images::clone() const {
  const auto visit = visit_for(device());
  State copy = *state_;
  copy.memory = state_->memory->clone();
  return Images(make_guest<State>(std::move(copy)));
}

void Images::save(const std::filesystem::path& path, int view) const {
  const bool numbers = state_->row().scalar != Scalar::uint8;
  const char* extension = numbers ? ".npy" : ".png";
  if (lower_extension(path) != extension) {
    wrong_argument("{}: for this pass, the name must end in {}", path.string(), extension);
  }
  std::vector<std::byte> bytes(state_->view_bytes());
  copy_to_host(bytes, view);
  const ImageSize size{width(), height()};
  make_folder(path.parent_path());
  write_file(path, numbers ? encode_npy(state_->row(), size, bytes)
                           : encode_png(png_head(size, PngLayout::rgba8), size, PngLayout::rgba8,
                                        bytes.data(), Effort::fast));
}

}  // namespace shadecast::v1
