// The reader of recordings, behind its checksums. The input is a run of frames, each after two
// bytes that give its size. Whatever is accepted must make a page's header that is valid JSON.

#include <rapidjson/document.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "core/recording/recording_file.h"
#include "core/testing/require.h"
#include "formats/replay/replay_builder.h"

namespace skerry::internal {
namespace {

// An index takes memory in proportion, which the fuzzer would only report as too much.
bool has_small_indices(const recording::Frame& frame) {
  const auto is_small = [](const auto& item) { return item.id.index < 1000; };
  return std::ranges::all_of(frame.bodies, is_small) && std::ranges::all_of(frame.joints, is_small);
}

void play(std::span<const std::uint8_t> input) {
  replay::ReplayBuilder builder;
  while (input.size() > 2) {
    const std::size_t size = std::min<std::size_t>(input[0] | input[1] << 8, input.size() - 2);
    const Result<recording::Frame> frame =
        recording::parse_frame(std::as_bytes(input.subspan(2, size)));
    if (!frame || !has_small_indices(frame.value()) || !builder.add(frame.value())) break;
    input = input.subspan(2 + size);
  }
  if (builder.frame_count() == 0) return;
  rapidjson::Document header;
  header.Parse<rapidjson::kParseValidateEncodingFlag>(builder.finish("", "").header.c_str());
  require(!header.HasParseError(), "the header is JSON");
}

}  // namespace
}  // namespace skerry::internal

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  skerry::internal::play({data, size});
  return 0;
}
