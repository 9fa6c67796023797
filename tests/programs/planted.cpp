// Programs for the tests of traces, most with a fault planted in them: `test-planted NAME [ITEMS]`.
// Rank 0 prints each run's report, as a line `NODE<tab>COUNT<tab>...` for each node.

#include <unistd.h>
#include <tagflow/tagflow.hpp>

#include <chrono>
#include <cstdlib>
#include <ctime>
#include <functional>
#include <iostream>
#include <map>
#include <numeric>
#include <ranges>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

using namespace tagflow;
using namespace std::chrono_literals;

/// By the thread's own processor time, so that it takes longer without a core.
void compute_for(std::chrono::microseconds time) {
  const auto used = [] {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return std::chrono::seconds(now.tv_sec) + std::chrono::nanoseconds(now.tv_nsec);
  };
  for (const auto end = used() + time; used() < end;) {
  }
}

auto taking(std::chrono::microseconds time) {
  return [time](int item) {
    compute_for(time);
    return item;
  };
}

auto counting_to(int items) {
  return source("count", [next = 0, items]() mutable {
    return next < items ? std::optional(next++) : std::nullopt;
  });
}

auto dropping() {
  return sink("drop", [](int /*item*/) {});
}

Report plain(Runtime& runtime, int items) {
  return runtime.run(pipeline(counting_to(items), farm(stage("work", taking(2ms))), dropping()));
}

Report slow_stage(Runtime& runtime, int items) {
  return runtime.run(pipeline(counting_to(items), farm(stage("work", taking(100us))),
                              stage("track", taking(3ms)), dropping()));
}

Report slow_sink(Runtime& runtime, int items) {
  return runtime.run(pipeline(counting_to(items), farm(stage("work", taking(100us))),
                              sink("store", [](int /*item*/) { compute_for(3ms); })));
}

Report blocked(Runtime& runtime, int items) {
  const auto fetch = [](int item) {
    usleep(3000);
    return item;
  };
  return runtime.run(pipeline(counting_to(items), farm(stage("fetch", fetch)),
                              farm(stage("work", taking(100us))), dropping()));
}

Report fat_token(Runtime& runtime, int items) {
  const auto inflate = [bulk = Buffer(32 << 20)](int /*item*/) { return bulk; };
  const auto deflate = [](const Buffer& bulk) { return static_cast<int>(bulk.size()); };
  return runtime.run(pipeline(counting_to(items), on_rank(0, stage("inflate", inflate)),
                              on_rank(1, stage("deflate", deflate)), dropping()));
}

Report labelled(Runtime& runtime, int items) {
  const auto decode = [](int item, Firing& firing) {
    firing.label("photo " + std::to_string(item) + ".jpg");
    {
      const auto reading = firing.span("read");
      firing.sleep_for(item == 7 ? 200ms : 1ms);
    }
    const auto parsing = firing.span("parse");
    compute_for(1ms);
    return item;
  };
  return runtime.run(pipeline(counting_to(items), farm(stage("decode", decode)),
                              filter([](int item) { return item % 5 != 4; }), dropping()));
}

Report tree(Runtime& runtime, int items) {
  const auto divide = [](int size) { return std::vector{(size / 3) + 1, size - (size / 3) - 1}; };
  const auto add = [](const std::vector<int>& sums) { return sums[0] + sums[1]; };
  const auto is_small = [](int size) { return size <= 2; };
  return runtime.run(pipeline(from(std::vector{items, items / 2}),
                              task_farm(is_small, taking(1ms), divide, add), dropping()));
}

Report parts(Runtime& runtime, int items) {
  const auto split = [](int item, int count) {
    return std::vector<int>(static_cast<std::size_t>(count), item);
  };
  const auto merge = [](const std::vector<int>& all) {
    return std::reduce(all.begin(), all.end());
  };
  return runtime.run(pipeline(counting_to(items), scm(4, split, stage("work", taking(2ms)), merge),
                              sink("print", [](int sum) { std::cout << sum << '\n'; })));
}

Report quick(Runtime& runtime, int items) {
  return runtime.run(pipeline(counting_to(items),
                              farm(stage("double", [](int item) { return item / 2 * 2; })),
                              dropping()));
}

/// It says when its last item has passed, which may be long before the run can end.
Report announcing(Runtime& runtime, int items) {
  const auto announce = [items](int item) {
    if (item + 1 == items) {
      std::cout << "done\n" << std::flush;
    }
  };
  return runtime.run(
      pipeline(counting_to(items), farm([](int item) { return item; }), sink(announce)));
}

Report hostile(Runtime& runtime, int items) {
  const auto work = [](int item, Firing& firing) {
    firing.label("</script><i>\\\xff\x1b[2J&amp;");
    const auto span = firing.span("<!--<script>");
    return taking(200us)(item);
  };
  return runtime.run(
      pipeline(counting_to(items), farm(stage("</script><b>\"x", work)), dropping()));
}

Report failing(Runtime& runtime, int items) {
  const auto work = [items](int item) {
    if (item == items / 2) {
      throw std::runtime_error("a bad item");
    }
    return taking(200us)(item);
  };
  return runtime.run(pipeline(counting_to(items), farm(stage("work", work)), dropping()));
}

Report twice(Runtime& runtime, int items) {
  quick(runtime, items);
  return plain(runtime, items / 2);
}

Report stalling(Runtime& runtime, int items) {
  GraphBuilder graph;
  const auto numbers = graph.add(counting_to(items));
  const auto all = [](int item) { return std::vector{item}; };
  const auto first_three = [](int item) { return std::vector<int>(item < 3 ? 1 : 0, item); };
  const auto many = numbers | flat_map(stage("many", all));
  zip_with(std::plus(), many, numbers | flat_map(stage("few", first_three))) | dropping();
  return runtime.run(graph);
}

void print_report(const Report& report) {
  for (const NodeReport& node : report.nodes) {
    std::cout << node.name;
    for (const std::uint64_t count : node.firings) {
      std::cout << '\t' << count;
    }
    std::cout << '\n';
  }
}

}  // namespace

int main(int argc, char** argv) {
  return run_main(argc, argv, [&](Runtime& runtime) {
    const std::map<std::string, Report (*)(Runtime&, int)> programs{{"blocked", blocked},
                                                                    {"announcing", announcing},
                                                                    {"failing", failing},
                                                                    {"fat-token", fat_token},
                                                                    {"hostile", hostile},
                                                                    {"labelled", labelled},
                                                                    {"parts", parts},
                                                                    {"plain", plain},
                                                                    {"quick", quick},
                                                                    {"slow-sink", slow_sink},
                                                                    {"slow-stage", slow_stage},
                                                                    {"stalling", stalling},
                                                                    {"tree", tree},
                                                                    {"twice", twice}};
    const Report report =
        programs.at(argc > 1 ? argv[1] : "plain")(runtime, argc > 2 ? std::stoi(argv[2]) : 100);
    if (runtime.rank() == 0) {
      print_report(report);
    }
  });
}
