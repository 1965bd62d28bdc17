// The island graph alone, against a model that floods from scratch whenever it needs a component.

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <set>
#include <vector>

#include "core/dynamics/island_graph.h"
#include "core/testing/cases.h"

namespace skerry::internal {
namespace {

using namespace dynamics;

constexpr std::uint32_t kNodes = 12;
using Nodes = std::set<std::uint32_t>;
using Reach = std::map<std::string_view, int>;

struct Model {
  struct Node {
    bool dynamic = true;
    bool awake = true;
    bool ready = false;
  };
  // Parallel edges, enough of which cross the search budget.
  struct Bundle {
    std::uint32_t a;
    std::uint32_t b;
    std::uint32_t count;
  };

  [[nodiscard]] bool is_awake(std::uint32_t node) const {
    return nodes[node].dynamic && nodes[node].awake;
  }
  [[nodiscard]] bool sleeps(std::uint32_t node) const {
    return nodes[node].dynamic && !nodes[node].awake;
  }

  [[nodiscard]] Nodes component(std::uint32_t node) const {
    Nodes found{node};
    for (std::size_t size = 0; size != found.size();) {
      size = found.size();
      for (const auto [a, b, count] : bundles) {
        if (nodes[a].dynamic && nodes[b].dynamic && (found.contains(a) || found.contains(b)))
          found.insert({a, b});
      }
    }
    return found;
  }

  [[nodiscard]] std::uint32_t degree(const Nodes& some) const {
    std::size_t sum = 0;
    for (const auto [a, b, count] : bundles) sum += count * (some.count(a) + some.count(b));
    return sum;
  }

  [[nodiscard]] bool is_ready(const Nodes& some) const {
    return std::ranges::all_of(some, [&](std::uint32_t node) { return nodes[node].ready; });
  }

  [[nodiscard]] std::set<Nodes> components() const {
    std::set<Nodes> all;
    for (std::uint32_t node = 0; node < kNodes; ++node) {
      if (nodes[node].dynamic) all.insert(component(node));
    }
    return all;
  }

  // Those that the next step must put to sleep.
  [[nodiscard]] std::set<Nodes> due() const {
    std::set<Nodes> all = components();
    std::erase_if(all, [&](const Nodes& some) {
      return !is_ready(some) || (degree(some) > kSearchBudget && (step + 1) % kSearchPeriod != 0);
    });
    return all;
  }

  void set_awake(const Nodes& some, bool awake) {
    for (const std::uint32_t node : some) nodes[node] = {.awake = awake};
  }

  std::array<Node, kNodes> nodes{};
  std::vector<Bundle> bundles;
  std::uint64_t step = 0;
};

struct Subject {
  explicit Subject(Reach& counts) : reach(counts) {
    for (std::uint32_t node = 0; node < kNodes; ++node) {
      graph.add_node(node);
      graph.enrol(node, true);
    }
  }

  [[nodiscard]] Nodes members(std::uint32_t island) const {
    Nodes found;
    graph.for_members(island, [&](std::uint32_t node) { RC_ASSERT(found.insert(node).second); });
    return found;
  }

  Reach& reach;
  IslandGraph graph;
  Pool<int> edge_ids;
  std::vector<std::vector<std::uint32_t>> edges;  // By bundle.
};

void compare(const Model& model, const Subject& subject) {
  const IslandGraph& graph = subject.graph;
  std::map<std::uint32_t, Nodes> islands;
  for (std::uint32_t node = 0; node < kNodes; ++node) {
    RC_ASSERT((graph.island_of(node) != kNone) == model.nodes[node].dynamic);
    RC_ASSERT(graph.is_ready(node) == model.nodes[node].ready);
    if (model.nodes[node].dynamic) islands[graph.island_of(node)].insert(node);
  }
  RC_ASSERT(islands.size() == graph.island_count());
  for (const auto& [island, nodes] : islands) RC_ASSERT(subject.members(island) == nodes);
  for (const Nodes& component : model.components()) {
    const std::uint32_t island = graph.island_of(*component.begin());
    RC_ASSERT(std::ranges::includes(islands[island], component));
    RC_ASSERT(graph.is_awake(island) == model.is_awake(*component.begin()));
    RC_ASSERT(graph.is_awake(island) || islands[island] == component);
  }
}

enum class Verb : std::uint8_t {
  kLink,
  kUnlink,
  kReady,
  kAllReady,
  kUnready,
  kStep,
  kWake,
  kForceSleep,
  kRetype,
  kSplitOne,
  kSplitAll,
  kLinkMany
};

struct Command : rc::state::Command<Model, Subject> {
  Command(Verb chosen, std::uint32_t first, std::uint32_t second)
      : verb(chosen), a(first), b(second) {}

  [[nodiscard]] std::uint32_t count() const {
    return verb == Verb::kLink ? 1 : kSearchBudget / 2 - 2 + a % 4;
  }
  [[nodiscard]] std::size_t bundle(const Model& model) const {
    return (a * kNodes + b) % model.bundles.size();
  }

  // What the graph's interface asks of its callers.
  [[nodiscard]] bool is_allowed(const Model& model) const {
    switch (verb) {
      case Verb::kLink:
      case Verb::kLinkMany:
        return a != b && !(model.is_awake(a) && model.sleeps(b)) &&
               !(model.sleeps(a) && model.is_awake(b));
      case Verb::kUnlink:
        return !model.bundles.empty() && !model.sleeps(model.bundles[bundle(model)].a) &&
               !model.sleeps(model.bundles[bundle(model)].b);
      case Verb::kReady:
      case Verb::kAllReady:
      case Verb::kUnready:
      case Verb::kForceSleep:
        return model.is_awake(a);
      case Verb::kWake:
        return model.sleeps(a);
      case Verb::kRetype:
        return model.degree({a}) == 0 && !model.sleeps(a);
      default:
        return true;
    }
  }

