#pragma once

#include <string_view>

namespace shadecast {

/// Throws an Error that says what the bytes are, if they are plainly not what the lower-case
/// `extension` promises: a Git LFS pointer, a web page, UTF-16 text, or another format.
void require_matching_content(std::string_view bytes, std::string_view extension,
                              std::string_view name);

}  // namespace shadecast
