#include <tagflow/graph/open_file.hpp>

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>
#include <tagflow/graph/error.hpp>
#include <tagflow/graph/output_diversion.hpp>
#include <tagflow/graph/read.hpp>

#include <array>
#include <cerrno>
#include <mutex>
#include <set>
#include <stdexcept>
#include <system_error>

namespace tagflow::detail {
namespace {

/// The most that Linux grants by default. A large item then crosses in a few steps, not dozens.
constexpr int pipe_capacity = 1 << 20;

struct ReadMarks {
  std::mutex mutex;
  std::multiset<ReadMark::Identity> files;
};

ReadMarks& read_marks() {
  static ReadMarks all;
  return all;
}

ReadMark::Identity identity_of(const FileDescriptor& file) {
  const struct stat status = file.status();
  return {status.st_dev, status.st_ino};
}

bool is_being_read(const FileDescriptor& file) {
  const std::scoped_lock lock(read_marks().mutex);
  return file.is_regular() && read_marks().files.contains(identity_of(file));
}

}  // namespace

void throw_errno() {
  throw std::system_error(errno, std::generic_category());
}

bool is_standard_stream(const std::filesystem::path& path) {
  return path.native() == "-";
}

std::string input_name(const std::filesystem::path& path) {
  return is_standard_stream(path) ? "standard input" : '"' + path.string() + '"';
}

std::string output_name(const std::filesystem::path& path) {
  return is_standard_stream(path) ? "standard output" : input_name(path);
}

void rethrow_after(const std::string& preamble) {
  try {
    throw;
  } catch (const CancelledError&) {
    throw;
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(preamble + ": " + error.what());
  }
}

FileDescriptor::FileDescriptor(int number) : number_(or_errno(number)) {}

FileDescriptor::~FileDescriptor() {
  if (number_ >= 0) {
    ::close(number_);
  }
}

struct stat FileDescriptor::status() const noexcept {
  struct stat result{};
  ::fstat(number_, &result);
  return result;
}

std::uint64_t FileDescriptor::seek(std::int64_t offset, int whence) const {
  return static_cast<std::uint64_t>(or_errno(::lseek(number_, offset, whence)));
}

std::size_t FileDescriptor::read_at(std::uint64_t offset, std::span<std::byte> bytes) const {
  const ssize_t count = ::pread(number_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
  return static_cast<std::size_t>(or_errno(count));
}

void FileDescriptor::write(std::span<const std::byte> bytes) const {
  while (!bytes.empty()) {
    if (const ssize_t count = ::write(number_, bytes.data(), bytes.size()); count >= 0) {
      bytes = bytes.subspan(static_cast<std::size_t>(count));
    } else if (errno == EAGAIN) {
      // Whoever gave us standard output may have made it non-blocking.
      pollfd watched{number_, POLLOUT, 0};
      ::poll(&watched, 1, -1);
    } else if (errno != EINTR) {
      throw_errno();
    }
  }
}

void FileDescriptor::clear() const {
  if (is_regular()) {
    or_errno(::ftruncate(number_, 0));
  }
}

void FileDescriptor::close() {
  or_errno(::close(std::exchange(number_, -1)));
}

FileDescriptor open_input(const std::filesystem::path& path) {
  FileDescriptor file(is_standard_stream(path)
                          ? ::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                          : ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  const mode_t mode = file.status().st_mode;
  if (S_ISDIR(mode)) {
    throw std::runtime_error("it is a folder; name a file");
  }
  if (S_ISFIFO(mode)) {
    ::fcntl(file.number(), F_SETPIPE_SZ, pipe_capacity);  // A refusal costs only speed.
  }
  return file;
}

std::string read_small_file(const std::filesystem::path& path) {
  constexpr std::size_t most_bytes = std::size_t{4} << 20;
  const FileDescriptor file = open_input(path);
  std::string text;
  std::array<char, 16384> chunk{};
  const std::span room = std::as_writable_bytes(std::span(chunk));
  while (const std::size_t count = read_some(file.number(), room, {}).value_or(0)) {
    text.append(chunk.data(), count);
    if (text.size() > most_bytes) {
      throw std::runtime_error("it is longer than the limit of 4 MiB");
    }
  }
  return text;
}

FileDescriptor open_output(const std::filesystem::path& path) {
  const char* name = OutputDiversion::is_on() ? "/dev/null" : path.c_str();
  FileDescriptor file(is_standard_stream(path)
                          ? ::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
                          : ::open(name, O_WRONLY | O_CREAT | O_CLOEXEC, 0666));
  if (is_being_read(file)) {
    throw std::runtime_error("it is being read; choose another name for the output");
  }
  return file;
}

ReadMark::ReadMark(const FileDescriptor& file) : identity_(identity_of(file)) {
  const std::scoped_lock lock(read_marks().mutex);
  read_marks().files.insert(identity_);
}

ReadMark::~ReadMark() {
  const std::scoped_lock lock(read_marks().mutex);
  read_marks().files.extract(identity_);
}

}  // namespace tagflow::detail
