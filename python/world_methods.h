// Defines the methods of the extension's World. Each reads its arguments before it takes the world,
// since reading can run Python code.
#pragma once

#include <array>
#include <functional>
#include <tuple>
#include <vector>

#include "python/guarded.h"

namespace skerry::python {

using WorldClass = nb::class_<Guarded<World>>;

void bind_games(WorldClass& type);

template <class T>
nb::object outcome(Result<T>&& result) {
  if constexpr (std::is_void_v<T>) {
    take(std::move(result));
    return nb::none();
  } else {
    return to_python(take(std::move(result)));
  }
}

// Defines a method whose arguments are read as those types, under those names, for
// call(world, arguments...). That returns a Result.
template <class... Types, class Call>
void define(WorldClass& type, const char* name, std::array<const char*, sizeof...(Types)> names,
            Call call) {
  type.def(name, [names, call](Guarded<World>& self, const nb::args& given) {
    if (given.size() != names.size()) throw nb::type_error("wrong count of arguments");
    std::size_t next = 0;
    [[maybe_unused]] const auto read_next = [&]<class T>(T start) {
      const std::size_t i = next++;
      return read<T>(given[i], names[i], std::move(start));
    };
    const std::tuple<Types...> values{read_next(Types{})...};
    return outcome(self.use([&](World& world) {
      return std::apply([&](const Types&... each) { return std::invoke(call, world, each...); },
                        values);
    }));
  });
}

// For a call that fills a list.
template <class Item, class Fill>
Result<std::vector<Item>> filled(const Fill& fill) {
  std::vector<Item> items;
  if (const Result<void> done = fill(items); !done) return done.error();
  return items;
}

}  // namespace skerry::python
