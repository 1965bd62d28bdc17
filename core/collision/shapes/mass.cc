#include "core/collision/shapes/mass.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "core/math/double3.h"

namespace skerry::internal::collision {
namespace {

struct DoubleQuat {
  Double3 vector;
  double w = 1;
};

DoubleQuat compose(const DoubleQuat& a, const DoubleQuat& b) {
  return {a.w * b.vector + b.w * a.vector + cross(a.vector, b.vector),
          a.w * b.w - dot(a.vector, b.vector)};
}

// Dividing by the norm makes this a pure rotation, although the quaternion was rounded to floats.
Double3 turn(Quat rotation, Double3 v) {
  const Double3 u = widen(vector_part(rotation));
  const double w = rotation.w;
  const Double3 t = (2 / (length_squared(u) + w * w)) * cross(u, v);
  return v + w * t + cross(u, t);
}

// A symmetric inertia tensor. `mixed[k]` couples the two axes other than k.
struct Tensor {
  std::array<double, 3> diagonal{};
  std::array<double, 3> mixed{};

  void add_point_mass(double mass, Double3 at) {
    add(mass, {at.y * at.y + at.z * at.z, at.x * at.x + at.z * at.z, at.x * at.x + at.y * at.y},
        {-at.y * at.z, -at.z * at.x, -at.x * at.y});
  }

  void add_moment(double moment, Double3 axis) {
    add(moment, {axis.x * axis.x, axis.y * axis.y, axis.z * axis.z},
        {axis.y * axis.z, axis.z * axis.x, axis.x * axis.y});
  }

