#include <random>

#include "plan/timetable.hpp"
#include "predict/planning/planner.hpp"
#include "predict/replay.hpp"
#include "trace/traced.hpp"

using namespace tagflow;
using namespace tagflow::predict;
using namespace tagflow::testing;
using namespace tagflow::trace;
using namespace std::chrono_literals;

namespace {

template <class Whole>
detail::Plan plan_for(Whole&& program, Size size) {
  return make_plan(traced(std::forward<Whole>(program), {}), {}, size);
}

template <Program Whole>
SimulationResult follow(const detail::Plan& plan, Whole program) {
  const Machine machine = machine_of(MachineProfile(), {plan.ranks, plan.workers});
  return simulate(planned_layout(build_graph(std::move(program)), cluster_of(machine), plan),
                  machine);
}

template <class Body>
void check_refused(const Body& body, const char* node) {
  const TracedRun run = traced(pipeline(items(6), body, ending()), {});
  CHECK_THROWS_WITH_AS(make_plan(run, {}, {.ranks = 2}),
                       doctest::Contains((std::string("node \"") + node + '"').c_str()), Error);
}

}  // namespace

TEST_CASE("a plan finds the even split of unequal parts, and a run keeps to it") {
  // Parts of 1 to 7 ms make two halves of 14.
  const auto program = [] { return pipeline(items(10), in_parts(7), ending()); };
  const detail::Plan plan = plan_for(program(), {.ranks = 2});
  CHECK(plan.expected_latency_seconds == doctest::Approx(0.014).epsilon(0.05).scale(0));

  const Report report = follow(detail::parse_plan(to_plan_text(plan), "plan"), program()).report;
  const auto on_rank_1 = std::ranges::count(plan.steps, 1, &detail::Plan::Step::rank);
  CHECK(std::cmp_equal(firings(report, "work")[1], 10 * on_rank_1));
  CHECK(report.elapsed.count() ==
        doctest::Approx(10 * plan.expected_latency_seconds).epsilon(0.03).scale(0));
}

TEST_CASE("a rank fires its parts in the plan's order, whatever that is") {
  std::vector<int> order;
  const auto program = [&order] {
    const auto note = [&order](int part) {
      order.push_back(part);
      return part;
    };
    return pipeline(items(2),
                    scm(
                        3, [](int /*item*/, int /*parts*/) { return std::vector{0, 1, 2}; }, note,
                        [](const std::vector<int>& parts) { return parts[0]; }),
                    ending());
  };
  detail::Plan plan = plan_for(program(), {});
  std::ranges::reverse(plan.steps);
  order.clear();
  follow(plan, program());
  CHECK(order == std::vector{2, 1, 0, 2, 1, 0});
}

TEST_CASE("a plan spreads side branches and nested parts, but no part that is too fat to move") {
  const auto branches = make_skeleton([](auto item) {
    return zip_with(std::plus(), item | taking("left", 10ms), item | taking("right", 10ms));
  });
  CHECK(plan_for(pipeline(items(4), branches, ending()), {.ranks = 2}).expected_latency_seconds <
        0.012);

  const auto two = [](int item, int /*parts*/) { return std::vector{item, item}; };
  const auto first = [](const std::vector<int>& parts) { return parts[0]; };
  const auto nested = scm(2, two, scm(2, two, taking("work", 20ms), first), first);
  CHECK(plan_for(pipeline(items(4), nested, ending()), {.ranks = 4}).expected_latency_seconds <
        0.025);

  const auto fat = [](int /*item*/, int /*parts*/) { return std::vector(2, Buffer(50'000'000)); };
  const auto glance = [](const Buffer& /*part*/) {
    simulate_work(1ms);
    return 0;
  };
  const detail::Plan plan =
      plan_for(pipeline(items(4), scm(2, fat, glance, first), ending()), {.ranks = 2});
  CHECK(std::ranges::count(plan.steps, 1, &detail::Plan::Step::rank) == 0);
}

TEST_CASE("a plan keeps a pin, and lends an exclusive node's parts at once") {
  const detail::Plan pinned =
      plan_for(pipeline(items(3), on_rank(0, in_parts(4)), ending()), {.ranks = 2});
  CHECK(std::ranges::count(pinned.steps, 1, &detail::Plan::Step::rank) == 0);

  const auto model = per_rank([] {
    return [](int part) {
      simulate_work(20ms);
      return part;
    };
  });
  const auto parts = scm(
      2, [](int item, int /*parts*/) { return std::vector{item, item}; }, model,
      [](const std::vector<int>& results) { return results[0]; });
  CHECK(plan_for(pipeline(items(3), parts, ending()), {.ranks = 2}).expected_latency_seconds <
        0.023);
}

