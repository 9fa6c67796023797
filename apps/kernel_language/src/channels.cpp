#include <tagflow/kernel_language/detail/channels.hpp>

#include <fmt/core.h>
#include <tagflow/graph/error.hpp>
#include <tagflow/graph/output_file.hpp>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>

namespace tagflow::detail::p2g {

/// Shared by the kernels that write one file, which take turns.
class OutputStream {
 public:
  explicit OutputStream(std::string path) : path_(std::move(path)) {}

  void open() {
    if (!file_ && path_ != standard_stream) {
      file_.emplace(path_);
    }
  }

  /// Null for standard output.
  OutputFile* file() { return file_ ? &*file_ : nullptr; }

 private:
  std::string path_;
  std::optional<OutputFile> file_;
};

namespace {

/// Through <cstdio>, so that it keeps its order with what C++ blocks print. Flushes, so that a
/// reader sees each age at once, and a full disk fails the age that met it.
void print(std::span<const std::byte> bytes) {
  if ((!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), stdout) != bytes.size()) ||
      std::fflush(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
  }
}

/// The body of a kernel that writes to a file. What has been printed has no position to go back to.
class OutputWriter {
 public:
  explicit OutputWriter(OutputStream& stream) {
    stream.open();
    file_ = stream.file();
  }

  void operator()(const fields::Array<std::uint8_t, 1>& added) const {
    const std::span<const std::byte> bytes = std::as_bytes(added.view());
    file_ != nullptr ? file_->write(bytes) : print(bytes);
  }

  void finish(Firing& firing) const {
    if (file_ != nullptr) {
      file_->finish(firing);
    }
  }

  FilePosition checkpoint() const {
    return file_ != nullptr ? file_->checkpoint() : FilePosition();
  }

  void resume(const FilePosition& position) const {
    if (file_ != nullptr) {
      file_->resume(position);
    }
  }

 private:
  OutputFile* file_ = nullptr;
};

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
      .body(deferred([stream = stream_] { return OutputWriter(*stream); }));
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
