// Values as little-endian bytes with no padding. A positional record is described by a function
// `fields(archive, record)` that lists its members, and that serves to write and to read it. Such a
// record can never change, so only plain values, caches and format 1 use them: see tagged.h.
#pragma once

#include <skerry/events.h>
#include <skerry/math.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace skerry::internal::snapshot {

template <class Value>
concept Whole = std::integral<Value> || std::is_enum_v<Value>;

class Writer {
 public:
  template <class... Values>
  void operator()(Values&... values) {
    (put(values), ...);
  }

  template <Whole Value>
  void put(const Value& value) {
    overwrite(extend(sizeof value), value);
  }

  void put_bytes(std::span<const std::byte> bytes) {
    const std::size_t start = extend(bytes.size());
    std::ranges::copy(bytes, bytes_.data() + start);
  }

  template <Whole Value>
  void overwrite(std::size_t offset, Value value) {
    std::byte* to = bytes_.data() + offset;
    for (std::size_t i = 0; i < sizeof value; ++i) {
      to[i] = static_cast<std::byte>(static_cast<std::uint64_t>(value) >> 8 * i);
    }
  }

  void clear() { size_ = 0; }
  [[nodiscard]] std::span<const std::byte> written() const { return {bytes_.data(), size_}; }

 private:
  static constexpr std::size_t kFirstCapacity = 1024;

  // Returns where the new bytes start.
  std::size_t extend(std::size_t count) {
    if (bytes_.size() - size_ < count) bytes_.resize(2 * size_ + std::max(count, kFirstCapacity));
    size_ += count;
    return size_ - count;
  }

  void put(float& value) { put(std::bit_cast<std::uint32_t>(value)); }
  void put(double& value) { put(std::bit_cast<std::uint64_t>(value)); }

  template <class Item>
  void put(std::optional<Item>& item) {
    put(item.has_value());
    if (item) put(*item);
  }
  template <class Item>
  void put(std::vector<Item>& items) {
    put(static_cast<std::uint32_t>(items.size()));
    for (Item& item : items) put(item);
  }
  template <class Item, std::size_t kCount>
  void put(std::array<Item, kCount>& items) {
    for (Item& item : items) put(item);
  }
  template <class Record>
    requires std::is_class_v<Record>
  void put(Record& record) {
    fields(*this, record);
  }

  std::vector<std::byte> bytes_;
  std::size_t size_ = 0;
};

// After its first fault it reads only zeros, so callers need check only at the end.
class Reader {
 public:
  explicit Reader(std::span<const std::byte> bytes) : rest_(bytes) {}

  template <class... Values>
  void operator()(Values&... values) {
    (get(values), ...);
  }

  std::span<const std::byte> take(std::uint64_t count) {
    if (count > rest_.size()) {
      fail("runs past its end");
      return {};
    }
    const std::span<const std::byte> taken = rest_.first(count);
    rest_ = rest_.subspan(count);
    return taken;
  }

  // The list grows only as items are read, so a false count allocates nothing.
  template <class Item, class GetItem>
  void get_list(std::vector<Item>& items, const GetItem& get_item) {
    const std::uint64_t count = next<4>();
    if (count > remaining()) fail("holds a list that is longer than the rest of it");
    items.clear();
    while (items.size() < count && fault_.empty()) get_item(items.emplace_back());
  }

  void fail(std::string_view fault) {
    if (fault_.empty()) fault_ = fault;
    rest_ = {};
  }
  // Empty if there was none.
  [[nodiscard]] std::string_view fault() const { return fault_; }
  [[nodiscard]] std::size_t remaining() const { return rest_.size(); }

 private:
  template <std::size_t kBytes>
  std::uint64_t next() {
    const std::span<const std::byte> bytes = take(kBytes);
    if (bytes.empty()) return 0;
    std::uint64_t value = 0;
    for (std::size_t i = 0; i < kBytes; ++i) value |= static_cast<std::uint64_t>(bytes[i]) << 8 * i;
    return value;
  }

  template <Whole Value>
  void get(Value& value) {
    value = static_cast<Value>(next<sizeof value>());
  }
  void get(bool& value) {
    const std::uint64_t byte = next<1>();
    if (byte > 1) fail("holds a flag that is neither 0 nor 1");
    value = byte == 1;
  }
  template <std::floating_point Real>
  void get(Real& value) {
    using Bits = std::conditional_t<sizeof value == 4, std::uint32_t, std::uint64_t>;
    value = std::bit_cast<Real>(static_cast<Bits>(next<sizeof value>()));
    if (!std::isfinite(value)) fail("holds a number that is not finite");
  }

  template <class Item>
  void get(std::optional<Item>& item) {
    bool present = false;
    get(present);
    item.reset();
    if (present) get(item.emplace());
  }
  template <class Item>
  void get(std::vector<Item>& items) {
    get_list(items, [this](Item& item) { get(item); });
  }
  template <class Item, std::size_t kCount>
  void get(std::array<Item, kCount>& items) {
    for (Item& item : items) get(item);
  }
  template <class Record>
    requires std::is_class_v<Record>
  void get(Record& record) {
    fields(*this, record);
  }

  std::span<const std::byte> rest_;
  std::string fault_;
};

void fields(auto& archive, Vec3& v) { archive(v.x, v.y, v.z); }
void fields(auto& archive, Quat& q) { archive(q.x, q.y, q.z, q.w); }
void fields(auto& archive, Bounds& bounds) { archive(bounds.min, bounds.max); }
void fields(auto& archive, BodyId& id) { archive(id.index, id.generation); }
void fields(auto& archive, JointId& id) { archive(id.index, id.generation); }
void fields(auto& archive, BodyPair& pair) { archive(pair.a, pair.b); }
void fields(auto& archive, AxisLocks& lock) {
  archive(lock.x, lock.y, lock.z, lock.rx, lock.ry, lock.rz);
}

}  // namespace skerry::internal::snapshot