TEST_CASE("the bound counts the turns of an exclusive node") {
  const auto model = per_rank([] {
    return [](int part) {
      simulate_work(10ms);
      return part;
    };
  });
  const auto four = [](int item, int /*parts*/) { return std::vector(4, item); };
  const auto parts = scm(4, four, model, [](const std::vector<int>& all) { return all[0]; });
  const detail::Plan plan = plan_for(pipeline(items(3), parts, ending()), {.workers = 4});
  CHECK(plan.expected_latency_seconds == doctest::Approx(0.04).epsilon(0.02).scale(0));
  CHECK(plan.latency_bound_seconds >= 0.04);
}

TEST_CASE("a plan from a planned run keeps the program's pins, and only those") {
  const auto program = pipeline(items(3), on_rank(1, taking("camera", 1ms)), in_parts(4), ending());
  const TracedRun first = traced(program, ranks_of_one_worker(2));
  const TracedRun second =
      replay_planned({Script(first), {}, {.ranks = 2}}, make_plan(first, {}, {.ranks = 2}));
  CHECK(!second.setup.nodes[node_named(second, "work")].pinned);
  CHECK(make_plan(second, {}, {.ranks = 3}).nodes[node_named(second, "camera")].rank == 1);
}

TEST_CASE("a second stream is refused") {
  GraphBuilder graph;
  zip_with(std::plus(), graph.add(items(3)), graph.add(items(3))) | ending();
  CHECK_THROWS_WITH_AS(plan_for(std::move(graph), {}), doctest::Contains("for one stream"), Error);
}

TEST_CASE("no age of a planned run passes the bound") {
  for (unsigned seed = 0; seed < 30; ++seed) {
    const auto uneven = [seed](int part, Firing& firing) {
      std::minstd_rand random(seed + static_cast<unsigned>(firing.age() * 977) +
                              (static_cast<unsigned>(part) * 31));
      random.discard(3);
      simulate_work(std::chrono::microseconds(random() % 30'000));
      return part;
    };
    const auto split = [](int /*item*/, int parts) {
      const auto indices = std::views::iota(0, parts);
      return std::vector(indices.begin(), indices.end());
    };
    const auto body = scm(static_cast<int>(2 + (seed % 6)), split, pipeline(uneven, uneven),
                          [](const std::vector<int>& parts) { return parts[0]; });
    const TracedRun run = traced(pipeline(items(12), uneven, body, ending()), {});
    const Size size{static_cast<int>(1 + (seed % 4)), static_cast<int>(1 + (seed / 4 % 2))};
    const detail::Plan plan = make_plan(run, {}, size);
    const double worst =
        seconds(summarise(replay_planned({Script(run), {}, size}, plan)).latency.max);
    INFO("seed ", seed);
    CHECK(worst <= plan.latency_bound_seconds);
    CHECK(3 * worst > plan.latency_bound_seconds);
  }
}

TEST_CASE("a dynamic graph is refused, naming the node") {
  const auto is_small = stage("small", [](int item) { return item < 3; });
  const auto list = [](int item) { return std::vector<int>(static_cast<std::size_t>(item), 1); };
  const auto count = [](const std::vector<int>& parts) { return static_cast<int>(parts.size()); };
  check_refused(lopsided_tree(), "is_trivial");
  check_refused(farm(loop_while(is_small, [](int item) { return item + 1; })), "small");
  check_refused(pipeline(list, data_farm(taking("work", 1us), 0, std::plus())), "deal");
  check_refused(flat_map(stage("list", list)), "list");
  check_refused(filter(is_small), "small");
  check_refused(
      scm(
          1, [list](int item, int /*parts*/) { return list(item); }, taking("work", 1us), count),
      "split");
}

TEST_CASE("a plan's text is read as people save it, and damage is refused") {
  const std::string text =
      to_plan_text(plan_for(pipeline(items(2), in_parts(2), ending()), {.ranks = 2}));
  CHECK(to_plan_text(detail::parse_plan("\xef\xbb\xbf" + text + "\r\n", "p")) == text);
  CHECK_THROWS_WITH_AS(detail::parse_plan(text.substr(0, text.size() / 2), "p"),
                       doctest::Contains("not a whole plan"), UsageError);
  CHECK_THROWS_AS(detail::parse_plan(std::string(1'000'000, '['), "p"), UsageError);
  CHECK_THROWS_WITH_AS(detail::parse_plan(R"({"format": "tagflow-plan", "version": 2})", "p"),
                       doctest::Contains("newer Tagflow"), UsageError);
  std::mt19937 random(3);
  int refused = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    std::string changed = text;
    changed[random() % changed.size()] = "0123456789-\"{}[],e. "[random() % 20];
    try {
      const detail::Plan plan = detail::parse_plan(changed, "p");
      CHECK(std::ranges::max(plan.steps, {}, &detail::Plan::Step::rank).rank < plan.ranks);
    } catch (const UsageError&) {
      ++refused;
    }
  }
  CHECK(refused > 1000);
}
