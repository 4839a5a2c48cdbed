#include "import/gzip.h"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <climits>
#include <memory>
#include <new>
#include <string>

#include "io/error.h"

namespace shadecast {
namespace {

/// Calls `take` with each piece of the output, in order.
template <class Take>
void inflate_members(std::string_view packed, std::string_view name, Take take) {
  constexpr int gzip_wrapper = 16;
  z_stream stream{};
  if (inflateInit2(&stream, MAX_WBITS + gzip_wrapper) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> closer(&stream, inflateEnd);

  std::string piece(std::size_t{1} << 18, '\0');
  while (true) {
    const auto offered = static_cast<uInt>(std::min<std::size_t>(packed.size(), UINT_MAX));
    stream.next_in = reinterpret_cast<const Bytef*>(packed.data());
    stream.avail_in = offered;
    stream.next_out = reinterpret_cast<Bytef*>(piece.data());
    stream.avail_out = static_cast<uInt>(piece.size());
    const int status = inflate(&stream, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END) {
      throw Error("{}: the gzip data is {}; fetch the file again", name,
                  status == Z_BUF_ERROR ? "truncated" : "damaged");
    }
    packed.remove_prefix(offered - stream.avail_in);
    take(std::string_view(piece.data(), piece.size() - stream.avail_out));
    if (status != Z_STREAM_END) continue;
    // Tapes and some archivers pad with zeros.
    if (packed.find_first_not_of('\0') == std::string_view::npos) return;
    inflateReset(&stream);
  }
}

}  // namespace

Blob gunzip(std::string_view packed, std::string_view name, const Limit& unpacked_bytes) {
  // The size in the trailer is modulo 4 GiB and may lie, so the output is counted before it is
  // kept.
  std::size_t size = 0;
  inflate_members(packed, name, [&](std::string_view piece) {
    size += piece.size();
    unpacked_bytes.require(static_cast<double>(size), name);
  });
  std::string unpacked;
  unpacked.reserve(size);
  inflate_members(packed, name, [&](std::string_view piece) { unpacked += piece; });
  return Blob::from(std::move(unpacked));
}

}  // namespace shadecast
