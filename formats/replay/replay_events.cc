#include "formats/replay/replay_events.h"

#include <algorithm>
#include <array>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

namespace skerry::replay {
namespace {

using namespace internal::recording;

// A heap makes thousands in a step. The hardest are listed, and the rest counted.
constexpr std::size_t kMaxHitsInFrame = 16;

}  // namespace

void write_events(json::JsonWriter& out, const Frame& frame, std::uint32_t number, Names& names) {
  const auto write = [&](std::string_view kind, std::span<const BodyId> bodies,
                         const auto& write_rest) {
    out.begin_object();
    out.key("frame").value(number);
    out.key("kind").value(kind);
    out.key("bodies").begin_array();
    for (const BodyId body : bodies) {
      if (body != BodyId{}) out.value(names.bodies.number_of(body));
    }
    out.end_array();
    write_rest();
    out.end_object();
  };
  const auto write_joint = [&](JointId joint) {
    if (joint != JointId{}) out.key("joint").value(names.joints.number_of(joint));
  };

  for (const RecordedText& mark : frame.marks) {
    write("mark", {&mark.body, 1}, [&] {
      out.key("text").value(scene::replace_invalid_utf8(mark.text));
      write_joint(mark.joint);
    });
  }
  if (!frame.woke.empty()) write("wake", frame.woke, [] {});
  std::vector<RecordedHit> hits(std::min(frame.hits.size(), kMaxHitsInFrame));
  std::ranges::partial_sort_copy(frame.hits, hits, std::greater(), &RecordedHit::impulse,
                                 &RecordedHit::impulse);
  for (const RecordedHit& hit : hits) {
    write("hit", std::array{hit.a, hit.b}, [&] {
      out.key("speed").value(hit.speed);
      out.key("impulse").value(hit.impulse);
      if (&hit == &hits.back() && frame.hits.size() > hits.size())
        out.key("softer").value(frame.hits.size() - hits.size());
    });
  }
  for (const JointId joint : frame.broken_joints) write("break", {}, [&] { write_joint(joint); });
  if (!frame.lost.empty()) write("loss", frame.lost, [] {});
  if (!frame.slept.empty()) write("sleep", frame.slept, [] {});
}

}  // namespace skerry::replay
