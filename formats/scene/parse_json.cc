#include "formats/scene/parse_json.h"

#include <rapidjson/error/en.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>

#include <algorithm>
#include <optional>
#include <string>

#include "formats/scene/decimal.h"
#include "formats/scene/refusal.h"
#include "formats/scene/scene_limits.h"
#include "formats/scene/text.h"
#include "formats/scene/transcode.h"

namespace skerry::scene {
namespace {

using rapidjson::SizeType;

constexpr std::string_view kSpace = " \t\r\n";
constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

// Numbers arrive as text, because RapidJSON's own conversion is not exact even at full
// precision: 1.1.0 reads 0e-30 as 1.7e-49. The parser recurses, but only to kMaxNesting.
constexpr unsigned kParseFlags = rapidjson::kParseCommentsFlag |
                                 rapidjson::kParseValidateEncodingFlag |
                                 rapidjson::kParseNumbersAsStringsFlag;

// Columns count characters, as editors do.
std::string line_and_column(std::string_view text, std::size_t offset) {
  const std::string_view before = text.substr(0, offset);
  const std::string_view line = before.substr(before.rfind('\n') + 1);
  const auto column = std::ranges::count_if(line, [](char c) { return (c & 0xc0) != 0x80; });
  return "line " + std::to_string(std::ranges::count(before, '\n') + 1) + ", column " +
         std::to_string(column + 1);
}

// Names the mistakes that people often make in JSON, and else passes on RapidJSON's words.
std::string explain(std::string_view text, std::size_t offset, rapidjson::ParseErrorCode code) {
  const std::string_view rest = text.substr(offset);
  if (rest.empty()) return "the text ends too soon";
  if (code == rapidjson::kParseErrorNumberTooBig) return "the number is too large";
  if (code == rapidjson::kParseErrorUnspecificSyntaxError || rest[0] == '#') {
    return "comments start with // or /*";
  }
  // Releases of RapidJSON differ in which of these a control character gets.
  if (code == rapidjson::kParseErrorStringInvalidEncoding ||
      code == rapidjson::kParseErrorStringEscapeInvalid) {
    if (static_cast<unsigned char>(rest[0]) < ' ') {
      return "a closing quote is missing, or " + quote(rest.substr(0, 1)) + " needs an escape";
    }
    if (rest[0] != '\\') return "this is not UTF-8; save it as UTF-8";
  }
  const std::size_t before = text.substr(0, offset).find_last_not_of(kSpace);
  const bool after_comma = before != std::string_view::npos && text[before] == ',';
  if (after_comma && (rest[0] == ']' || rest[0] == '}')) {
    return std::string("JSON allows no comma before this '") + rest[0] + "'";
  }
  if (rest.starts_with("NaN") || rest.starts_with("Infinity")) return "numbers must be finite";
  if (rest[0] == '\'' || rest.starts_with("“")) return "JSON needs straight double quotes";
  if (code != rapidjson::kParseErrorValueInvalid && code != rapidjson::kParseErrorObjectMissName) {
    return rapidjson::GetParseError_En(code);
  }
  return "not valid JSON at " + quote(rest.substr(0, rest.find_first_of("\r\n")));
}

// NOLINTBEGIN(readability-identifier-naming): RapidJSON's Stream and Handler concepts set the
// names.

// RapidJSON ends a // comment only at LF, so after a lone CR it would skip the lines that follow.
struct AnyLineEndStream : rapidjson::MemoryStream {
  using MemoryStream::MemoryStream;

  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): the parser takes this very type.
  char Take() {
    const char c = MemoryStream::Take();
    return c == '\r' ? '\n' : c;
  }
};

// Passes the parser's events on to a document, and stops as soon as a limit is passed.
// NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): the base dispatches statically.
class LimitedHandler : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, LimitedHandler> {
 public:
  explicit LimitedHandler(JsonDocument& document) : document_(document) {}

  bool Null() { return add().Null(); }
  bool Bool(bool value) { return add().Bool(value); }
  bool StartArray() { return open().StartArray(); }
  bool StartObject() { return open().StartObject(); }
  bool EndArray(SizeType size) { return close().EndArray(size); }
  bool EndObject(SizeType size) { return close().EndObject(size); }

  bool RawNumber(const char* text, SizeType size, bool /*copy*/) {
    const std::string_view digits(text, size);
    // "-0" is the integer zero, which has no sign. "-0.0" keeps its own.
    const std::optional<double> number = digits == "-0" ? 0 : parse_decimal(digits);
    return number ? add().Double(*number) : stop(rapidjson::kParseErrorNumberTooBig);
  }

  // Keys come here too.
  bool String(const char* text, SizeType size, bool copy) {
    // RapidJSON 1.1.0 lets a lone "\udc00" through, as three bytes that start with 0xED.
    const std::string_view string(text, size);
    if (string.find('\xed') != std::string_view::npos && replace_invalid_utf8(string) != string) {
      return stop(rapidjson::kParseErrorStringUnicodeSurrogateInvalid);
    }
    return add().String(text, size, copy);
  }

  // Why it stopped the parser, if it did.
  [[nodiscard]] std::optional<rapidjson::ParseErrorCode> error() const { return error_; }

 private:
  JsonDocument& add() {
    if (++values_ > kMaxValues) {
      refuse("", "has more than the limit of " + counted(kMaxValues, "", "keys and values"),
             ErrorCode::kLimitExceeded);
    }
    return document_;
  }

  JsonDocument& open() {
    if (++depth_ > kMaxNesting) {
      refuse("", "nests deeper than the limit of " + counted(kMaxNesting, "", "levels"),
             ErrorCode::kLimitExceeded);
    }
    return add();
  }

  JsonDocument& close() {
    --depth_;
    return document_;
  }

  bool stop(rapidjson::ParseErrorCode error) {
    error_ = error;
    return false;
  }

  JsonDocument& document_;
  std::size_t values_ = 0;
  std::size_t depth_ = 0;
  std::optional<rapidjson::ParseErrorCode> error_;
};
// NOLINTEND(bugprone-derived-method-shadowing-base-method)

// NOLINTEND(readability-identifier-naming)

}  // namespace

JsonDocument parse_json(std::string_view bytes) {
  if (bytes.size() > kMaxFileBytes) {
    refuse("", "is larger than the limit of " + counted(kMaxFileBytes, "", "bytes"),
           ErrorCode::kLimitExceeded);
  }
  const std::optional<std::string> transcoded = transcode_to_utf8(bytes);
  std::string_view text = transcoded ? *transcoded : bytes;
  while (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  if (text.find_first_not_of(kSpace) == std::string_view::npos) refuse("", "is empty");
  // The parser would take a zero byte for the end, and ignore the rest.
  if (const std::size_t zero = text.find('\0'); zero != std::string_view::npos) {
    refuse(line_and_column(text, zero), "a zero byte; this is not a JSON text");
  }

  auto parse = [text](JsonDocument& document) {
    rapidjson::GenericReader<rapidjson::UTF8<>, rapidjson::UTF8<>, json::JsonAllocator> reader;
    AnyLineEndStream stream(text.data(), text.size());
    LimitedHandler handler(document);
    const rapidjson::ParseResult result = reader.Parse<kParseFlags>(stream, handler);
    if (!result.IsError()) return true;
    refuse(line_and_column(text, result.Offset()),
           explain(text, result.Offset(), handler.error().value_or(result.Code())));
  };
  JsonDocument document;
  document.Populate(parse);
  return document;
}

}  // namespace skerry::scene
