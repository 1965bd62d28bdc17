// The `main` of a fuzz target that is built without libFuzzer: runs it once on each file that is
// named, or that is in a directory that is named.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <system_error>
#include <vector>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

namespace {

namespace fs = std::filesystem;

std::vector<fs::path> list_inputs(const fs::path& path) {
  std::error_code error;
  if (fs::is_regular_file(path, error)) return {path};
  std::vector<fs::path> inputs;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path, error)) {
    if (!entry.is_directory()) inputs.push_back(entry.path());
  }
  std::ranges::sort(inputs);
  return inputs;
}

bool replay(const fs::path& path) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  if (error) return false;
  // Exactly the input's size, so that AddressSanitizer sees a read past its end.
  std::vector<std::uint8_t> bytes(size);
  std::ifstream file(path, std::ios::binary);
  if (!file.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes))) return false;
  // libFuzzer never passes a null pointer, even for an empty input.
  const std::uint8_t nothing = 0;
  LLVMFuzzerTestOneInput(bytes.empty() ? &nothing : bytes.data(), bytes.size());
  return true;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 2) {
    std::fprintf(stderr, "usage: %s FILE_OR_DIRECTORY...\n", argv[0]);
    return 2;
  }
  for (int i = 1; i < argc; ++i) {
    const std::vector<fs::path> inputs = list_inputs(argv[i]);
    if (inputs.empty()) {
      std::fprintf(stderr, "%s: the corpus is missing or empty\n", argv[i]);
      return 1;
    }
    for (const fs::path& input : inputs) {
      std::fprintf(stderr, "replaying %s\n", input.c_str());
      if (!replay(input)) {
        std::fprintf(stderr, "%s: cannot be read\n", input.c_str());
        return 1;
      }
    }
  }
  return 0;
}
