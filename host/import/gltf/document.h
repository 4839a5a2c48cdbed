#pragma once

#include <glm/glm.hpp>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "import/common/source.h"

namespace shadecast::gltf {

class Document;

/// A place in the JSON, which may be absent. Reading it as a type that it does not have throws an
/// Error that names the place. A null counts as absent, and so does everything below an absence.
class Value {
 public:
  explicit operator bool() const { return present_; }

  Value operator[](std::string_view key) const;
  Value extension(std::string_view name) const { return (*this)["extensions"][name]; }
  std::vector<std::string_view> keys() const;

  std::size_t size() const;
  Value at(std::size_t index) const;
  std::vector<Value> elements() const;

  /// This value as a checked index into a top-level array, such as "accessors".
  std::size_t index_into(std::string_view collection) const;
  /// The element that it indexes.
  Value follow(std::string_view collection) const;

  /// A whole number from 0 to 2^48, so that sums of a few cannot overflow.
  std::size_t natural() const;
  double number() const;
  std::string_view text() const;

  std::size_t natural_or(std::size_t absent) const { return present_ ? natural() : absent; }
  double number_or(double absent) const { return present_ ? number() : absent; }
  std::string_view text_or(std::string_view absent) const { return present_ ? text() : absent; }
  bool boolean_or(bool absent) const;
  template <int Length>
  glm::vec<Length, double> vector_or(glm::vec<Length, double> absent) const {
    if (present_) read_numbers({&absent.x, Length});
    return absent;
  }
  /// The array must be as long as `numbers`.
  void read_numbers(std::span<double> numbers) const;

  /// Throws "<file>: <place>: <message>".
  template <class... Args>
  [[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) const {
    throw Error("{}: {}", place(), fmt::format(format, std::forward<Args>(args)...));
  }
  void require_within(const Limit& limit, double amount) const;

 private:
  friend class Document;
  Value(const Document& document, const nlohmann::json& json);

  /// Searches the whole document, so that reading a sound file keeps no paths.
  std::string place() const;
  void expect(bool holds, std::string_view type) const;

  const Document* document_;
  const nlohmann::json* json_;  ///< The nearest ancestor that exists, if `missing_key_` is set.
  std::string missing_key_;
  bool present_;
};

/// The JSON of a glTF file.
class Document {
 public:
  Document(Source& source, std::string_view text);
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;
  ~Document();

  Source& source() const { return source_; }
  Value root() const { return {*this, *json_}; }

  /// Adds to the running total of data that is expanded or derived rather than stored in the file,
  /// which `Limits::unpacked_bytes` bounds. Call it before doing the work.
  void count_unpacked(double bytes, const Value& where);

 private:
  Source& source_;
  std::unique_ptr<const nlohmann::json> json_;
  double unpacked_bytes_ = 0;
};

}  // namespace shadecast::gltf
