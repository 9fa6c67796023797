#include <tagflow/kernel_language/detail/timer.hpp>

namespace tagflow::detail::p2g {
namespace {

std::chrono::steady_clock::time_point start_of_run;

}  // namespace

void start_clock() {
  start_of_run = std::chrono::steady_clock::now();
}

Now::operator Moment() const {
  return {std::chrono::steady_clock::now() - start_of_run};
}

}  // namespace tagflow::detail::p2g
