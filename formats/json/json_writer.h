// RapidJSON's writer, with its buffer and with overloads for the engine's types.
#pragma once

#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>
#include <skerry/math.h>

#include <array>
#include <charconv>
#include <concepts>
#include <cstdint>
#include <cstdio>
#include <string_view>

#include "formats/json/json_allocator.h"

namespace skerry::json {

// Unicode's control characters and line separators, which can end a line or drive a terminal.
constexpr bool is_control(char32_t code) {
  return code < 0x20 || (code >= 0x7f && code < 0xa0) || code == 0x2028 || code == 0x2029;
}

// How a float is written. Either way, reading it as a float gives back every bit.
enum class FloatDigits : std::uint8_t { kShortest, kNine };

// Writes one value on one line. Strings must be valid UTF-8.
class JsonWriter {
 public:
  explicit JsonWriter(FloatDigits digits = FloatDigits::kShortest) : digits_(digits) {}

  void begin_object() { writer_.StartObject(); }
  void end_object() { writer_.EndObject(); }
  void begin_array() { writer_.StartArray(); }
  void end_array() { writer_.EndArray(); }
  void end_line() { buffer_.Put('\n'); }  // After the whole value.

  JsonWriter& key(std::string_view name) {
    value(name);
    return *this;
  }

  void value(std::string_view text) { writer_.String(text.data(), text.size()); }
  // A template, so that a pointer to text does not convert to it.
  void value(std::same_as<bool> auto flag) { writer_.Bool(flag); }
  template <std::integral Integer>
    requires(!std::same_as<Integer, bool>)
  void value(Integer number) {
    writer_.Int64(static_cast<std::int64_t>(number));
  }
  void value(double number) { writer_.Double(number); }
  void value(Vec3 v) { array(std::array{v.x, v.y, v.z}); }
  void value(Quat q) { array(std::array{q.x, q.y, q.z, q.w}); }

  // RapidJSON would widen it to a double, which takes up to 17 digits.
  void value(float number) {
    std::array<char, 24> text{};
    char* const last = text.data() + text.size();
    const std::to_chars_result written =
        digits_ == FloatDigits::kNine
            ? std::to_chars(text.data(), last, number, std::chars_format::general, 9)
            : std::to_chars(text.data(), last, number);
    raw({text.data(), written.ptr});
  }

  void array(const auto& items) {
    begin_array();
    for (const auto& item : items) value(item);
    end_array();
  }

  // A value that is JSON already. RawValue would transcode it, so it writes only the separator.
  void raw(std::string_view json) {
    writer_.RawValue("", 0, rapidjson::kNullType);
    json.copy(buffer_.Push(json.size()), json.size());
  }

  // All that has been written. The next write invalidates it.
  [[nodiscard]] std::string_view text() const { return {buffer_.GetString(), size()}; }
  [[nodiscard]] std::size_t size() const { return buffer_.GetSize(); }

  void clear() {
    buffer_.Clear();
    writer_.Reset(buffer_);
  }

 private:
  // JSON lets U+0085 and U+2028 stand in a string, but readers such as Python's `splitlines` would
  // cut a line of a trace there.
  struct OneLineUtf8 : rapidjson::UTF8<> {
    // NOLINTNEXTLINE(readability-identifier-naming): RapidJSON's Encoding concept sets the name.
    static void EncodeUnsafe(auto& out, unsigned code) {
      if (!is_control(code)) return UTF8::EncodeUnsafe(out, code);
      std::snprintf(out.Push(7), 7, "\\u%04x", code & 0xffff);
      out.Pop(1);  // The terminator.
    }
  };
  using Buffer = rapidjson::GenericStringBuffer<rapidjson::UTF8<>, JsonAllocator>;

  FloatDigits digits_;
  Buffer buffer_;
  rapidjson::Writer<Buffer, rapidjson::UTF8<>, OneLineUtf8, JsonAllocator> writer_{buffer_};
};

}  // namespace skerry::json
