#include "formats/scene/encoding.h"

#include "formats/scene/refusal.h"

namespace skerry::scene {
namespace {

using namespace std::string_view_literals;

void append_utf8(std::string& out, char32_t code) {
  if (code < 0x80) {
    out += static_cast<char>(code);
    return;
  }
  const int tail = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  out += static_cast<char>(0xff80 >> tail | code >> 6 * tail);
  for (int i = tail - 1; i >= 0; --i) out += static_cast<char>(0x80 | (code >> 6 * i & 0x3f));
}

[[noreturn]] void refuse_malformed() {
  refuse("", "starts like UTF-16 text but is not valid UTF-16; save it as UTF-8");
}

std::string decode(std::string_view bytes, bool big_endian) {
  if (bytes.size() % 2 != 0) refuse_malformed();
  const auto unit = [&](std::size_t at) -> char32_t {
    const auto first = static_cast<unsigned char>(bytes[at]);
    const auto second = static_cast<unsigned char>(bytes[at + 1]);
    return big_endian ? first << 8 | second : second << 8 | first;
  };
  std::string out;
  out.reserve(bytes.size() / 2);
  for (std::size_t at = 0; at < bytes.size(); at += 2) {
    char32_t code = unit(at);
    if (code >= 0xd800 && code < 0xe000) {
      at += 2;
      if (code >= 0xdc00 || at == bytes.size() || unit(at) >> 10 != 0x37) refuse_malformed();
      code = 0x10000 + ((code & 0x3ff) << 10 | (unit(at) & 0x3ff));
    }
    append_utf8(out, code);
  }
  return out;
}

}  // namespace

std::optional<std::string> convert_utf16(std::string_view bytes) {
  if (bytes.starts_with("\xff\xfe\0\0"sv) || bytes.starts_with("\0\0\xfe\xff"sv)) {
    refuse("", "is UTF-32 text; save it as UTF-8");
  }
  if (bytes.starts_with("\xff\xfe")) return decode(bytes.substr(2), false);
  if (bytes.starts_with("\xfe\xff")) return decode(bytes.substr(2), true);
  // JSON starts with an ASCII character, of which one byte is zero in UTF-16.
  if (bytes.size() >= 2 && (bytes[0] == 0) != (bytes[1] == 0)) return decode(bytes, bytes[0] == 0);
  return std::nullopt;
}

}  // namespace skerry::scene