  void add(double weight, std::array<double, 3> on, std::array<double, 3> off) {
    for (int k = 0; k < 3; ++k) {
      diagonal[k] += weight * on[k];
      mixed[k] += weight * off[k];
    }
  }
};

// A product of inertia under 3e-8 of the moments is below the precision of a float.
constexpr double kNegligibleCouplingSquared = 1e-15;

// One step of Jacobi's method. Turning the frame about axis k by an angle a, where
// tan 2a = 2 Ipq / (Ipp - Iqq), uncouples the other axes p and q. A coupling that a float could not
// show is left alone, so that symmetric shapes keep their own axes.
void uncouple(Tensor& tensor, int k, DoubleQuat& frame) {
  const int p = (k + 1) % 3;
  const int q = (k + 2) % 3;
  auto& [diagonal, mixed] = tensor;
  if (mixed[k] * mixed[k] <= kNegligibleCouplingSquared * std::abs(diagonal[p] * diagonal[q]))
    return;

  const double cotangent = (diagonal[p] - diagonal[q]) / (2 * mixed[k]);
  const double tangent =
      (cotangent < 0 ? -1 : 1) / (std::abs(cotangent) + std::sqrt(1 + cotangent * cotangent));
  const double cosine = 1 / std::sqrt(1 + tangent * tangent);
  const double sine = tangent * cosine;
  diagonal[p] += tangent * mixed[k];
  diagonal[q] -= tangent * mixed[k];
  const double kp = mixed[q];
  const double kq = mixed[p];
  mixed[q] = cosine * kp + sine * kq;
  mixed[p] = cosine * kq - sine * kp;
  mixed[k] = 0;

  const double half_cosine = std::sqrt((1 + cosine) / 2);
  std::array<double, 3> axis{};
  axis[k] = sine / (2 * half_cosine);
  frame = compose(frame, {{axis[0], axis[1], axis[2]}, half_cosine});
}

// `least_moment` is a known lower bound, which keeps a needle's moment from being lost to rounding.
MassProperties diagonalize(double mass, Double3 center, Tensor tensor, double least_moment) {
  constexpr int kSweeps = 12;  // Convergence is quadratic, and takes about four.
  DoubleQuat frame;
  for (int step = 0; step < 3 * kSweeps; ++step) uncouple(tensor, step % 3, frame);
  for (double& moment : tensor.diagonal) moment = std::max(moment, least_moment);
  const Vec3 axis = narrow(frame.vector);
  return {static_cast<float>(mass),
          narrow(center),
          narrow({tensor.diagonal[0], tensor.diagonal[1], tensor.diagonal[2]}),
          {axis.x, axis.y, axis.z, static_cast<float>(frame.w)}};
}

// Cuts the hull into tetrahedra that meet at `apex`, and visits each one's volume and its other
// corners, relative to the apex.
template <class Visit>
void visit_tetrahedra(const Hull& hull, Double3 apex, const Visit& visit) {
  for (std::size_t face = 0; face < hull.planes.size(); ++face) {
    const auto loop = hull.face_vertices(face);
    const Double3 a = widen(hull.vertices[loop[0]]) - apex;
    for (std::size_t i = 2; i < loop.size(); ++i) {
      const Double3 b = widen(hull.vertices[loop[i - 1]]) - apex;
      const Double3 c = widen(hull.vertices[loop[i]]) - apex;
      visit(dot(a, cross(b, c)) / 6, a, b, c);
    }
  }
}

Double3 child_center(const CompoundChild& child) {
  const Vec3 own = ShapeAccess::data(child.shape).mass.center;
  return widen(child.pose.position) + turn(child.pose.rotation, widen(own));
}

}  // namespace

// A tetrahedron with corners 0, a, b, c has the inertia about 0 of four point masses, each a
// twentieth of its own, at a, b, c and a + b + c.
MassProperties hull_mass(const Hull& hull) {
  const Double3 origin = widen(hull.vertices[0]);
  double mass = 0;
  Double3 moment;
  visit_tetrahedra(hull, origin, [&](double volume, Double3 a, Double3 b, Double3 c) {
    mass += volume;
    moment += (volume / 4) * (a + b + c);
  });
  const Double3 center = origin + (1 / mass) * moment;
  Tensor tensor;
  visit_tetrahedra(hull, center, [&](double volume, Double3 a, Double3 b, Double3 c) {
    for (const Double3 at : {a, b, c, a + b + c}) tensor.add_point_mass(volume / 20, at);
  });
  return diagonalize(mass, center, tensor, 0);
}

void set_inertia(const Inertia& inertia, MassProperties& mass) {
  const Tensor tensor{{inertia.xx, inertia.yy, inertia.zz}, {inertia.yz, inertia.xz, inertia.xy}};
  mass = diagonalize(mass.mass, widen(mass.center), tensor, std::numeric_limits<double>::lowest());
}

MassProperties compound_mass(const Compound& compound, std::optional<float> density) {
  const auto weight_of = [&](const CompoundChild& child) -> double {
    if (compound.classes[child.kind].sensor) return 0;
    if (!density || compound.substances.empty()) return 1;
    return double{
               compound.substances[&child - compound.children.data()].density.value_or(*density)} /
           *density;
  };
  double mass = 0;
  Double3 moment;
  for (const CompoundChild& child : compound.children) {
    const double own = weight_of(child) * ShapeAccess::data(child.shape).mass.mass;
    mass += own;
    moment += own * child_center(child);
  }
  const Double3 center{moment.x / mass, moment.y / mass, moment.z / mass};
  Tensor tensor;
  double least_moment = 0;
  for (const CompoundChild& child : compound.children) {
    const double weight = weight_of(child);
    const MassProperties& own = ShapeAccess::data(child.shape).mass;
    const auto axis = [&](Double3 principal) {
      return turn(child.pose.rotation, turn(own.principal_axes, principal));
    };
    tensor.add_point_mass(weight * own.mass, child_center(child) - center);
    tensor.add_moment(weight * own.moments.x, axis({1, 0, 0}));
    tensor.add_moment(weight * own.moments.y, axis({0, 1, 0}));
    tensor.add_moment(weight * own.moments.z, axis({0, 0, 1}));
    least_moment += weight * smallest(own.moments);
  }
  return diagonalize(mass, center, tensor, least_moment);
}

}  // namespace skerry::internal::collision
