#pragma once

// `file`, `stdin` and `stdout` fields. Each is ordinary fields, and kernels on rank 0.

#include <tagflow/graph/buffer.hpp>
#include <tagflow/kernel_language/detail/input_stream.hpp>
#include <tagflow/skeletons/fields/field_program.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace tagflow::detail::p2g {

/// The path of standard input and output.
inline constexpr const char* standard_stream = "-";

/// All of `field`, which has so many ages, at those of the kernel that uses it.
template <class T, Form form>
fields::Selection<T, form> at_own_ages(fields::Selection<T, form> field, int ages) {
  for (std::size_t level = 0; std::cmp_less(level, ages); ++level) {
    field = field(fields::AgeVariable{level});
  }
  return field;
}

class OutputStream;

/// A file that kernels write to.
class Output {
 public:
  Output(fields::FieldProgram& program, std::string name, std::shared_ptr<OutputStream> stream)
      : program_(&program), name_(std::move(name)), stream_(std::move(stream)) {}

  /// Adds a set for the bytes of `kernel`, which has so many ages, and a kernel that writes them
  /// out. That one takes its turn where `kernel` would if it stored nothing.
  fields::Field<std::uint8_t, 1> bytes_of(const std::string& kernel, int ages) const;

 private:
  fields::FieldProgram* program_;
  std::string name_;
  std::shared_ptr<OutputStream> stream_;
};

/// The body of the kernel that reads a file into a field.
template <class T, std::size_t dimensions>
class InputReader {
  using Value = typename fields::Field<T, dimensions>::Value;

 public:
  InputReader(const std::string& path, fields::FieldOptions unit)
      : stream_(path), unit_(std::move(unit)) {}

  void operator()(fields::Store<Value>& store, fields::Instance instance) {
    const std::optional<Buffer> bytes =
        stream_.read_unit(unit_, dimensions > 0, sizeof(T), instance.firing());
    if (bytes) {
      store.set(value_of(*bytes, std::make_index_sequence<dimensions>()));
    } else {
      instance.mark_last();
    }
  }

  std::uint64_t identity() const { return stream_.identity(); }
  std::uint64_t checkpoint() const { return stream_.position(); }
  void resume(std::uint64_t position) { stream_.go_to(position); }

 private:
  template <std::size_t... sides>
  Value value_of(const Buffer& bytes, std::index_sequence<sides...> /*sides*/) const {
    if constexpr (dimensions == 0) {
      return bytes.view<T>().front();
    } else if constexpr (dimensions == 1) {
      return Value::adopt(bytes, bytes.size() / sizeof(T));
    } else {
      return Value::adopt(bytes, unit_.extents[sides]...);
    }
  }

  InputStream stream_;
  fields::FieldOptions unit_;
};

/// Adds a program's files to it.
class Channels {
 public:
  explicit Channels(fields::FieldProgram& program) : program_(&program) {}

  /// A field that has one unit of the file at each age, or its first unit if it has no ages.
  template <class T, std::size_t dimensions>
  fields::Field<T, dimensions> input(const std::string& name, const std::string& path,
                                     const fields::FieldOptions& unit) {
    // The last record of one dimension may be short, so that field grows.
    const auto field = program_->field<T, dimensions>(
        name, dimensions == 1 ? fields::FieldOptions{.ages = unit.ages} : unit);
    program_->kernel("read " + name)
        .store_if(at_own_ages(field, unit.ages))
        .body(deferred([path, unit] { return InputReader<T, dimensions>(path, unit); }));
    note_path(path, Direction::in);
    return field;
  }

  Output output(const std::string& name, const std::string& path);

 private:
  enum class Direction : std::uint8_t { in, out };

  /// Throws UsageError if one file would be written and also be read, or be written twice.
  void note_path(const std::string& path, Direction direction);

  fields::FieldProgram* program_;
  std::vector<std::pair<std::string, Direction>> paths_;
};

}  // namespace tagflow::detail::p2g
