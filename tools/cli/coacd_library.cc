#include "tools/cli/coacd_library.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <exception>
#include <new>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "formats/scene/text.h"
#include "tools/cli/system.h"

// A build that knows where the library is gives its path.
#ifndef SKERRY_COACD_LIBRARY
#define SKERRY_COACD_LIBRARY kLibraryName
#endif

namespace skerry::cli {
namespace {

#ifdef _WIN32
constexpr const char* kLibraryName = "lib_coacd.dll";
#elif defined(__APPLE__)
constexpr const char* kLibraryName = "lib_coacd.dylib";
#else
constexpr const char* kLibraryName = "lib_coacd.so";
#endif

// The C interface of CoACD 1.0.14. A build does not need its header.
struct CoacdMesh {
  double* coordinates;
  std::uint64_t vertex_count;
  int* indices;
  std::uint64_t triangle_count;
};
struct CoacdMeshes {
  CoacdMesh* meshes;
  std::uint64_t count;
};
using CoacdRun = CoacdMeshes(const CoacdMesh* input, double threshold, int max_hulls,
                             int repair_mode, int repair_resolution, int samples, int search_nodes,
                             int search_iterations, int search_depth, bool align_axes, bool merge,
                             bool decimate, int max_hull_vertices, bool extrude,
                             double extrude_margin, int approximation, unsigned seed,
                             bool in_metres);
using CoacdSetLogLevel = void(const char* level);
using CoacdFree = void(CoacdMeshes meshes);

// These are CoACD's defaults.
constexpr int kAnyNumberOfHulls = -1;
constexpr int kRepairIfNotManifold = 0;
constexpr int kRepairResolution = 50;
constexpr int kSamples = 2000;
constexpr int kSearchNodes = 20;
constexpr int kSearchIterations = 150;
constexpr int kSearchDepth = 3;
constexpr int kMaxHullVertices = 256;
constexpr int kConvexHulls = 0;
constexpr unsigned kSeed = 0;
// Each cut starts from the seed. The merging of hulls does not: its random samples depend on which
// thread takes which pair, and so on timing and on the number of cores.
constexpr bool kMerge = false;

void* open_library() {
  const char* const chosen = std::getenv("SKERRY_COACD");
  return load_library(chosen != nullptr && *chosen != '\0' ? chosen : SKERRY_COACD_LIBRARY);
}

Error unavailable() {
  const std::string why = library_error();
  const std::string remedy =
      why.find("libstdc++") == std::string::npos
          ? "install conda-forge's libcoacd, and set SKERRY_COACD to the path of its " +
                std::string(kLibraryName)
          : "set LD_PRELOAD to the libstdc++.so.6 beside it, which is newer than this system's";
  return {.code = ErrorCode::kUnsupported, .cause = "needs CoACD: " + remedy + " (" + why + ")"};
}

// CoACD's threads list the hulls as they finish them.
scene::Hulls in_order(std::span<const CoacdMesh> meshes) {
  scene::Hulls hulls;
  for (const CoacdMesh& mesh : meshes) {
    std::vector<Vec3>& points = hulls.emplace_back();
    for (std::uint64_t i = 0; i < mesh.vertex_count; ++i) {
      const double* const p = mesh.coordinates + 3 * i;
      points.push_back(
          {static_cast<float>(p[0]), static_cast<float>(p[1]), static_cast<float>(p[2])});
    }
  }
  const auto key = [](Vec3 p) { return std::tuple(p.x, p.y, p.z); };
  std::ranges::sort(hulls, [&](const std::vector<Vec3>& a, const std::vector<Vec3>& b) {
    return std::ranges::lexicographical_compare(a, b, {}, key, key);
  });
  return hulls;
}

Result<scene::Hulls> load_and_run(const scene::Model& model, float concavity, CoacdLog log) {
  void* const library = open_library();
  if (library == nullptr) return unavailable();
  auto* const run = reinterpret_cast<CoacdRun*>(find_function(library, "CoACD_run"));
  if (run == nullptr) return unavailable();
  auto* const release = reinterpret_cast<CoacdFree*>(find_function(library, "CoACD_freeMeshArray"));
  if (release == nullptr) return unavailable();
  if (log == CoacdLog::kOff) {
    auto* const set_level =
        reinterpret_cast<CoacdSetLogLevel*>(find_function(library, "CoACD_setLogLevel"));
    if (set_level == nullptr) return unavailable();
    set_level("off");
  }

  std::vector<double> coordinates;
  for (const Vec3 v : model.vertices) coordinates.insert(coordinates.end(), {v.x, v.y, v.z});
  std::vector<int> indices;
  for (const Triangle& t : model.triangles) {
    // Welding can leave a triangle with one vertex twice, which would make the mesh seem open.
    if (t[0] != t[1] && t[1] != t[2] && t[2] != t[0])
      indices.insert(indices.end(), t.begin(), t.end());
  }
  if (indices.empty()) return Error{.cause = "has no faces, so it can only be a hull"};
  const CoacdMesh input{coordinates.data(), model.vertices.size(), indices.data(),
                        indices.size() / 3};
  const CoacdMeshes output =
      run(&input, concavity, kAnyNumberOfHulls, kRepairIfNotManifold, kRepairResolution, kSamples,
          kSearchNodes, kSearchIterations, kSearchDepth, /*align_axes=*/false, kMerge,
          /*decimate=*/false, kMaxHullVertices, /*extrude=*/false, /*extrude_margin=*/0,
          kConvexHulls, kSeed, /*in_metres=*/false);
  scene::Hulls hulls = in_order({output.meshes, output.count});
  release(output);
  return hulls;
}

}  // namespace

Error not_decomposed(std::string_view why) {
  return {.cause = "could not be decomposed: " + scene::printable(why)};
}

Result<scene::Hulls> run_coacd(const scene::Model& model, float concavity, CoacdLog log) {
  try {
    return load_and_run(model, concavity, log);
  } catch (const std::bad_alloc&) {
    return not_decomposed("out of memory");
  } catch (const std::exception& error) {
    return not_decomposed(error.what());
  }
}

}  // namespace skerry::cli
