// The encodings in which editors and shells save text.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace skerry::scene {

// The text as UTF-8, or nothing if it is neither UTF-16 nor UTF-32. RapidJSON tells which by the
// byte-order mark, or else by the zeros in the first four bytes. Throws a Refusal if it is
// malformed.
std::optional<std::string> transcode_to_utf8(std::string_view bytes);

}  // namespace skerry::scene
