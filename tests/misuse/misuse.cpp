// Wrong programs. CMakeLists.txt compiles each on its own, and reads the compiler's message.

#include <tagflow/fields.hpp>
#include <tagflow/filters.hpp>
#include <tagflow/tagflow.hpp>

#include <chrono>
#include <string>
#include <vector>

void misuse(tagflow::Runtime& runtime) {
  using namespace tagflow;
  using namespace tagflow::filters;
  const auto numbers = from(std::vector{1, 2, 3});
  const auto same = [](int n) { return n; };
  const auto running_sum = [sum = 0](int n) mutable { return sum += n; };
  const auto split = [](int n, int /*parts*/) { return std::vector{n}; };
  const auto merge = [](std::vector<int> parts) { return parts.front(); };
  const auto listed = [](int n) { return std::vector{n}; };
  const auto ignore = [](int /*n*/) {};
  fields::FieldProgram program;
  const auto level = program.field<int>("level");

#if defined(STATE_IN_FARM)
  runtime.run(pipeline(numbers, farm(running_sum), ignore));
#elif defined(STATE_IN_SCM)
  runtime.run(pipeline(numbers, scm(2, split, pipeline(same, running_sum), merge), ignore));
#elif defined(DEFERRED_IN_FARM)
  runtime.run(pipeline(numbers, farm(deferred([&] { return same; })), ignore));
#elif defined(SINK_IN_FARM)
  runtime.run(pipeline(numbers, farm(sink(ignore))));
#elif defined(WRONG_TYPE)
  runtime.run(pipeline(numbers, [](std::string text) { return text; }, same, ignore));
#elif defined(NO_SOURCE)
  runtime.run(pipeline(farm(same), ignore));
#elif defined(NO_SINK)
  runtime.run(pipeline(numbers, same));
#elif defined(AFTER_SINK)
  runtime.run(pipeline(numbers, ignore, same));
#elif defined(SOURCE_WITHOUT_END)
  runtime.run(pipeline(source([] { return 1; }), ignore));
#elif defined(WRONG_SPLIT)
  runtime.run(pipeline(numbers, scm(2, same, same, merge), ignore));
#elif defined(WRONG_HANDLER)
  runtime.run(pipeline(numbers, recover(same, same), ignore));
#elif defined(NO_SUBSTITUTE_IN_SCM)
  runtime.run(
      pipeline(numbers, scm(2, split, recover(same, [](int, const Error&) {}), merge), ignore));
#elif defined(FILTER_IN_SCM)
  runtime.run(pipeline(numbers, scm(2, split, farm(filter(same)), merge), ignore));
#elif defined(FLAT_MAP_IN_BRANCH)
  runtime.run(pipeline(numbers, branch(same, flat_map(listed), same), ignore));
#elif defined(FLAT_MAP_WITHOUT_RANGE)
  runtime.run(pipeline(numbers, flat_map(same), ignore));
#elif defined(SLIDING_IN_FARM)
  runtime.run(pipeline(numbers, farm(sliding(2)), merge, ignore));
#elif defined(ITERMEM_IN_FARM)
  runtime.run(pipeline(numbers, farm(itermem(0, std::identity())), ignore));
#elif defined(ITERMEM_WITHOUT_PAIR)
  runtime.run(pipeline(numbers, itermem(0, &std::pair<int, int>::first), ignore));
#elif defined(UNEQUAL_SIDES)
  runtime.run(pipeline(numbers, branch(same, same, listed), ignore));
#elif defined(UNEQUAL_FALLBACK)
  runtime.run(pipeline(numbers, deadline(std::chrono::seconds(1), same, listed), ignore));
#elif defined(LIVE_STAGE)
  runtime.run(pipeline(numbers, live({.deadline = std::chrono::seconds(1)}, same), ignore));
#elif defined(WRONG_CONDITION)
  runtime.run(pipeline(numbers, filter(listed), ignore));
#elif defined(LOOP_CHANGES_TYPE)
  runtime.run(pipeline(numbers, loop_while(same, listed), ignore));
#elif defined(STATE_IN_LOOP)
  runtime.run(pipeline(numbers, loop_while(same, running_sum), ignore));
#elif defined(DATA_FARM_WITHOUT_VECTOR)
  runtime.run(pipeline(numbers, data_farm(same, 0, std::plus()), ignore));
#elif defined(WRONG_ACCUMULATE)
  runtime.run(pipeline(numbers, listed, data_farm(same, 0, same), ignore));
#elif defined(WRONG_DIVIDE)
  runtime.run(pipeline(numbers, task_farm(same, same, same, merge), ignore));
#elif defined(WRONG_COMBINE)
  runtime.run(pipeline(numbers, task_farm(same, same, listed, same), ignore));
#elif defined(TAKING_SHARED_ITEMS)
  const auto boxes = GraphBuilder().add(numbers) | [](int n) { return std::make_unique<int>(n); };
  boxes | [](std::unique_ptr<int> box) { return *box; } | ignore;
#elif defined(UNSENDABLE_SHARED)
  shared(&runtime);
#elif defined(BODY_LACKS_PARAMETER)
  program.kernel("Copy").fetch(level(0)).store(level(1)).body(ignore);
#elif defined(BODY_RETURNS)
  program.kernel("Look").fetch(level(0)).body(same);
#elif defined(FILTER_GRAPH_IN_FARM)
  runtime.run(pipeline(numbers, farm(identity_filter<int>()), ignore));
#elif defined(FILTER_GRAPH_IN_BRANCH)
  runtime.run(pipeline(numbers, branch(same, identity_filter<int>(), same), ignore));
#elif defined(WRONG_FILTER_ITEM)
  runtime.run(pipeline(numbers, identity_filter<std::string>(), ignore));
#elif defined(UNLIKE_FILTERS)
  pipeline(identity_filter<int>(), identity_filter<float>());
#elif defined(STATE_IN_STATELESS_FILTER)
  stateless_filter<int, int>(
      "sum", {},
      [sum = 0](InputTape<int>& in, OutputTape<int>& out) mutable { out.push(sum += in.pop()); });
#elif defined(PLAIN_TAPES_IN_SIMD_FILTER)
  simd_filter<int, int>("same", {},
                        [](InputTape<int>& in, OutputTape<int>& out) { out.push(in.pop()); });
#elif defined(WRONG_MODULE_RESULT)
  Module<int, float>(runtime, same);
#endif
}
