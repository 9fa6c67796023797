#include <tagflow/graph/firing.hpp>

#include <exception>

namespace tagflow {

void Firing::call_and_rethrow(const std::function<void()>& call) {
  std::exception_ptr failure;
  call_elsewhere([&] {
    try {
      call();
    } catch (...) {
      failure = std::current_exception();
    }
  });
  if (failure) {
    std::rethrow_exception(failure);
  }
}

}  // namespace tagflow