  void checkPreconditions(const Model& model) const override { RC_PRE(is_allowed(model)); }

  void apply(Model& model) const override {
    switch (verb) {
      case Verb::kLink:
      case Verb::kLinkMany:
        model.bundles.push_back({a, b, count()});
        break;
      case Verb::kUnlink:
        model.bundles.erase(model.bundles.begin() + bundle(model));
        break;
      case Verb::kReady:
      case Verb::kUnready:
        model.nodes[a].ready = verb == Verb::kReady;
        break;
      case Verb::kAllReady:
        for (const std::uint32_t node : model.component(a)) model.nodes[node].ready = true;
        break;
      case Verb::kStep:
        for (const Nodes& component : model.due()) model.set_awake(component, false);
        ++model.step;
        break;
      case Verb::kWake:
      case Verb::kForceSleep:
        model.set_awake(model.component(a), verb == Verb::kWake);
        break;
      case Verb::kRetype:
        model.nodes[a] = {.dynamic = !model.nodes[a].dynamic, .awake = b % 3 != 2};
        break;
      default:
        break;
    }
  }

  void run(const Model& model, Subject& subject) const override {
    act(model, subject);
    const Model next = nextState(model);
    compare(next, subject);
    if (verb == Verb::kRetype) return;
    if (next.components().size() < model.components().size()) ++subject.reach["merges"];
    if (next.components().size() > model.components().size()) ++subject.reach["splits"];
  }

  void act(const Model& model, Subject& subject) const {
    IslandGraph& graph = subject.graph;
    switch (verb) {
      case Verb::kLink:
      case Verb::kLinkMany:
        for (std::uint32_t& edge : subject.edges.emplace_back(count())) {
          edge = subject.edge_ids.acquire();
          graph.link(edge, a, b);
        }
        break;
      case Verb::kUnlink:
        for (const std::uint32_t edge : subject.edges[bundle(model)]) {
          graph.unlink(edge);
          subject.edge_ids.release(edge);
        }
        subject.edges.erase(subject.edges.begin() + bundle(model));
        break;
      case Verb::kReady:
      case Verb::kUnready:
        graph.set_ready(a, verb == Verb::kReady);
        break;
      case Verb::kAllReady:
        for (const std::uint32_t node : model.component(a)) {
          if (!graph.is_ready(node)) graph.set_ready(node, true);
        }
        break;
      case Verb::kStep:
        step(model, subject);
        break;
      case Verb::kWake:
        graph.wake(graph.island_of(a));
        ++subject.reach["wakes"];
        break;
      case Verb::kForceSleep:
        RC_ASSERT(subject.members(graph.force_sleep(a)) == model.component(a));
        ++subject.reach["forced sleeps"];
        break;
      case Verb::kRetype:
        model.nodes[a].dynamic ? graph.withdraw(a) : graph.enrol(a, b % 3 != 2);
        break;
      case Verb::kSplitOne:
        graph.split_one();
        break;
      case Verb::kSplitAll:
        while (graph.split_one() > 0) ++subject.reach["islands searched for splits"];
        RC_ASSERT(graph.island_count() == model.components().size());
    }
  }

  static void step(const Model& model, Subject& subject) {
    std::set<Nodes> slept;
    const auto step_at = [&](std::uint32_t /*node*/) -> std::uint64_t { return model.step + 1; };
    subject.graph.find_sleepers(step_at, [&](std::uint32_t island) {
      RC_ASSERT(slept.insert(subject.members(island)).second);
    });
    RC_ASSERT(slept == model.due());
    for (const Nodes& component : slept) {
      ++subject
            .reach[model.degree(component) > kSearchBudget ? "sleeps over the budget" : "sleeps"];
    }
  }

  void show(std::ostream& out) const override {
    constexpr std::array kNames{"link",    "unlink",    "ready",     "all_ready",
                                "unready", "step",      "wake",      "force_sleep",
                                "retype",  "split_one", "split_all", "link_many"};
    out << kNames[static_cast<std::size_t>(verb)] << " " << a << " " << b;
  }

  Verb verb;
  std::uint32_t a;
  std::uint32_t b;
};

rc::Gen<std::shared_ptr<const Command::CommandType>> any_command(const Model& /*model*/) {
  using enum Verb;
  const auto verbs = rc::gen::weightedElement<Verb>({{10, kLink},
                                                     {8, kUnlink},
                                                     {8, kReady},
                                                     {3, kAllReady},
                                                     {3, kUnready},
                                                     {12, kStep},
                                                     {8, kWake},
                                                     {1, kForceSleep},
                                                     {3, kRetype},
                                                     {1, kSplitOne},
                                                     {1, kSplitAll},
                                                     {1, kLinkMany}});
  const auto nodes = rc::gen::resize(rc::kNominalSize, rc::gen::inRange<std::uint32_t>(0, kNodes));
  return rc::gen::apply(
      [](Verb verb, std::uint32_t a,
         std::uint32_t b) -> std::shared_ptr<const Command::CommandType> {
        return std::make_shared<Command>(verb, a, b);
      },
      verbs, nodes, nodes);
}

TEST(IslandProperty, AgreesWithAFloodFill) {
  Reach reach;
  check_cases(500, 200, [&] {
    Subject subject(reach);
    rc::state::check(Model{}, subject, any_command);
  });
  expect_reach(reach, {{"merges", 1000},
                       {"splits", 1000},
                       {"sleeps", 1000},
                       {"forced sleeps", 100},
                       {"wakes", 500},
                       {"sleeps over the budget", 10}});
}

}  // namespace
}  // namespace skerry::internal
