#include "formats/scene/transcode.h"

#include <rapidjson/encodedstream.h>
#include <rapidjson/memorystream.h>

#include "formats/scene/refusal.h"

namespace skerry::scene {
namespace {

struct StringOutput {
  using Ch = char;
  // NOLINTNEXTLINE(readability-identifier-naming): RapidJSON's Stream concept sets the name.
  void Put(char byte) { text += byte; }

  std::string text{};
};

}  // namespace

std::optional<std::string> transcode_to_utf8(std::string_view bytes) {
  using Transcoder = rapidjson::Transcoder<rapidjson::AutoUTF<unsigned>, rapidjson::UTF8<>>;
  rapidjson::MemoryStream memory(bytes.data(), bytes.size());
  rapidjson::AutoUTFInputStream<unsigned, rapidjson::MemoryStream> in(memory);
  if (in.GetType() == rapidjson::kUTF8) return std::nullopt;

  const std::size_t unit_bytes = in.GetType() <= rapidjson::kUTF16BE ? 2 : 4;
  StringOutput out;
  out.text.reserve(bytes.size() / unit_bytes);
  bool valid = bytes.size() % unit_bytes == 0;
  // The stream reads one unit ahead, and gives zeros past the end.
  while (valid && (memory.Tell() < bytes.size() || in.Peek() != 0)) {
    valid = Transcoder::Transcode(in, out);
  }
  // So a last unit of zero would go unseen. The parser must see it, to refuse it.
  if (bytes.find_last_not_of('\0') + unit_bytes < bytes.size()) out.Put('\0');
  if (valid) return std::move(out.text);
  const std::string name = "UTF-" + std::to_string(8 * unit_bytes);
  refuse("", "starts like " + name + " text but is not valid " + name + "; save it as UTF-8");
}

}  // namespace skerry::scene
