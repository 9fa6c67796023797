// Wrong programs. CMakeLists.txt compiles each on its own, and reads the compiler's message.

#include <tagflow/tagflow.hpp>

#include <string>
#include <vector>

void misuse(tagflow::Runtime& runtime) {
  using namespace tagflow;
  const auto numbers = from(std::vector{1, 2, 3});
  const auto same = [](int n) { return n; };
  const auto running_sum = [sum = 0](int n) mutable { return sum += n; };
  const auto split = [](int n, int /*parts*/) { return std::vector{n}; };
  const auto merge = [](std::vector<int> parts) { return parts.front(); };
  const auto ignore = [](int /*n*/) {};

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
#endif
}
