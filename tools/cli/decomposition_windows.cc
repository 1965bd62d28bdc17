// Windows has no fork, so CoACD runs in the command's own process, with its log turned off.

#include "formats/scene/text.h"
#include "tools/cli/coacd_library.h"
#include "tools/cli/decomposition.h"
#include "tools/cli/status_line.h"

namespace skerry::cli {

Result<scene::Hulls> decompose(const scene::Model& model, float concavity,
                               const std::string& name) {
  StatusLine status;
  status.show("Decomposing " + scene::quote(name));
  return run_coacd(model, concavity, CoacdLog::kOff);
}

}  // namespace skerry::cli
