#include "formats/scene/run_format_1.h"

#include <bit>
#include <cstring>

#include "formats/scene/text.h"

namespace skerry::scene {
namespace {

// Lists are copied as they lie in memory.
static_assert(std::endian::native == std::endian::little);
static_assert(sizeof(Vec3) == 12 && sizeof(Triangle) == 12);
static_assert(sizeof(BodyId) == 8 && sizeof(JointId) == 8);

constexpr std::uint64_t kVersion = 1;
constexpr std::size_t kWordBytes = 8;
constexpr std::size_t kHeaderBytes = 4 * kWordBytes;  // Signature, version, size and checksum.

// 64-bit FNV-1a, by Fowler, Noll and Vo.
std::uint64_t checksum(std::string_view bytes) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  return hash;
}

class Cursor {
 public:
  explicit Cursor(std::string_view bytes) : rest_(bytes) {}

  [[nodiscard]] std::string_view rest() const { return rest_; }

  std::uint64_t word() {
    std::uint64_t value = 0;
    std::memcpy(&value, take(1, kWordBytes).data(), kWordBytes);
    return value;
  }

  std::string_view bytes() { return take(word(), 1); }

  template <class T>
  std::vector<T> list() {
    const std::string_view content = take(word(), sizeof(T));
    std::vector<T> items(content.size() / sizeof(T));
    if (!items.empty()) std::memcpy(items.data(), content.data(), content.size());
    return items;
  }

 private:
  std::string_view take(std::uint64_t count, std::size_t item_bytes) {
    if (count > rest_.size() / item_bytes) refuse_as_damaged("a part runs past the end");
    const std::string_view taken = rest_.substr(0, count * item_bytes);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view rest_;
};

std::string_view checked_content(std::string_view bytes) {
  if (bytes.size() < kHeaderBytes) refuse_as_damaged("it is cut short within its header");
  Cursor cursor(bytes.substr(kFormat1Signature.size()));
  if (const std::uint64_t version = cursor.word(); version != kVersion) {
    refuse_as_damaged("it has the signature of version 1, but says " + std::to_string(version));
  }
  if (const std::uint64_t size = cursor.word(); size != bytes.size()) {
    refuse_as_damaged(std::string(size > bytes.size() ? "it is cut short, with " : "it has ") +
                      counted(bytes.size(), "byte", "bytes") + " instead of " + with_commas(size));
  }
  const std::uint64_t expected = cursor.word();
  if (checksum(cursor.rest()) != expected) refuse_as_damaged("its checksum does not match");
  return cursor.rest();
}

}  // namespace

RunContent read_run_format_1(std::string_view bytes) {
  Cursor cursor(checked_content(bytes));
  RunContent run;
  run.steps_done = cursor.word();
  run.text = cursor.bytes();
  for (std::uint64_t count = cursor.word(); count > 0; --count) {
    SavedModel& model = run.models.emplace_back();
    model.name = cursor.bytes();
    model.vertices = cursor.list<Vec3>();
    model.triangles = cursor.list<Triangle>();
  }
  run.bodies = cursor.list<BodyId>();
  run.joints = cursor.list<JointId>();
  run.world = cursor.list<std::byte>();
  if (!cursor.rest().empty()) refuse_as_damaged("it has bytes past its last part");
  return run;
}

}  // namespace skerry::scene
