#include "opencl/driver_calls.hpp"
#include "opencl/models.hpp"

namespace tagflow::testing {
namespace {

void check_copies(const DriverCalls& calls, int uploads, int downloads) {
  CHECK(calls.uploads == uploads);
  CHECK(calls.downloads == downloads);
  CHECK(calls.other_copies == 0);
  CHECK(calls.blocking_copies == 0);
}

auto three_nodes() {
  return pipeline(flow<int>(affine("first", 2, 0)), flow<int>(affine("second", 1, 3)),
                  flow<int>(affine("third", 5, 0)));
}

TEST_CASE("a chain of three device nodes makes one upload and one download an age") {
  const Rows rows = make_rows(200, 5000);
  const DriverCalls calls = calls_during(
      [&] { CHECK(rows_from(rows, three_nodes()) == on_rank_0(mapped(rows, 10, 15))); });
  check_copies(calls, 200, 200);
  CHECK(calls.launches == 600);
}

TEST_CASE("1,000 swap iterations make no copy between the first and the last") {
  const Rows rows = make_rows(1, 50);
  const DriverCalls calls = calls_during([&] {
    CHECK(rows_from(rows, flow<int>(counter(1000))) == on_rank_0(mapped(rows, 1, 1000)));
  });
  check_copies(calls, 1, 1);
  CHECK(calls.launches == 1000);
  CHECK(calls.buffers == 3);
}

TEST_CASE("nor do 1,000 rounds of a loop") {
  const auto goes_on = [](const Numbers& /*numbers*/, Firing& firing) {
    return firing.tag().path.back().coordinates().front() < 1000;
  };
  const auto loop = pipeline([](Row row) { return Numbers(std::move(row)); },
                             loop_while(goes_on, flow<int>(affine("step", 1, 1))));
  const Rows rows = make_rows(2, 50);
  check_copies(
      calls_during([&] { CHECK(rows_from(rows, loop) == on_rank_0(mapped(rows, 1, 1000))); }), 2,
      2);
}

TEST_CASE("nor does the state that 1,000 ages feed back") {
  const auto is_last = [](const Numbers& /*total*/, Firing& firing) { return firing.age() == 999; };
  const auto body =
      on_rank(ranks_with_device().front(), pipeline(flow<int>(running_total()), filter(is_last)));
  const DriverCalls calls = calls_during(
      [&] { CHECK(rows_from(Rows(1000, {1, 2}), body) == on_rank_0(Rows{{1000, 2000}})); });
  check_copies(calls, 1001, 1);
}

TEST_CASE("an array is downloaded only if it is read, and then once") {
  const auto peek = [](const Numbers& numbers, Firing& firing) {
    CHECK_FALSE(numbers.is_on_host());
    return firing.age() % 4 == 0 ? numbers.view(firing)[0] + numbers.view()[1] : 0;
  };
  const auto body = on_rank(ranks_with_device().back(), farm(pipeline(three_nodes(), peek)));
  const DriverCalls calls = calls_during(
      [&] { CHECK(results_of<int>(make_rows(5, 2), body) == on_rank_0(Row{40, 0, 0, 0, 8040})); });
  check_copies(calls, 5, 2);
}

TEST_CASE("a sink finds its arrays on the host") {
  const auto check = [](const Numbers& numbers) { CHECK(numbers.is_on_host()); };
  CHECK(runtime().run(pipeline(from(make_rows(5, 9)), three_nodes(), check)).ages == 5);
}

TEST_CASE("two readers of an array share its upload") {
  const auto both = make_skeleton([](const auto& rows) {
    const auto arrays = rows | [](const Row& row) { return Numbers(row); };
    return zip(arrays | flow<int>(affine("left", 2, 0)),
               arrays | flow<int>(affine("right", 3, 1))) |
           flow<int>(sum());
  });
  const Rows rows = make_rows(50, 100);
  const auto body = on_rank(ranks_with_device().back(), farm(both));
  check_copies(calls_during([&] { CHECK(rows_from(rows, body) == on_rank_0(mapped(rows, 5, 1))); }),
               50, 50);
}

TEST_CASE("with one device, arrays stay on it through serial nodes and meta-pipelines") {
  if (ranks_with_device().size() > 1) {
    return;
  }
  const MetaPipeline delayed{.name = "delayed",
                             .stages = {{affine("same", 1, 0)}, {sum()}},
                             .entrances = {"same.x"},
                             .intermediates = {{"same.y", "sum.a"}},
                             .init_once = {{.from = "same.y", .to = "sum.b"}},
                             .exits = {"sum.total"}};
  const auto doubled = make_skeleton([](const auto& arrays) {
    return zip(arrays, arrays | flow<int>(affine("same", 1, 0))) | flow<int>(sum());
  });
  const auto body = pipeline(three_nodes(), filter([](const Numbers&) { return true; }), doubled,
                             flow<int>(delayed), std::identity(), three_nodes());
  check_copies(calls_during([&] { rows_from(make_rows(50, 100), body); }), 51, 50);
}

TEST_CASE("the parts of one item do not all hold device memory at once") {
  FlowModel model = counter(20);
  model.swaps.clear();
  model.scratch = {{.name = "spare", .shape = {1'000'000}}};
  const auto count = [](int total, const Numbers& /*part*/) { return total + 1; };
  const auto parts = on_rank(ranks_with_device().front(), data_farm(flow<int>(model), 0, count));
  const DriverCalls calls =
      calls_during([&] { CHECK(call(runtime(), parts, make_rows(200, 9)) == 200); });
  // Each part may have an input and an output, of 36 bytes.
  CHECK(calls.buffer_bytes <= (3 * 4'000'000) + (400 * 36));
}

TEST_CASE("a state that was once an item does not keep the states before it") {
  const MetaPipeline difference{.name = "last item",
                                .stages = {{sum()}},
                                .entrances = {"sum.a", "sum.b"},
                                .exits = {"sum.b", "sum.total"}};
  std::int64_t most_alive = 0;
  const auto to_pair = [](const std::tuple<Numbers, Numbers>& both) {
    return std::pair(std::get<0>(both), std::get<1>(both));
  };
  const auto watch = [&most_alive](const Numbers& /*total*/) {
    most_alive = std::max(most_alive, tagflow::detail::boxes_alive());
  };
  runtime().run(pipeline(from(Rows(20'000, {1})),
                         itermem(Numbers(Row{0}), pipeline(flow<int, int>(difference), to_pair)),
                         watch));
  CHECK(most_alive < 10'000);
}

TEST_CASE("a shrinking problem shrinks its launches") {
  FlowModel shrinking = counter("x_size / 8");
  shrinking.launches = {launch_of("affine", "x_size - 8 * iteration")};
  const DriverCalls calls =
      calls_during([&] { rows_from(make_rows(1, 80), flow<int>(shrinking)); });
  CHECK(calls.launches == 10);
  CHECK(calls.work_items == 8 * 55);
}

TEST_CASE("a program that keeps all its arrays does not keep their device memory") {
  const std::vector<Numbers> kept = [] {
    std::vector<Numbers> arrays;
    std::ranges::transform(make_rows(2000, 10), std::back_inserter(arrays),
                           [](const Row& row) { return Numbers(row); });
    return arrays;
  }();
  std::vector<Numbers> results;
  const auto body = on_rank(ranks_with_device().front(), flow<int>(affine("map", 1, 1)));
  const DriverCalls calls = calls_during([&] { results = results_of<Numbers>(kept, body); });
  CHECK(calls.buffers < 1500);
  for (int first = 1; const Numbers& result : results) {
    CHECK(result.view().front() == std::exchange(first, first + 100));
  }
}

TEST_CASE("each rank builds a source once, and not on a worker" * doctest::test_suite("live")) {
  FlowModel fresh = affine("fresh", 1, 1);
  fresh.source += "// No other case has this source.";
  const DriverCalls calls = calls_during([&] {
    rows_from(make_rows(20, 3), pipeline(flow<int>(fresh), flow<int>(fresh)));
    rows_from(make_rows(20, 3), flow<int>(fresh));
  });
  CHECK(calls.builds == std::ssize(ranks_with_device()));
  CHECK(calls.builds_on_workers == 0);
}

TEST_CASE("a worker goes on with other ages while the device is busy" *
          doctest::test_suite("live")) {
  if (!overlaps_ages()) {
    return;
  }
  std::atomic<int> begun = 0;
  int begun_by_first_result = 0;
  const auto begin = [&begun](Row row) {
    ++begun;
    return row;
  };
  const auto end = [&](const Numbers& /*numbers*/, Firing& firing) {
    begun_by_first_result = firing.age() == 0 ? begun.load() : begun_by_first_result;
    return 0;
  };
  const Rank rank = ranks_with_device().front();
  results_of<int>(make_rows(3, 1'000'000),
                  on_rank(rank, pipeline(begin, flow<int>(counter(100)), end)));
  CHECK((runtime().rank() != rank || begun_by_first_result > 1));
}

}  // namespace
}  // namespace tagflow::testing
