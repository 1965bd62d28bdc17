#include "formats/model/assimp_reader.h"

#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <algorithm>
#include <assimp/DefaultLogger.hpp>
#include <assimp/Importer.hpp>
#include <mutex>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "formats/model/model_builder.h"
#include "formats/scene/refusal.h"
#include "formats/scene/text.h"

namespace skerry::model {
namespace {

[[noreturn]] void refuse_index() { scene::refuse("", "has a face with no such vertex"); }

// Assimp tells only its log when it leaves faces out.
class DroppedFaces {
 public:
  DroppedFaces() {
    Assimp::DefaultLogger::create(nullptr, Assimp::Logger::NORMAL, 0);
    Assimp::DefaultLogger::get()->attachStream(new Listener(any_), Assimp::Logger::Warn);
  }
  DroppedFaces(const DroppedFaces&) = delete;
  DroppedFaces& operator=(const DroppedFaces&) = delete;
  ~DroppedFaces() { Assimp::DefaultLogger::kill(); }  // It deletes the listener.

  [[nodiscard]] bool any() const { return any_; }

 private:
  struct Listener : Assimp::LogStream {
    explicit Listener(bool& out) : heard(out) {}
    void write(const char* message) override {
      heard = heard || std::string_view(message).find("faces were dropped") != std::string::npos;
    }
    bool& heard;
  };

  bool any_ = false;
};

scene::Model convert(const aiMesh& mesh) {
  scene::Model part;
  if (!mesh.HasPositions()) return part;
  for (const aiVector3D& v : std::span(mesh.mVertices, mesh.mNumVertices)) {
    part.vertices.push_back({v.x, v.y, v.z});
  }
  for (const aiFace& face : std::span(mesh.mFaces, mesh.HasFaces() ? mesh.mNumFaces : 0)) {
    if (face.mNumIndices != 3) continue;  // Points and lines have no surface.
    part.triangles.push_back({face.mIndices[0], face.mIndices[1], face.mIndices[2]});
    if (std::ranges::max(part.triangles.back()) >= mesh.mNumVertices) refuse_index();
  }
  return part;
}

scene::Model flatten(const aiScene& file) {
  ModelBuilder builder;
  std::uint64_t corners = 0;
  std::vector<std::pair<const aiNode*, AffineMap>> pending = {{file.mRootNode, {}}};
  for (std::size_t next = 0; next < pending.size(); ++next) {
    const aiNode& node = *pending[next].first;
    const AffineMap placement =
        pending[next].second *
        AffineMap::from_matrix([&](unsigned i, unsigned k) { return node.mTransformation[i][k]; });
    for (const unsigned mesh : std::span(node.mMeshes, node.mNumMeshes)) {
      if (mesh >= file.mNumMeshes) scene::refuse("", "has a node with no such mesh");
      const scene::Model part = convert(*file.mMeshes[mesh]);
      corners += std::max(part.vertices.size(), 3 * part.triangles.size());
      check_corner_count(corners);
      builder.add_model(part, placement);
    }
    for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) {
      pending.emplace_back(child, placement);
    }
  }
  return builder.take();
}

}  // namespace

scene::Model read_with_assimp(const std::string& path, const std::string& failure) {
  static std::mutex log_mutex;  // Assimp's log is the whole process's.
  const std::scoped_lock lock(log_mutex);
  DroppedFaces dropped;
  Assimp::Importer importer;
  importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_IGNORE_UP_DIRECTION, true);
  const aiScene* const file = importer.ReadFile(path, aiProcess_Triangulate);
  if (dropped.any()) refuse_index();
  if (file == nullptr || file->mRootNode == nullptr) {
    scene::refuse("", failure + ": " + scene::printable(importer.GetErrorString()));
  }
  return flatten(*file);
}

}  // namespace skerry::model
