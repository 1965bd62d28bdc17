#include "tools/viewer/page.h"

#include <algorithm>
#include <cstdint>

namespace skerry::viewer {
namespace {

constexpr std::string_view kDataMarker = "<!-- data -->";

void append_base64(std::string& out, std::string_view bytes) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::size_t count = std::min<std::size_t>(3, bytes.size() - at);
    std::uint32_t group = 0;
    for (std::size_t i = 0; i < count; ++i) {
      group |= static_cast<unsigned char>(bytes[at + i]) << (16 - 8 * i);
    }
    for (std::size_t i = 0; i < 4; ++i)
      out += i <= count ? kDigits[group >> (18 - 6 * i) & 63] : '=';
  }
}

void append_track(std::string& out, std::string_view id, std::string_view bytes) {
  out.append("\n<script id=\"").append(id).append(R"(" type="application/octet-stream">)");
  append_base64(out, bytes);
  out += "</script>";
}

// Without a '<', no name can end the element or start a comment.
void append_inert_json(std::string& out, std::string_view json) {
  for (const char c : json) {
    if (c == '<') {
      out += "\\u003c";
    } else {
      out += c;
    }
  }
}

}  // namespace

std::string make_page(const replay::Replay& replay) {
  const std::string_view page = page_template();
  const std::size_t marker = page.find(kDataMarker);
  std::string out(page.substr(0, marker));
  out += R"(<script id="header" type="application/json">)";
  append_inert_json(out, replay.header);
  out += "</script>";
  append_track(out, "body-track", replay.bodies);
  append_track(out, "joint-track", replay.joints);
  return out += page.substr(marker + kDataMarker.size());
}

}  // namespace skerry::viewer
