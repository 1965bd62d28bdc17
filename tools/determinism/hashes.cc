// Prints one hash over all the determinism scenes. It must be the same for every build, CPU and
// thread count. Each scene's own hash and the SIMD target go to standard error.

#include <skerry/skerry.h>

#include <charconv>
#include <cinttypes>
#include <cstdio>
#include <string>
#include <string_view>

#include "tools/determinism/recorder.h"
#include "tools/determinism/scenes.h"

namespace {

int fail(const std::string& message) {
  std::fprintf(stderr, "hashes: %s\n", message.c_str());
  return 2;
}

bool parse(std::string_view text, int& number) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc{} && end == text.data() + text.size();
}

}  // namespace

int main(int argc, char** argv) {
  int threads = 1;
  if (argc > 2 || (argc == 2 && !parse(argv[1], threads))) return fail("usage: hashes [THREADS]");
  const auto pool = skerry::make_thread_pool(threads);
  if (!pool) return fail(pool.error().message());
  const auto target = skerry::simd_target();
  if (!target) return fail(target.error().message());

  std::fprintf(stderr, "target %s\n", std::string(target.value()).c_str());
  std::uint64_t total = 0;
  skerry::determinism::for_each_scene([&](const auto& scene, auto& engine) {
    const std::uint64_t hash = scene.play(engine, pool.value().get());
    std::fprintf(stderr, "%016" PRIx64 " %s\n", hash, std::string(scene.name).c_str());
    total = skerry::determinism::mix(total, hash);
  });
  std::printf("%016" PRIx64 "\n", total);
}
