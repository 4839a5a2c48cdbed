#pragma once

#include <cstring>
#include <vector>

#include "kernel/film/passes.h"

// Working with passes without naming any.

namespace shadecast {

inline constexpr std::size_t pass_count = std::size(pass_table);
inline constexpr Pass picture_pass = pass_table[0].value;

/// For the host, or for a constant: a kernel cannot read the table.
constexpr const PassRow& row_of(Pass pass) { return pass_table[static_cast<int>(pass)]; }

template <Pass pass>
inline constexpr Sampling sampling_of = row_of(pass).sampling;

/// One bit for each pass, since a kernel cannot read the table.
inline constexpr unsigned color_passes = [] {
  unsigned bits = 0;
  for (const PassRow& row : pass_table)
    bits |= (row.is_color() ? 1U : 0U) << static_cast<unsigned>(row.value);
  return bits;
}();

HOST_DEVICE constexpr bool is_color(Pass pass) {
  return (color_passes >> static_cast<unsigned>(pass) & 1U) != 0;
}

/// Calls `visit(PassTag<pass>())` for each pass.
template <std::size_t index = 0, class Visit>
HOST_DEVICE void for_each_pass(const Visit& visit) {
  visit(PassTag<static_cast<Pass>(index)>());
  if constexpr (index + 1 < pass_count) for_each_pass<index + 1>(visit);
}

/// The same for a `visit` that only the host can run.
template <std::size_t index = 0, class Visit>
void for_each_pass_on_host(const Visit& visit) {
  visit(PassTag<static_cast<Pass>(index)>());
  if constexpr (index + 1 < pass_count) for_each_pass_on_host<index + 1>(visit);
}

class PassSet {
 public:
  PassSet(std::initializer_list<Pass> passes = {}) {
    for (const Pass pass : passes) add(pass);
  }
  void add(Pass pass) { bits_ |= 1U << static_cast<unsigned>(pass); }
  void remove(Pass pass) { bits_ &= ~(1U << static_cast<unsigned>(pass)); }
  bool has(Pass pass) const { return (bits_ >> static_cast<unsigned>(pass) & 1U) != 0; }

  /// In the table's order.
  std::vector<PassRow> rows() const {
    std::vector<PassRow> found;
    for (const PassRow& row : pass_table) {
      if (has(row.value)) found.push_back(row);
    }
    return found;
  }

  /// The first that is stored in this way, if any.
  const PassRow* find(Storage storage) const {
    for (const PassRow& row : pass_table) {
      if (has(row.value) && row.storage == storage) return &row;
    }
    return nullptr;
  }

 private:
  unsigned bits_ = 0;
};

/// A stack of images for each pass, as words. An empty one is not drawn.
struct PassImages {
  View<std::uint32_t> words[pass_count];

  HOST_DEVICE bool has(Pass pass) const { return !words[static_cast<int>(pass)].empty(); }

  bool has(Sampling sampling) const {
    for (const PassRow& row : pass_table) {
      if (has(row.value) && row.sampling == sampling) return true;
    }
    return false;
  }

  template <class Value>
  HOST_DEVICE void store(Pass pass, std::size_t pixel, const Value& value) const {
    constexpr std::size_t count = sizeof(Value) / sizeof(std::uint32_t);
    std::uint32_t bits[count];
    memcpy(bits, &value, sizeof bits);
    for (std::size_t i = 0; i < count; ++i)
      words[static_cast<int>(pass)][count * pixel + i] = bits[i];
  }

  /// Fills a pixel of every `centre` pass. A ray that ends at no hit gives zeros.
  HOST_DEVICE void store_centre(std::size_t pixel, const CentreHit& at) const {
    for_each_pass([&]<Pass pass>(PassTag<pass> tag) {
      if constexpr (sampling_of<pass> == Sampling::centre) {
        using Value = decltype(pass_value(tag, at));
        static_assert(sizeof(Value) == row_of(pass).pixel_bytes());
        if (has(pass)) store(pass, pixel, at.hit ? pass_value(tag, at) : Value{});
      }
    });
  }
};

}  // namespace shadecast
