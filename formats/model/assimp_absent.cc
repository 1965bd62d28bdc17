// Takes the place of assimp_reader.cc in a build without Assimp.

#include "formats/model/assimp_reader.h"
#include "formats/scene/refusal.h"

namespace skerry::model {

scene::Model read_with_assimp(const std::string& /*path*/, const std::string& /*failure*/) {
  scene::refuse("",
                "is COLLADA, glTF 1.0, or glTF with an extension such as Draco, and this build "
                "lacks Assimp, which reads those; export it as plain glTF 2.0",
                ErrorCode::kUnsupported);
}

}  // namespace skerry::model
