#include <tagflow/kernel_language/detail/channels.hpp>

#include <fmt/core.h>
#include <tagflow/graph/error.hpp>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>

namespace tagflow::detail::p2g {

/// Shared by the kernels that write one file, which take turns. It uses <cstdio>, so that what it
/// writes to standard output keeps its order with what C++ blocks print.
class OutputStream {
 public:
  explicit OutputStream(std::string path) : path_(std::move(path)) {}
  OutputStream(const OutputStream&) = delete;
  OutputStream& operator=(const OutputStream&) = delete;

  ~OutputStream() {
    if (file_ != nullptr && file_ != stdout) {
      std::fclose(file_);
    }
  }

  void open() {
    if (file_ == nullptr) {
      file_ = path_ == standard_stream ? stdout : std::fopen(path_.c_str(), "wbe");
    }
    check(file_ != nullptr);
  }

  /// Flushes, so that a reader sees each age at once, and a full disk fails the age that met it.
  void write(std::span<const std::uint8_t> bytes) const {
    check(bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), file_) == bytes.size());
    check(std::fflush(file_) == 0);
  }

 private:
  void check(bool has_succeeded) const {
    if (!has_succeeded) {
      const int reason = errno;
      throw std::system_error(reason, std::generic_category(),
                              path_ == standard_stream ? "cannot write to standard output"
                                                       : fmt::format("cannot write \"{}\"", path_));
    }
  }

  std::string path_;
  std::FILE* file_ = nullptr;
};

namespace {

/// Devices and pipes are never the same: writing one destroys nothing.
bool is_same_file(const std::filesystem::path& one, const std::filesystem::path& other) {
  std::error_code failure;
  if (exists(one, failure)) {
    return is_regular_file(one, failure) && equivalent(one, other, failure);
  }
  return one.lexically_normal() == other.lexically_normal();
}

}  // namespace

fields::Field<std::uint8_t, 1> Output::bytes_of(const std::string& kernel, int ages) const {
  const std::string name = fmt::format("{} of {}", name_, kernel);
  auto bytes = program_->set<std::uint8_t>(name, {.ages = ages});
  program_->kernel("write " + name)
      .fetch(at_own_ages(bytes, ages))
      .run(deferred([stream = stream_] {
        stream->open();
        return
            [stream](const fields::Array<std::uint8_t, 1>& added) { stream->write(added.view()); };
      }));
  return bytes;
}

Output Channels::output(const std::string& name, const std::string& path) {
  note_path(path, Direction::out);
  return {*program_, name, std::make_shared<OutputStream>(path)};
}

void Channels::note_path(const std::string& path, Direction direction) {
  if (path == standard_stream) {
    return;
  }
  for (const auto& [other, other_direction] : paths_) {
    const bool is_written = direction == Direction::out || other_direction == Direction::out;
    if (is_written && is_same_file(path, other)) {
      throw UsageError(fmt::format("\"{}\" is the file of two fields, and one writes it", path));
    }
  }
  paths_.emplace_back(path, direction);
}

}  // namespace tagflow::detail::p2g
