#include "formats/model/model_file.h"

#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <algorithm>
#include <array>
#include <assimp/DefaultLogger.hpp>
#include <assimp/Importer.hpp>
#include <cctype>
#include <cmath>
#include <filesystem>
#include <mutex>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "core/base/hash.h"
#include "formats/model/model_length.h"
#include "formats/scene/read_file.h"
#include "formats/scene/refusal.h"
#include "formats/scene/scene_limits.h"
#include "formats/scene/text.h"
#include "formats/scene/transcode.h"

namespace skerry::model {
namespace {

namespace fs = std::filesystem;

constexpr std::array<std::string_view, 5> kExtensions = {".obj", ".stl", ".ply", ".gltf", ".glb"};

Error refusal(std::string cause) { return {.cause = std::move(cause)}; }

std::string extension_of(const fs::path& path) {
  std::string extension = path.extension();
  for (char& c : extension) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return extension;
}

Result<void> check_file(const fs::path& path) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  if (error) return refusal("cannot be read at " + path.string() + ": " + error.message());
  if (size == 0) return refusal("is empty");
  if (size > scene::kMaxFileBytes) {
    return refusal("is larger than the limit of " +
                   scene::counted(scene::kMaxFileBytes, "", "bytes"));
  }
  return {};
}

// Assimp misreads byte-order marks and UTF-16, and the last line of a PLY if no line break ends it.
Result<std::string> read_normalized(const std::string& path) {
  Result<std::string> read = scene::read_file(path, scene::kMaxFileBytes);
  if (!read) return read;
  std::string& bytes = read.value();
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) {
    try {
      if (auto text = scene::transcode_to_utf8(bytes)) bytes = std::move(*text);
    } catch (const scene::Refusal& refused) {
      return refused.error;
    }
  }
  if (bytes.starts_with("\xef\xbb\xbf")) bytes.erase(0, 3);
  // A binary file has zeros in its counts and indices.
  if (bytes.find('\0') == std::string::npos && !bytes.ends_with('\n')) bytes += '\n';
  return read;
}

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

// Joins meshes into one. Formats repeat a position for each face, normal or texture seam, and
// the engine smooths contacts over an internal edge only if its triangles share their vertices.
class VertexWelder {
 public:
  Result<void> add(const aiMesh& mesh, const aiMatrix4x4& transform) {
    vertices_read_ += std::max<std::size_t>(mesh.mNumVertices, 3 * std::size_t{mesh.mNumFaces});
    if (vertices_read_ > 3 * scene::kMaxModelTriangles) {
      return refusal("has more than the limit of " +
                     scene::counted(scene::kMaxModelTriangles, "", "triangles"));
    }
    if (!mesh.HasPositions()) return {};
    std::vector<std::uint32_t> indices(mesh.mNumVertices);
    for (std::size_t i = 0; i < indices.size(); ++i) {
      const aiVector3D v = transform * mesh.mVertices[i];
      if (!std::isfinite(v.x) || !std::isfinite(v.y) || !std::isfinite(v.z)) {
        return refusal("has a vertex that is not finite");
      }
      indices[i] = index_of({v.x, v.y, v.z});
    }
    return add_faces(mesh, indices, transform.Determinant() < 0);
  }

  scene::Model take() { return std::move(model_); }

 private:
  struct VertexHash {
    std::size_t operator()(Vec3 v) const noexcept {
      // Adding zero turns -0 into 0, which it equals.
      return internal::mix_words(0, Vec3{v.x + 0, v.y + 0, v.z + 0});
    }
  };

  std::uint32_t index_of(Vec3 vertex) {
    const auto [found, is_new] = indices_.try_emplace(vertex, model_.vertices.size());
    if (is_new) model_.vertices.push_back(vertex);
    return found->second;
  }

  Result<void> add_faces(const aiMesh& mesh, std::span<const std::uint32_t> indices,
                         bool mirrored) {
    for (const aiFace& face : std::span(mesh.mFaces, mesh.HasFaces() ? mesh.mNumFaces : 0)) {
      if (face.mNumIndices != 3) continue;  // Points and lines have no surface.
      Triangle triangle{};
      for (std::size_t k = 0; k < 3; ++k) {
        if (face.mIndices[k] >= indices.size()) return refusal("has a face with no such vertex");
        triangle[k] = indices[face.mIndices[k]];
      }
      if (mirrored) std::swap(triangle[1], triangle[2]);
      model_.triangles.push_back(triangle);
    }
    return {};
  }

  scene::Model model_;
  std::unordered_map<Vec3, std::uint32_t, VertexHash> indices_;
  std::size_t vertices_read_ = 0;
};

Result<scene::Model> flatten(const aiScene& file) {
  VertexWelder welder;
  std::vector<std::pair<const aiNode*, aiMatrix4x4>> pending = {{file.mRootNode, {}}};
  for (std::size_t next = 0; next < pending.size(); ++next) {
    const aiNode& node = *pending[next].first;
    const aiMatrix4x4 transform = pending[next].second * node.mTransformation;
    for (const unsigned mesh : std::span(node.mMeshes, node.mNumMeshes)) {
      if (mesh >= file.mNumMeshes) return refusal("has a node with no such mesh");
      if (const auto added = welder.add(*file.mMeshes[mesh], transform); !added) {
        return added.error();
      }
    }
    for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) {
      pending.emplace_back(child, transform);
    }
  }
  scene::Model model = welder.take();
  if (model.vertices.empty()) return refusal("has no geometry");
  return model;
}

bool is_model(const fs::path& path) {
  return std::ranges::find(kExtensions, extension_of(path)) != kExtensions.end();
}

Result<scene::Model> import_model(const std::string& path) {
  static std::mutex log_mutex;  // Assimp's log is the whole process's.
  const std::scoped_lock lock(log_mutex);
  if (const Result<void> usable = check_file(path); !usable) return usable.error();
  const std::string extension = extension_of(path);
  DroppedFaces dropped;
  Assimp::Importer importer;
  const aiScene* file = nullptr;
  importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_IGNORE_UP_DIRECTION, true);
  if (extension == ".gltf" || extension == ".glb" || extension == ".dae") {
    file = importer.ReadFile(path, aiProcess_Triangulate);  // Its buffers may lie beside it.
  } else {
    const Result<std::string> bytes = read_normalized(path);
    if (!bytes) return bytes.error();
    if (extension == ".ply" ? is_short_ply(bytes.value()) : is_short_stl(bytes.value())) {
      return refusal("is cut short");
    }
    file = importer.ReadFileFromMemory(bytes.value().data(), bytes.value().size(),
                                       aiProcess_Triangulate, extension.c_str() + 1);
  }
  if (dropped.any()) return refusal("has a face with no such vertex");
  if (file == nullptr || file->mRootNode == nullptr) {
    // Assimp makes up a name for a file in memory, which would mean nothing to the user.
    const std::string reason = importer.GetErrorString();
    const bool names_file = reason.find(AI_MEMORYIO_MAGIC_FILENAME) != std::string::npos;
    return refusal("is not a valid " + extension + " model" + (names_file ? "" : ": " + reason));
  }
  return flatten(*file);
}

}  // namespace

Result<scene::Model> read_model_file(const std::string& path) {
  return is_model(path) ? import_model(path)
                        : refusal("must end in .obj, .stl, .ply, .gltf or .glb");
}

Result<scene::Model> read_robot_mesh(const std::string& path) {
  if (is_model(path) || extension_of(path) == ".dae") return import_model(path);
  return refusal("must end in .dae, .obj, .stl, .ply, .gltf or .glb");
}

}  // namespace skerry::model
