// A whole World under random edits: against the rules, against twins, and against its own past.

#include <skerry/executor.h>
#include <skerry/world.h>

#include <bit>
#include <memory>
#include <vector>

#include "core/testing/audit.h"
#include "core/testing/cases.h"
#include "core/testing/edit.h"

namespace skerry::internal {
namespace {

enum class Mix : std::uint8_t {
  kOrdinary,  // With some input that must be refused.
  kHostile,   // With extreme values that are allowed, too.
  kCrowded,   // Starting from a crowd.
};

// Every edit applies to every world, so all that generation needs to know is how far it has got.
struct Progress {
  int edits = 0;
};

struct Subject {
  Subject() = default;
  Subject(const Subject&) = delete;
  Subject& operator=(const Subject&) = delete;
  virtual ~Subject() = default;
  virtual void take(const Edit& edit) = 0;
};

struct EditCommand : rc::state::Command<Progress, Subject> {
  explicit EditCommand(const Edit& chosen) : edit(chosen) {}
  void apply(Progress& progress) const override { ++progress.edits; }
  void run(const Progress& /*progress*/, Subject& subject) const override { subject.take(edit); }
  void show(std::ostream& out) const override { out << describe(edit); }

  Edit edit;
};

EditKind random_action(rc::Random& random, Mix mix, int position) {
  using enum EditKind;
  if (mix == Mix::kCrowded && (position == 0 || random.next() % 16 == 0)) return kAddCrowd;
  if (position < 3) return random.next() % 2 == 0 ? kAddStack : kAddBody;
  constexpr std::array<std::pair<EditKind, unsigned>, kActionCount - 1> kWeights{
      {{kStep, 70},       {kAddBody, 20},      {kRemoveBody, 7},
       {kSetPose, 8},     {kSetVelocity, 7},   {kPush, 6},
       {kSetShape, 5},    {kSetType, 6},       {kRedefine, 14},
       {kWake, 3},        {kSleep, 8},         {kAddJoint, 14},
       {kRemoveJoint, 3}, {kTuneJoint, 6},     {kSetGravity, 2},
       {kSetSettings, 4}, {kChangeNothing, 8}, {kAddGround, 3},
       {kAddStack, 5},    {kAddHub, 1},        {kAddMachineJoint, 10},
       {kAddCoupling, 5}, {kSetTarget, 3},     {kAddMechanism, 3},
       {kSetInertia, 3}}};
  auto ticket = random.next() % 240;
  for (const auto& [action, weight] : kWeights) {
    if (ticket < weight) return action;
    ticket -= weight;
  }
  return kStep;
}

Edit random_edit(rc::Random random, Mix mix, int position) {
  const auto byte = [&](unsigned count) {
    return static_cast<std::uint8_t>(random.next() % count);
  };
  Edit edit{.action = random_action(random, mix, position)};
  for (std::uint8_t& choice : edit.choices) choice = byte(256);
  if (byte(mix == Mix::kHostile ? 3 : 16) == 0) {
    edit.spoiled = 1 + byte(1 + byte(12));
    edit.poison = byte(mix == Mix::kHostile ? 256 : kNonFinitePoisons);
  }
  return edit;
}

// Zeroes a tail of the choices, or one of them.
rc::Seq<Edit> plainer_edits(const Edit& edit) {
  std::vector<Edit> plainer;
  if (edit.spoiled != 0) plainer.push_back({edit.action, 0, 0, edit.choices});
  for (const bool whole_tail : {true, false}) {
    for (std::size_t i = 0; i < edit.choices.size(); ++i) {
      if (edit.choices[i] == 0) continue;
      Edit& next = plainer.emplace_back(edit);
      std::fill_n(next.choices.begin() + i, whole_tail ? edit.choices.size() - i : 1, 0);
    }
  }
  return rc::seq::fromContainer(std::move(plainer));
}

void play(Subject& subject, Mix mix) {
  using Command = std::shared_ptr<const EditCommand::CommandType>;
  rc::state::check(Progress{}, subject, [mix](const Progress& progress) {
    return rc::Gen<Command>([mix, progress](const rc::Random& random, int /*size*/) {
      return rc::shrinkable::map(
          rc::shrinkable::shrinkRecur(random_edit(random, mix, progress.edits), plainer_edits),
          [](const Edit& edit) -> Command { return std::make_shared<EditCommand>(edit); });
    });
  });
}

template <class Kind, class... Arguments>
void check_scripts(int cases, int max_size, Mix mix, Arguments&&... arguments) {
  check_cases(cases, max_size, [&] {
    Kind subject(arguments...);
    play(subject, mix);
  });
}

class Audited : public Subject {
 public:
  explicit Audited(Reach& reach) : auditor_(world_, reach) {}

