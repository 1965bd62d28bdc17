// The reader of changes since a base. The input is taken as a whole message, as its edits, and as a
// target whose edits must give it back.
#include <skerry/snapshot.h>

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/snapshot/delta.h"
#include "core/snapshot/envelope.h"
#include "core/testing/require.h"
#include "core/testing/sample_worlds.h"

namespace skerry::internal {
namespace {

using samples::Bytes;

void play(std::span<const std::byte> input) {
  static const Bytes base = samples::bytes_of(samples::world());
  static_cast<void>(
      Snapshot::from_bytes_since(base, samples::resealed({input.begin(), input.end()})).ok());

  snapshot::EnvelopeWriter envelope(snapshot::Subject::kChanges);
  const std::uint64_t size = base.size();
  const std::uint64_t hash = snapshot::hash_bytes(base);
  envelope.section("BASE", size, hash);
  envelope.raw_section("EDIT", input);
  const Result<Snapshot> read = Snapshot::from_bytes_since(base, envelope.seal());
  require(read || read.error().field == "bytes", "the right base is not blamed");

  const Bytes target =
      snapshot::apply_edits(base, input).value_or(Bytes(input.begin(), input.end()));
  require(target.size() <= 16 * base.size() + 65 * input.size(), "short edits give few bytes");
  require(snapshot::apply_edits(base, snapshot::find_edits(base, target)) == target,
          "edits give their target");

  // Whatever loads can be compared, and differs from the base just if its bytes do.
  const Result<Snapshot> loaded = Snapshot::from_bytes(samples::resealed(target));
  if (!loaded) return;
  static const Snapshot original = Snapshot::from_bytes(base).value();
  const Result<Difference> difference = first_difference(original, loaded.value());
  require(!difference ||
              static_cast<bool>(difference.value()) == (loaded.value().to_bytes().value() != base),
          "a difference is found just if there is one");
}

}  // namespace
}  // namespace skerry::internal

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  skerry::internal::play(std::as_bytes(std::span(data, size)));
  return 0;
}
