// The edits since a world was last recorded, so that a frame need not look at what rests.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace skerry::internal::recording {

// It is no part of the world's state, and it is off until a frame is taken.
struct EditLog {
  // Past this many edits, a look at the whole world is about as quick. It also bounds the log of a
  // world that is no longer recorded.
  static constexpr std::size_t kMaxEntries = std::size_t{1} << 16;

  std::uint64_t since = 0;  // Names the frame that it starts from. Zero while it is off.
  // Indices of what was added, removed, redefined, placed or put to sleep, with repeats.
  std::vector<std::uint32_t> bodies;
  std::vector<std::uint32_t> joints;

  void note_body(std::uint32_t body) { note(bodies, body); }
  void note_joint(std::uint32_t joint) { note(joints, joint); }
  // For an edit that may have changed anything.
  void turn_off() { restart(0); }
  void restart(std::uint64_t frame) {
    since = frame;
    bodies.clear();
    joints.clear();
  }

 private:
  void note(std::vector<std::uint32_t>& list, std::uint32_t index) {
    if (since == 0) return;
    list.push_back(index);
    if (list.size() > kMaxEntries) turn_off();
  }
};

}  // namespace skerry::internal::recording
