// Conservative advancement: follows the signed distance between two convex parts that move and
// turn.
//
// The gap from a plane that supports one part is a lower bound on the distance. So the search takes
// the separating plane from GJK, advances until that gap is used up, and repeats (after Catto,
// "Continuous collision", 2013). The gap is the least of smooth functions of time. If their paths
// stray from a chord by at most e over the step, it dips by at most e / n² between n samples. So a
// wheel that rolls along a floor costs a few samples however fast it turns.
#pragma once

#include <skerry/math.h>

#include <optional>

#include "core/collision/cast/parts.h"
#include "core/collision/cast/sweep.h"
#include "core/collision/distance/distance.h"

namespace skerry::internal::collision {

struct SweptPart {
  const Sweep& sweep;
  const Part& part;
};

// Everything is in the frame of the target's part.
struct TimeSample {
  float time = 0;
  Pose pose;  // Of the mover's part.
  Separation separation;
};

// A range of distances, from `least` up.
struct DistanceBand {
  float least = 0;
  float width = 0;
};

// A plane that one part carries, in that part's frame. The part is behind it.
struct SeparatingPlane {
  Vec3 normal;
  Vec3 point;
  bool on_mover = false;
};

class ConservativeAdvancement {
 public:
  ConservativeAdvancement(const SweptPart& mover, const SweptPart& target);

  [[nodiscard]] Pose pose_at(float time) const;
  TimeSample sample_at(float time);
  // The first moment, up to `limit`, at which the distance has fallen into the band. It may
  // overlook a dip that is below the band by less than its width.
  std::optional<TimeSample> advance_to(DistanceBand band, TimeSample from, float limit);

  // The same for the gap from a plane, as a time. One means never.
  [[nodiscard]] float advance_to(const SeparatingPlane& plane, DistanceBand band, float from) const;
  [[nodiscard]] float gap(const SeparatingPlane& plane, float time) const;

 private:
  [[nodiscard]] float find_crossing(const SeparatingPlane& plane, DistanceBand band, float above,
                                    float below) const;
  [[nodiscard]] float samples_for(bool on_mover, float dip) const;

  SweptPart mover_;
  SweptPart target_;
  Pose first_;
  Pose last_;
  DistanceCache cache_;
};

}  // namespace skerry::internal::collision
