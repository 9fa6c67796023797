#include <tagflow/kernel_language/detail/arithmetic.hpp>

#include <fmt/core.h>
#include <tagflow/graph/box.hpp>
#include <tagflow/graph/error.hpp>

#include <limits>

namespace tagflow::detail::p2g {

void refuse_number(const std::string& number) {
  throw UsageError(fmt::format("the params lead to {}, which is out of range", number));
}

std::int64_t calculate(std::int64_t left, char operation, std::int64_t right) {
  std::int64_t result = 0;
  bool fails = false;
  if (operation == '+') {
    fails = __builtin_add_overflow(left, right, &result);
  } else if (operation == '-') {
    fails = __builtin_sub_overflow(left, right, &result);
  } else if (operation == '*') {
    fails = __builtin_mul_overflow(left, right, &result);
  } else if (right == 0 || left == std::numeric_limits<std::int64_t>::min()) {
    fails = true;
  } else {
    result = operation == '/' ? left / right : left % right;
  }
  if (fails) {
    refuse_number(fmt::format("{} {} {}", left, operation, right));
  }
  return result;
}

std::int64_t fixed_extent(std::int64_t extent, std::string_view owner) {
  if (extent < 1 || extent >= endless) {
    throw UsageError(fmt::format("the params give \"{}\" an extent of {}; it must be from 1 to {}",
                                 owner, extent, endless - 1));
  }
  return extent;
}

Rank rank(std::int64_t number) {
  if (number < 0 || !std::in_range<Rank>(number)) {
    refuse_number(fmt::format("rank {}", number));
  }
  return static_cast<Rank>(number);
}

}  // namespace tagflow::detail::p2g
