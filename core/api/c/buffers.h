// Reads and writes the caller's structs and arrays, whose size may be another release's.
#pragma once

#include <cstddef>
#include <cstring>
#include <span>
#include <string_view>
#include <vector>

#include "core/api/c/call.h"
#include "core/api/c/convert.h"

namespace skerry::internal::c_api {

// An array of `count` items of `size` bytes must be there, and must fit in memory.
void check_array(const void* items, std::size_t size, std::size_t count, std::string_view field);
void check_struct_size(std::size_t size, std::string_view field);
// Fields that the caller lacks keep the values in `ours`. Those that we lack must be zero.
void read_bytes(std::span<std::byte> ours, std::span<const std::byte> theirs,
                std::string_view field);
// Fields that the caller lacks are left out. Those that we lack become zero.
void write_bytes(std::span<std::byte> theirs, std::span<const std::byte> ours);
// Sets *count, and returns whether the items are to be written.
bool report_length(std::size_t length, const void* items, std::size_t capacity, std::size_t* count);

// The caller's array of structs that may grow, to read.
template <class T>
class Input {
 public:
  Input(const T* items, std::size_t size, std::size_t count, std::string_view field)
      : bytes_(reinterpret_cast<const std::byte*>(items)), size_(size), field_(field) {
    check_array(items, size, count, field);
    if (count > 0) check_struct_size(size, field);
  }

  [[nodiscard]] T read(std::size_t index, T fallback) const {
    if (size_ == sizeof(T)) {
      std::memcpy(&fallback, bytes_ + index * size_, sizeof(T));
    } else {
      read_bytes(std::as_writable_bytes(std::span(&fallback, 1)), {bytes_ + index * size_, size_},
                 field_);
    }
    return fallback;
  }

 private:
  const std::byte* bytes_;
  std::size_t size_;
  std::string_view field_;
};

// The same, to write.
template <class T>
class Output {
 public:
  Output(T* items, std::size_t size, std::size_t count, std::string_view field)
      : bytes_(reinterpret_cast<std::byte*>(items)), size_(size) {
    check_array(items, size, count, field);
    if (count > 0) check_struct_size(size, field);
  }

  void write(std::size_t index, const T& item) const {
    write_bytes({bytes_ + index * size_, size_}, std::as_bytes(std::span(&item, 1)));
  }

  template <class Items>
  void write_all(const Items& items) const {
    for (std::size_t i = 0; i < items.size(); ++i) write(i, to_c(items[i]));
  }

 private:
  std::byte* bytes_;
  std::size_t size_;
};

// One definition, whose missing fields come from `fallback`.
template <class T, class Definition>
Definition read_one(const T* item, std::size_t size, std::string_view field,
                    const Definition& fallback) {
  return from_c(Input(item, size, 1, field).read(0, to_c(fallback)));
}

// The same, for one that may be null.
template <class T, class Definition>
Definition read_or(const T* item, std::size_t size, std::string_view field,
                   const Definition& fallback) {
  return item == nullptr ? fallback : read_one(item, size, field, fallback);
}

// An array of them, whose missing fields take their defaults.
template <class Definition, class T>
std::vector<Definition> read_all(const T* items, std::size_t size, std::size_t count,
                                 std::string_view field) {
  const Input input(items, size, count, field);
  const T defaults = to_c(Definition{});
  std::vector<Definition> all(count);
  for (std::size_t i = 0; i < count; ++i) {
    const T item = input.read(i, defaults);
    all[i] = for_item(field, i, [&] { return from_c(item); });
  }
  return all;
}

template <class T>
void write_one(T* item, std::size_t size, std::string_view field, const T& value) {
  Output(item, size, 1, field).write(0, value);
}

template <class Items, class T>
void write_list(const Items& list, T* items, std::size_t size, std::size_t capacity,
                std::size_t* count, std::string_view field) {
  const Output output(items, size, capacity, field);
  if (report_length(list.size(), items, capacity, count)) output.write_all(list);
}

// Arrays of structs with a fixed layout, which is the same in C and C++.
template <class T>
std::span<T> plain_span(T* items, std::size_t count, std::string_view field) {
  check_array(static_cast<const void*>(items), sizeof(T), count, field);
  return {items, count};
}

template <class Ours, class T>
std::vector<Ours> read_plain(const T* items, std::size_t count, std::string_view field) {
  static_assert(sizeof(Ours) == sizeof(T));
  const std::span<const T> theirs = plain_span(items, count, field);
  std::vector<Ours> ours(count);
  if (count > 0) std::memcpy(static_cast<void*>(ours.data()), theirs.data(), theirs.size_bytes());
  return ours;
}

template <class Items, class T>
void write_plain(const Items& list, T* items) {
  static_assert(sizeof(list[0]) == sizeof(T));
  if (!list.empty()) std::memcpy(items, list.data(), list.size() * sizeof(T));
}

template <class Items, class T>
void write_plain_list(const Items& list, T* items, std::size_t capacity, std::size_t* count,
                      std::string_view field) {
  check_array(items, sizeof(T), capacity, field);
  if (report_length(list.size(), items, capacity, count)) write_plain(list, items);
}

void write_events(const Events& events, std::int32_t kind, void* items, std::size_t size,
                  std::size_t capacity, std::size_t* count);

}  // namespace skerry::internal::c_api