  void take(const Edit& edit) override {
    apply(world_, edit, [&](const Call& call) {
      const std::string fault = auditor_.check(world_, call);
      if (!fault.empty()) RC_FAIL(fault);
    });
  }

 private:
  World world_ = make_playground();
  Auditor auditor_;
};

TEST(WorldProperty, KeepsTheRules) {
  Reach reach;
  check_scripts<Audited>(250, 100, Mix::kOrdinary, reach);
  expect_reach(reach, {{"merges", 200},
                       {"splits", 200},
                       {"sleeps", 200},
                       {"forced sleeps", 50},
                       {"wakes by an edit", 100},
                       {"wakes in a step", 50},
                       {"colours overflow", 100},
                       {"fine pace", 100},
                       {"passive steps", 100},
                       {"contact ends", 200},
                       {"sensor exits", 20},
                       {"broken joints", 20},
                       {"refusals", 100},
                       {"edits that change nothing", 50}});
}

TEST(WorldProperty, KeepsTheRulesUnderHostileValues) {
  Reach reach;
  check_scripts<Audited>(120, 80, Mix::kHostile, reach);
  expect_reach(reach, {{"sleeps", 50}, {"refusals", 200}});
}

TEST(WorldProperty, KeepsTheRulesInACrowd) {
  Reach reach;
  check_scripts<Audited>(12, 40, Mix::kCrowded, reach);
  expect_reach(reach, {{"several groups", 10}, {"searches put off", 1}, {"sleeps", 100}});
}

// The fingerprint after each call of an edit.
std::vector<std::uint64_t> trace(World& world, const Edit& edit, Executor* executor = nullptr) {
  std::vector<std::uint64_t> prints;
  apply(world, edit, [&](const Call& /*call*/) { prints.push_back(fingerprint(world)); }, executor);
  return prints;
}

// The twin has the optimizer the other way, and the given threads.
class Scheduled : public Subject {
 public:
  Scheduled(bool optimize, Executor* executor) : executor_(executor) {
    Settings settings = twin_.settings();
    settings.optimize_islands = optimize;
    twin_.set_settings(settings).value();
  }

  void take(const Edit& edit) override {
    RC_ASSERT(trace(world_, edit) == trace(twin_, edit, executor_));
  }

 private:
  World world_ = make_playground();
  World twin_ = make_playground();
  Executor* executor_;
};

TEST(WorldProperty, TheOptimizerChangesNoResult) {
  check_scripts<Scheduled>(60, 100, Mix::kOrdinary, false, nullptr);
  check_scripts<Scheduled>(8, 40, Mix::kCrowded, false, nullptr);
}

TEST(WorldProperty, ThreadsChangeNoResult) {
  const std::unique_ptr<Executor> pool = make_thread_pool(3).value();
  check_scripts<Scheduled>(10, 40, Mix::kCrowded, true, pool.get());
}

// The twin is spared the calls that fail or change nothing, which shows up hidden traces of them.
class Spared : public Subject {
 public:
  void take(const Edit& edit) override {
    bool ok = true;
    apply(world_, edit, [&](const Call& call) { ok = call.ok; });
    if (ok && edit.action != EditKind::kChangeNothing) apply(twin_, edit);
    RC_ASSERT(fingerprint(world_) == fingerprint(twin_));
  }

