#include "flow/files/tables.hpp"

#include <fmt/core.h>
#include <tagflow/graph/open_file.hpp>

#include <cmath>
#include <limits>
#include <stdexcept>

#include "flow/files/text_rows.hpp"

namespace tagflow::flow_app {
namespace {

/// As floats, they fill a quarter of the constant memory that every device has.
constexpr std::size_t most_taps = 4096;

DeviceArray<double> read_table(const std::filesystem::path& path, const std::stop_token& stop) {
  numbers::ByteInput input(path, stop);
  TextRows rows(input);
  std::vector<double> numbers;
  std::size_t height = 0;
  for (std::vector row = rows.next(); !row.empty(); row = rows.next()) {
    numbers.insert(numbers.end(), row.begin(), row.end());
    ++height;
  }
  if (numbers.empty()) {
    throw std::runtime_error("it holds no numbers");
  }
  if (height == 1 && rows.may_have_split_decimals()) {
    throw std::runtime_error(
        "its comma may be a decimal mark; make it a point, or put a space after it");
  }
  for (const double number : numbers) {
    if (std::abs(number) > std::numeric_limits<float>::max()) {
      throw std::runtime_error(fmt::format("{} is too large for a float", number));
    }
  }
  const Shape shape{numbers.size() / height, height};
  return {shape, std::move(numbers)};
}

void require_shape(bool fits, const Shape& shape, std::string_view wanted) {
  if (!fits) {
    throw std::runtime_error(
        fmt::format("it is a table of {} by {}, but {}", shape.height, shape.width, wanted));
  }
}

}  // namespace

DeviceArray<double> read_matrix(const std::filesystem::path& path, const std::stop_token& stop) {
  return numbers::while_reading(path, [&] {
    DeviceArray<double> matrix = read_table(path, stop);
    const Shape shape = matrix.shape();
    require_shape(shape.width == shape.height, shape, "the matrix must be square");
    return matrix;
  });
}

std::vector<double> read_taps(const std::filesystem::path& path) {
  return numbers::while_reading(path, [&] {
    const DeviceArray<double> taps = read_table(path, {});
    const Shape shape = taps.shape();
    require_shape((shape.width == 1 || shape.height == 1) && taps.size() <= most_taps, shape,
                  fmt::format("taps are one row or one column, of up to {}", most_taps));
    return taps.to_vector();
  });
}

std::vector<double> read_sections(const std::filesystem::path& path) {
  return numbers::while_reading(path, [&] {
    const DeviceArray<double> table = read_table(path, {});
    require_shape(table.shape().width == 6, table.shape(), "each row must be b0 b1 b2 a0 a1 a2");
    for (std::size_t row = 0; row < table.shape().height; ++row) {
      if (table.view()[(6 * row) + 3] == 0) {
        throw std::runtime_error(fmt::format("a0 is 0 in section {}", row + 1));
      }
    }
    return table.to_vector();
  });
}

}  // namespace tagflow::flow_app
