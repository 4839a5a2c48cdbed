#include "batch/pictures/sheet.h"

#include <stb/stb_easy_font.h>

#include <algorithm>
#include <cmath>

#include "batch/pictures/thumbnail.h"

namespace shadecast {
namespace {

constexpr Rgba8 paper{255, 255, 255, 255}, ink{24, 28, 34, 255};
constexpr int gap = 8;
constexpr int line_height = 12;  // Of the font, before it is enlarged.
constexpr std::size_t longest_label = 80;

void fill(Image& image, int left, int top, int width, int height, Rgba8 color) {
  for (int y = top; y < std::min(top + height, image.height); ++y) {
    for (int x = left; x < std::min(left + width, image.width); ++x) image.at(x, y) = color;
  }
}

/// With one question mark for each character that the font lacks.
std::string printable(std::string_view label) {
  std::string text;
  for (const unsigned char c : label) {
    if ((c & 0xc0) != 0x80) text += c >= ' ' && c <= '~' ? static_cast<char>(c) : '?';
  }
  return text.size() <= longest_label ? text : "..." + text.substr(text.size() - longest_label);
}

void draw_text(Image& image, int left, int top, int zoom, std::string text) {
  struct Corner {
    float x, y, z;
    unsigned char color[4];
  };
  constexpr std::size_t max_strokes = 32;  // Of one letter.
  std::vector<Corner> corners(4 * max_strokes * text.size());
  const int strokes = stb_easy_font_print(0, 0, text.data(), nullptr, corners.data(),
                                          static_cast<int>(corners.size() * sizeof(Corner)));
  for (int i = 0; i < strokes; ++i) {
    const Corner &first = corners[4 * i], &opposite = corners[4 * i + 2];
    fill(image, left + zoom * first.x, top + zoom * first.y, zoom * (opposite.x - first.x),
         zoom * (opposite.y - first.y), ink);
  }
}

}  // namespace

int sheet_cell_side(std::size_t cells) {
  return std::min(512, static_cast<int>(4096.0 / std::sqrt(cells)));
}

Image draw_sheet(std::span<const SheetCell> cells, std::size_t columns) {
  int width = 0, height = 0, text_width = 0, lines = 0;
  for (const SheetCell& cell : cells) {
    width = std::max(width, cell.picture.width);
    height = std::max(height, cell.picture.height);
    lines = std::max(lines, static_cast<int>(cell.labels.size()));
    for (const std::string& label : cell.labels) {
      text_width = std::max(text_width, stb_easy_font_width(printable(label).data()));
    }
  }
  const int zoom = 2 * text_width <= width ? 2 : 1;
  width = std::max(width, text_width);
  const int step_x = width + gap, step_y = height + gap / 2 + lines * zoom * line_height + gap / 2;
  const std::size_t rows = (cells.size() + columns - 1) / columns;
  Image sheet(static_cast<int>(gap + columns * step_x), static_cast<int>(gap + rows * step_y));
  std::fill(sheet.pixels.begin(), sheet.pixels.end(), paper);

  for (std::size_t i = 0; i < cells.size(); ++i) {
    const int left = gap + i % columns * step_x, top = gap + i / columns * step_y;
    const Image& picture = cells[i].picture;
    fill(sheet, left, top, width, height, backdrop);
    for (int y = 0; y < picture.height; ++y) {
      std::copy_n(&picture.at(0, y), picture.width,
                  &sheet.at(left + (width - picture.width) / 2, top + y));
    }
    int baseline = top + height + gap / 2;
    for (const std::string& label : cells[i].labels) {
      draw_text(sheet, left, baseline, zoom, printable(label));
      baseline += zoom * line_height;
    }
  }
  return sheet;
}

}  // namespace shadecast