 private:
  World world_ = make_playground();
  World twin_ = make_playground();
};

TEST(WorldProperty, RefusalsAndEmptyEditsLeaveNoTrace) {
  check_scripts<Spared>(80, 100, Mix::kOrdinary);
}

// The twin has a pile far away, where bodies come and go. That changes its handles, so bodies are
// matched by age.
class Accompanied : public Subject {
 public:
  Accompanied() { add_far({.shape = Shape::box({9, 0.5f, 9}).value(), .type = BodyType::kStatic}); }

  void take(const Edit& edit) override {
    // A spoiled handle could name a far body, and a builder would count them.
    if (edit.spoiled != 0) return;
    if (far_.size() > 8) {
      twin_.remove_body(far_[1]).value();
      far_.erase(far_.begin() + 1);
    }
    add_far({.shape = box_, .position = {0, 1 + static_cast<float>(edit.choices[0] % 4), 0}});
    const bool needs_room =
        edit.action == EditKind::kAddHub || edit.action == EditKind::kAddMechanism;
    if (needs_room && world_.statistics().bodies > 40) return;
    RC_ASSERT(motion(world_, edit) == motion(twin_, edit));
  }

 private:
  void add_far(BodyDef def) {
    def.position.z += 5000;
    def.user_data = kBystander;
    far_.push_back(twin_.add_body(def).value());
  }

  static std::vector<std::uint32_t> motion(World& world, const Edit& edit) {
    std::vector<std::uint32_t> bits;
    apply(world, edit, [&](const Call& /*call*/) {
      for (const BodyId id : world.bodies()) {
        const BodyState body = world.body(id).value();
        if (body.user_data == kBystander) continue;
        const auto [x, y, z] = body.position;
        for (const float value : {x, y, z, body.rotation.x, body.rotation.w, body.linear_velocity.y,
                                  body.sleep_timer, body.asleep ? 1.0f : 0}) {
          bits.push_back(std::bit_cast<std::uint32_t>(value));
        }
      }
    });
    return bits;
  }

  World world_ = make_playground();
  World twin_ = make_playground();
  Shape box_ = Shape::box({0.5f, 0.5f, 0.5f}).value();
  std::vector<BodyId> far_;
};

TEST(WorldProperty, FarBodiesChangeNothing) { check_scripts<Accompanied>(60, 100, Mix::kOrdinary); }

struct Recorded : Subject {
  void take(const Edit& edit) override { edits.push_back(edit); }
  std::vector<Edit> edits;
};

void check_rollback(Mix mix, Snapshot& reused) {
  Recorded script;
  play(script, mix);
  const auto split =
      *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, script.edits.size() + 1));
  const std::span<const Edit> later = std::span(script.edits).subspan(split);
  World world = make_playground();
  for (const Edit& edit : std::span(script.edits).first(split)) apply(world, edit);
  world.snapshot(reused);
  const std::uint64_t then = fingerprint(world);
  std::vector<std::vector<std::uint64_t>> traces;
  for (const Edit& edit : later) traces.push_back(trace(world, edit));

  World stranger;
  for (World* replayer : {&world, &stranger}) {
    replayer->restore(reused).value();
    RC_ASSERT(fingerprint(*replayer) == then);
    for (std::size_t i = 0; i < later.size(); ++i)
      RC_ASSERT(trace(*replayer, later[i]) == traces[i]);
  }
}

TEST(WorldProperty, ARestoredWorldRepeatsItself) {
  Snapshot reused;
  check_cases(80, 100, [&] { check_rollback(Mix::kOrdinary, reused); });
  check_cases(5, 30, [&] { check_rollback(Mix::kCrowded, reused); });
}

}  // namespace
}  // namespace skerry::internal
