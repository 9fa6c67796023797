// A skeleton that Tagflow does not have, written with the graph builder.

#include <tagflow/tagflow.hpp>

#include <algorithm>
#include <cstdio>
#include <string>
#include <vector>

namespace {

/// Gives each item to two skeletons at once, and keeps the result with the lower `cost`.
template <class Cost, class First, class Second>
tagflow::Skeleton auto better_of(Cost cost, First first, Second second) {
  return tagflow::make_skeleton([=](const auto& items) {
    const auto choose = [cost](auto one, auto other) {
      return cost(other) < cost(one) ? std::move(other) : std::move(one);
    };
    auto firsts = items | first;
    auto seconds = items | second;
    return tagflow::zip_with(choose, std::move(firsts), std::move(seconds));
  });
}

std::string as_it_is(const std::string& text) {
  return text;
}

std::string as_runs(const std::string& text) {
  std::string runs;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find_first_not_of(text[start], start), text.size());
    runs += std::to_string(end - start) + text[start];
    start = end;
  }
  return runs;
}

}  // namespace

int main(int argc, char** argv) {
  using namespace tagflow;
  return run_main(argc, argv, [](Runtime& runtime) {
    const auto length = [](const std::string& text) { return text.size(); };
    runtime.run(pipeline(from(std::vector<std::string>{"aaaaaab", "abc"}),
                         farm(better_of(length, as_it_is, as_runs)),
                         [](const std::string& text) { std::puts(text.c_str()); }));
  });
}
