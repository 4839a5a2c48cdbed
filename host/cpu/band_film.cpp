#include "cpu/band_film.h"

#include "cpu/lane_film.h"
#include "cpu/lanes.h"
#include "kernel/scene/store_picture.h"

namespace shadecast {

void BandFilm::reset(int top, int bottom, int width) {
  top_ = top, bottom_ = bottom, width_ = width;
  count_ = 0;
  const std::size_t most = std::size_t{1} * (bottom - top) * width;
  places_.resize(most);
  sums_.resize(most);
  squares_.resize(most);
  bytes_.resize(most);
  glossy_numbers_.clear();
  records_.clear();
}

IN_LANES void BandFilm::finish(const ImageSettings& image) {
  edges_.assign(count_ > 0 ? places_.size() : 0, {});
  for (std::uint32_t i = 0; i < count_; ++i)
    edges_[places_[i]] = edge_record(image, sums_[i], squares_[i]);

  if (records_.empty()) return;
  constexpr int margin = glossy_filter_radius;
  record_rows_.assign(std::size_t{1} * (bottom_ - top_) * (width_ + 2 * margin), nullptr);
  for (std::size_t i = 0; i < records_.size(); ++i) {
    records_[i].normalise();
    const std::uint32_t place = places_[glossy_numbers_[i]];
    record_rows_[place + place / width_ * 2 * margin + margin] = &records_[i];
  }
}

const GlossyRecord* const* BandFilm::record_row(int y) const {
  if (records_.empty() || y < top_ || y >= bottom_) return nullptr;
  return &record_rows_[(y - top_) * (width_ + 2 * glossy_filter_radius) + glossy_filter_radius];
}

void BandFilm::filter(const ImageSettings& image, const Camera& camera, const BandFilm* above,
                      const BandFilm* below) {
  filter_edges(image, above, below);
  filter_gloss(camera, above, below);
}

IN_LANES void BandFilm::filter_edges(const ImageSettings& image, const BandFilm* above,
                                     const BandFilm* below) {
  const int size = static_cast<int>(edges_.size());
  const auto shows = [](const BandFilm* film) { return film != nullptr && film->count_ > 0; };
  for (std::uint32_t i = 0; i < count_; ++i) {
    const int place = static_cast<int>(places_[i]), x = place % width_;
    sums_[i] += edge_correction(image, edges_[place], [&](int dx, int dy) -> EdgeRecord {
      const int other = place + dy * width_ + dx;
      if (x + dx < 0 || x + dx >= width_) return {};
      if (other < 0) return shows(above) ? above->edges_.end()[other] : EdgeRecord{};
      if (other >= size) return shows(below) ? below->edges_[other - size] : EdgeRecord{};
      return edges_[other];
    });
  }
}

IN_LANES void BandFilm::filter_gloss(const Camera& camera, const BandFilm* above,
                                     const BandFilm* below) {
  if (records_.empty()) return;
  constexpr int radius = glossy_filter_radius;
  std::vector<const GlossyRecord* const*> rows;
  for (int y = top_ - radius; y < bottom_ + radius; ++y) {
    const BandFilm* holder = y < top_ ? above : y < bottom_ ? this : below;
    rows.push_back(holder != nullptr ? holder->record_row(y) : nullptr);
  }
  for (std::size_t i = 0; i < records_.size(); ++i) {
    const std::uint32_t number = glossy_numbers_[i];
    const int x = places_[number] % width_, y = places_[number] / width_;
    sums_[number] = with_filtered_gloss(sums_[number], records_[i], camera, [&](int dx, int dy) {
      const GlossyRecord* const* row = rows[y + radius + dy];
      return row != nullptr ? row[x + dx] : nullptr;
    });
  }
}

void BandFilm::develop(const SceneView& scene, const Camera& camera, const PassImages& images,
                       std::size_t first_pixel) {
  const std::size_t first = first_pixel + std::size_t{1} * top_ * width_;
  if (scene.image.is_composited()) {
    for (std::uint32_t i = 0; i < count_; ++i) {
      const glm::ivec2 pixel(places_[i] % width_, top_ + places_[i] / width_);
      store_picture(scene, camera, pixel, sums_[i], images, first + places_[i]);
    }
    return;
  }
  develop_all(scene.image, std::span(sums_).first(count_), bytes_.data());
  for (std::uint32_t i = 0; i < count_; ++i) {
    images.store(picture_pass, first + places_[i], bytes_[i]);
  }
}

}  // namespace shadecast
