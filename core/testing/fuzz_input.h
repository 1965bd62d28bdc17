// Reads a fuzzer's bytes from the front. The committed corpora depend on exactly how.
#pragma once

#include <skerry/math.h>

#include <cstdint>
#include <initializer_list>
#include <span>

namespace skerry::internal::inline test_support {

// Reads zeros once the bytes run out.
class FuzzInput {
 public:
  explicit FuzzInput(std::span<const std::uint8_t> bytes) : bytes_(bytes) {}

  [[nodiscard]] bool empty() const { return bytes_.empty(); }
  std::uint8_t byte() {
    if (bytes_.empty()) return 0;
    const std::uint8_t first = bytes_.front();
    bytes_ = bytes_.subspan(1);
    return first;
  }
  // From -1 to 1, in 128ths.
  float signed_unit() { return static_cast<float>(static_cast<std::int8_t>(byte())) / 128; }
  Vec3 vector() { return {signed_unit(), signed_unit(), signed_unit()}; }

  template <typename T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[byte() % choices.size()];
  }

 private:
  std::span<const std::uint8_t> bytes_;
};

}  // namespace skerry::internal::inline test_support
