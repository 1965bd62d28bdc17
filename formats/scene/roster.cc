#include "formats/scene/roster.h"

#include <string>
#include <utility>

#include "formats/scene/text.h"

namespace skerry::scene {

void Roster::reserve(std::size_t count) {
  entries_.reserve(count);
  numbers_.reserve(count);
}

std::uint32_t Roster::add(Value name) { return enter(name.name(), name); }

std::uint32_t Roster::add(std::string name, Value origin) {
  return enter(made_names_.emplace_back(std::move(name)), origin);
}

std::uint32_t Roster::enter(std::string_view name, Value origin) {
  const auto number = static_cast<std::uint32_t>(entries_.size());
  const auto [found, is_new] = numbers_.try_emplace(name, number);
  if (!is_new && !entries_[found->second].removed_by) {
    origin.refuse(quote(name) + " is taken by " + entries_[found->second].origin.place());
  }
  found->second = number;
  entries_.push_back({name, origin});
  return number;
}

void Roster::remove(std::uint32_t number, Value action) {
  if (!entries_[number].removed_by) entries_[number].removed_by = action;
}

std::uint32_t Roster::find(Value name) const {
  const auto found = numbers_.find(name.name());
  if (found == numbers_.end()) {
    Speller speller(name.name());
    for (const Entry& entry : entries_) speller.consider(entry.name);
    name.refuse("no " + std::string(noun_) + " named " + quote(name.name()) + " exists by then" +
                speller.hint());
  }
  if (const std::optional<Value>& action = entries_[found->second].removed_by) {
    name.refuse(quote(name.name()) + " was already removed by " + action->place());
  }
  return found->second;
}

}  // namespace skerry::scene
