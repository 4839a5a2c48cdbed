#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

// What the supervisor and its worker say to each other, over the worker's standard streams.

namespace shadecast {

struct Message {
  enum class Verb : char {
    render = 'r',   ///< To the worker: the source, and its output's name.
    ready = 'y',    ///< The hardware, and its GPU if any. The number is how many assets it takes.
    warning = 'w',  ///< For the user.
    no_gpu = 'n',   ///< It was to use a GPU, none works, and it ends: the reason.
    busy = 'b',     ///< It has begun the asset, or has got further with it.
    done = 'd',     ///< How many views, and a warning if any.
    skipped = 's',  ///< The asset was finished already.
    failed = 'f',   ///< The kind of failure, and its cause.
    fault = 'g',    ///< The GPU failed, and the worker ends: the cause.
    outage = 'o',   ///< The same, but the machine is at fault and no asset is.
    fatal = 'x',    ///< No asset can succeed, and the worker ends: the cause.
  };

  Verb verb;
  std::uint64_t number = 0;  ///< The asset's, unless the verb says otherwise.
  std::array<std::string, 2> texts;

  /// The verb and the number, then each text. All three end with a NUL, which no path contains.
  std::string encode() const {
    std::string bytes = static_cast<char>(verb) + std::to_string(number) + '\0';
    for (const std::string& text : texts) {
      for (const char c : text) bytes += c == '\0' ? '?' : c;
      bytes += '\0';
    }
    return bytes;
  }

  /// Removes the first message from `received`, if all of it has arrived.
  static std::optional<Message> take(std::string& received) {
    std::size_t ends[3];
    for (int i = 0; i < 3; ++i) {
      ends[i] = received.find('\0', i == 0 ? 0 : ends[i - 1] + 1);
      if (ends[i] == std::string::npos) return std::nullopt;
    }
    Message message{static_cast<Verb>(received[0]),
                    std::strtoull(&received[1], nullptr, 10),
                    {&received[ends[0] + 1], &received[ends[1] + 1]}};
    received.erase(0, ends[2] + 1);
    return message;
  }
};

}  // namespace shadecast
