// The encodings in which editors and shells save text.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace skerry::scene {

// The text as UTF-8 if it is UTF-16, with or without a byte-order mark. Throws a Refusal if that
// is malformed, or if the text is UTF-32.
std::optional<std::string> convert_utf16(std::string_view bytes);

}  // namespace skerry::scene
