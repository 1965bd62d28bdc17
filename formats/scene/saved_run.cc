#include "formats/scene/saved_run.h"

#include <sys/stat.h>

#include <array>
#include <bit>
#include <cstdio>
#include <cstring>
#include <span>
#include <utility>

#include "formats/scene/reader.h"
#include "formats/scene/refusal.h"
#include "formats/scene/scene_limits.h"
#include "formats/scene/text.h"

namespace skerry::scene {
namespace {

// Lists are copied as they lie in memory.
static_assert(std::endian::native == std::endian::little);
static_assert(sizeof(Vec3) == 12 && sizeof(Triangle) == 12);
static_assert(sizeof(BodyId) == 8 && sizeof(JointId) == 8);

// No JSON text starts with this byte, and a transfer as text would change the line break.
constexpr std::string_view kSignature = "\x89SKYRUN\n";
constexpr std::uint64_t kVersion = 1;
constexpr std::size_t kWordBytes = 8;
constexpr std::size_t kHeaderBytes = 4 * kWordBytes;  // Signature, version, size and checksum.
constexpr std::uint64_t kMaxStepsDone = std::uint64_t{1} << 53;

// 64-bit FNV-1a, by Fowler, Noll and Vo.
std::uint64_t checksum(std::string_view bytes) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  return hash;
}

void put_word(std::string& out, std::uint64_t word) {
  out.append(reinterpret_cast<const char*>(&word), kWordBytes);
}

template <class List>
void put_list(std::string& out, const List& list) {
  put_word(out, list.size());
  if (list.empty()) return;
  out.append(reinterpret_cast<const char*>(list.data()), list.size() * sizeof(list[0]));
}

[[noreturn]] void refuse_as_damaged(const std::string& cause) {
  refuse("", "the saved run is damaged: " + cause, ErrorCode::kCorruptData);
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
  if (!is_saved_run(bytes)) refuse("", "is not a saved run", ErrorCode::kCorruptData);
  if (bytes.size() < kHeaderBytes) refuse_as_damaged("it is cut short within its header");
  Cursor cursor(bytes.substr(kSignature.size()));
  if (const std::uint64_t version = cursor.word(); version != kVersion) {
    refuse("",
           "the saved run has version " + std::to_string(version) +
               ", and this release reads only version 1; it is newer, or damaged",
           ErrorCode::kUnsupported);
  }
  if (const std::uint64_t size = cursor.word(); size != bytes.size()) {
    refuse_as_damaged(std::string(size > bytes.size() ? "it is cut short, with " : "it has ") +
                      counted(bytes.size(), "byte", "bytes") + " instead of " + with_commas(size));
  }
  const std::uint64_t expected = cursor.word();
  if (checksum(cursor.rest()) != expected) refuse_as_damaged("its checksum does not match");
  return cursor.rest();
}

Source take_source(Cursor& cursor) {
  Source source{.text = std::string(cursor.bytes())};
  for (std::uint64_t count = cursor.word(); count > 0; --count) {
    Model& model = source.models[std::string(cursor.bytes())];
    model.vertices = cursor.list<Vec3>();
    model.triangles = cursor.list<Triangle>();
  }
  return source;
}

template <class T>
T require(Result<T>&& result, const std::string& part) {
  if (!result) {
    refuse("", "the saved run's " + part + ": " + result.error().message(), result.error().code);
  }
  return std::move(result).value();
}

Scene read_source(const Source& source) {
  const ModelLoader load_model = [&](const std::string& file) -> Result<Model> {
    const auto found = source.models.find(file);
    if (found == source.models.end()) return Error{ErrorCode::kCorruptData, "", "is missing"};
    return found->second;
  };
  return require(parse_scene(source.text, load_model), "scene");
}

Player take_run(std::string_view content, Source& source_out) {
  Cursor cursor(content);
  const std::uint64_t steps_done = cursor.word();
  if (steps_done > kMaxStepsDone) refuse_as_damaged("its step is out of range");
  Source source = take_source(cursor);
  Stage stage;
  stage.bodies = cursor.list<BodyId>();
  stage.joints = cursor.list<JointId>();
  const std::span<const std::byte> world = std::as_bytes(std::span<const char>(cursor.bytes()));
  if (!cursor.rest().empty()) refuse_as_damaged("it has bytes past its last part");

  require(stage.world.restore(require(Snapshot::from_bytes(world), "world")), "world");
  Result<Player> player = Player::resume(read_source(source), std::move(stage), steps_done);
  if (!player) refuse_as_damaged(player.error().message());
  source_out = std::move(source);
  return std::move(player).value();
}

}  // namespace

bool is_saved_run(std::string_view bytes) {
  return !bytes.empty() && kSignature.starts_with(bytes.substr(0, kSignature.size()));
}

bool is_saved_run_file(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return false;
  std::FILE* const file = std::fopen(path.c_str(), "rb");
  if (file == nullptr) return false;
  std::array<char, kSignature.size()> start{};
  const std::size_t got = std::fread(start.data(), 1, start.size(), file);
  std::fclose(file);
  return is_saved_run({start.data(), got});
}

Result<std::string> save_run(const Player& player, const Source& source) {
  const Result<std::vector<std::byte>> world = player.world().snapshot().to_bytes();
  if (!world) return world.error();

  std::string bytes(kHeaderBytes, '\0');
  put_word(bytes, player.steps_done());
  put_list(bytes, source.text);
  put_word(bytes, source.models.size());
  for (const auto& [name, model] : source.models) {
    put_list(bytes, name);
    put_list(bytes, model.vertices);
    put_list(bytes, model.triangles);
  }
  put_list(bytes, player.stage().bodies);
  put_list(bytes, player.stage().joints);
  put_list(bytes, world.value());
  if (bytes.size() > kMaxSavedRunBytes) {
    return Error{ErrorCode::kLimitExceeded, "",
                 "would be larger than the limit of " + counted(kMaxSavedRunBytes, "", "bytes")};
  }

  std::string header(kSignature);
  put_word(header, kVersion);
  put_word(header, bytes.size());
  put_word(header, checksum(std::string_view(bytes).substr(kHeaderBytes)));
  bytes.replace(0, kHeaderBytes, header);
  return bytes;
}

Result<Player> load_run(std::string_view bytes, Source& source) {
  try {
    return take_run(checked_content(bytes), source);
  } catch (const Refusal& refusal) {
    return refusal.error;
  }
}

}  // namespace skerry::scene
