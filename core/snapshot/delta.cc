// Runs are found as in rsync (Tridgell and Mackerras, "The rsync algorithm", 1996): the base's
// blocks are hashed, and the target is looked up at every offset.
#include "core/snapshot/delta.h"

#include <algorithm>
#include <bit>

#include "core/base/hash.h"
#include "core/base/pool.h"

namespace skerry::internal::snapshot {
namespace {

using Bytes = std::span<const std::byte>;

constexpr std::size_t kBlock = 16;
// An edit takes three bytes or more, so a shorter run saves nothing.
constexpr std::size_t kShortestRun = 6;
// Records of one level are much alike. Only a run that spans many is surely of the same ones.
constexpr std::size_t kSureRun = 1024;

// The most that edits of this length may have copied. So a short message cannot fill memory.
std::uint64_t copy_limit(Bytes base, std::size_t edit_bytes) {
  constexpr std::uint64_t kMostCopies = 16;  // As of a field that many tiles shared until edited.
  constexpr std::uint64_t kMostGrowth = 64;
  return kMostCopies * std::uint64_t{base.size()} + kMostGrowth * edit_bytes;
}

std::uint64_t word_at(const std::byte* bytes, std::size_t count = 8) {
  std::uint64_t word = 0;
  for (std::size_t i = 0; i < count; ++i) word |= static_cast<std::uint64_t>(bytes[i]) << 8 * i;
  return word;
}

// Seven bits to a byte, the lowest first. The top bit says that more follow (LEB128).
void put_number(std::uint64_t number, std::vector<std::byte>& out) {
  for (; number >= 0x80; number >>= 7) out.push_back(static_cast<std::byte>(number | 0x80));
  out.push_back(static_cast<std::byte>(number));
}

std::optional<std::uint64_t> take_number(Bytes& rest) {
  constexpr std::size_t kLongest = 8;
  std::uint64_t number = 0;
  for (std::size_t i = 0; i < std::min(rest.size(), kLongest); ++i) {
    const auto byte = static_cast<std::uint64_t>(rest[i]);
    number |= (byte & 0x7f) << 7 * i;
    if (byte >= 0x80) continue;
    rest = rest.subspan(i + 1);
    return number;
  }
  return {};
}

class EditFinder {
 public:
  EditFinder(Bytes base, Bytes target)
      : base_(base), target_(target), blocks_(std::bit_ceil(2 * base.size() / kBlock + 1), kNone) {
    for (std::size_t block = std::min<std::size_t>(base.size() / kBlock, kNone); block-- > 0;) {
      blocks_[slot_of(&base[block * kBlock])] = static_cast<std::uint32_t>(block);
    }
  }

  std::vector<std::byte> run() && {
    for (std::size_t at = 0; at < target_.size();) {
      Run best = best_run(at);
      best.length = std::min(best.length, room());
      if (best.length >= kShortestRun) put(best);
      at = std::max(at + 1, done_);
    }
    if (done_ < target_.size()) put({target_.size(), base_end_, 0});
    return std::move(edits_);
  }

 private:
  struct Run {
    std::size_t target = 0;
    std::size_t base = 0;
    std::size_t length = 0;
  };

  [[nodiscard]] std::size_t slot_of(const std::byte* block) const {
    return mix(mix(0, word_at(block)), word_at(block + 8)) & (blocks_.size() - 1);
  }

  // The longest copy that the reader will take next.
  [[nodiscard]] std::size_t room() const {
    return std::min<std::uint64_t>(copy_limit(base_, edits_.size()) - copied_, base_.size());
  }

  // Of those that start by `at`. While one is short, a longer may show in any block that it covers.
  [[nodiscard]] Run best_run(std::size_t at) const {
    Run best = run_at(at, at + alignment_);
    for (std::size_t place = at;
         best.length < std::min(kSureRun, room()) && place + kBlock <= target_.size() &&
         (place == at || (best.length >= kShortestRun && place < best.target + best.length));
         ++place) {
      const std::size_t in_base = std::size_t{blocks_[slot_of(&target_[place])]} * kBlock;
      if (in_base - place == best.base - best.target) continue;
      const Run found = run_at(place, in_base);
      if (found.length > best.length + kShortestRun &&
          (found.target <= at || found.length >= kSureRun))
        best = found;
    }
    return best;
  }

  // The longest that holds both places, and starts after the last edit.
  [[nodiscard]] Run run_at(std::size_t in_target, std::size_t in_base) const {
    if (in_base >= base_.size() || target_[in_target] != base_[in_base]) return {};
    const auto end =
        std::ranges::mismatch(target_.subspan(in_target),
                              base_.subspan(in_base, std::min(room(), base_.size() - in_base)))
            .in1;
    for (; in_target > done_ && in_base > 0 && target_[in_target - 1] == base_[in_base - 1];
         --in_base) {
      --in_target;
    }
    return {in_target, in_base,
            static_cast<std::size_t>(std::to_address(end) - &target_[in_target])};
  }

  void put(const Run& run) {
    const Bytes fresh = target_.subspan(done_, run.target - done_);
    put_number(fresh.size(), edits_);
    edits_.insert(edits_.end(), fresh.begin(), fresh.end());
    put_number(run.base >= base_end_ ? 2 * (run.base - base_end_) : 2 * (base_end_ - run.base) - 1,
               edits_);
    put_number(run.length, edits_);
    done_ = run.target + run.length;
    base_end_ = run.base + run.length;
    copied_ += run.length;
    if (run.length >= kSureRun) alignment_ = run.base - run.target;
  }

  Bytes base_;
  Bytes target_;
  std::vector<std::uint32_t> blocks_;  // By hash: the first block of the base that has it.
  std::vector<std::byte> edits_;
  std::size_t done_ = 0;       // How much of the target they cover.
  std::size_t base_end_ = 0;   // Of the last run.
  std::size_t alignment_ = 0;  // From a place in the target to its like in the base. It may wrap.
  std::uint64_t copied_ = 0;
};

}  // namespace

std::uint64_t hash_bytes(Bytes bytes) {
  std::uint64_t hash = mix(0, bytes.size());
  for (; bytes.size() >= 8; bytes = bytes.subspan(8)) hash = mix(hash, word_at(bytes.data()));
  return mix(hash, word_at(bytes.data(), bytes.size()));
}

std::vector<std::byte> find_edits(Bytes base, Bytes target) {
  return EditFinder(base, target).run();
}

std::optional<std::vector<std::byte>> apply_edits(Bytes base, Bytes edits) {
  std::vector<std::byte> target;
  std::uint64_t place = 0;
  std::uint64_t copied = 0;
  for (Bytes rest = edits; !rest.empty();) {
    const std::optional<std::uint64_t> fresh = take_number(rest);
    if (!fresh || *fresh > rest.size()) return {};
    target.insert(target.end(), rest.begin(), rest.begin() + *fresh);
    rest = rest.subspan(*fresh);
    const std::optional<std::uint64_t> jump = take_number(rest);
    const std::optional<std::uint64_t> length = take_number(rest);
    if (!jump || !length) return {};
    place = *jump % 2 == 0 ? place + *jump / 2 : place - (*jump + 1) / 2;
    if (place > base.size() || *length > base.size() - place) return {};
    copied += *length;
    if (copied > copy_limit(base, edits.size() - rest.size())) return {};
    target.insert(target.end(), base.begin() + place, base.begin() + place + *length);
    place += *length;
  }
  return target;
}

}  // namespace skerry::internal::snapshot
