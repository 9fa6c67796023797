#include <tagflow/graph/open_file.hpp>

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>
#include <tagflow/graph/error.hpp>
#include <tagflow/graph/output_diversion.hpp>

#include <cerrno>
#include <mutex>
#include <set>
#include <stdexcept>
#include <system_error>

namespace tagflow::detail {
namespace {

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
  return S_ISREG(file.status().st_mode) && read_marks().files.contains(identity_of(file));
}

}  // namespace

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

FileDescriptor::FileDescriptor(int number) : number_(number) {
  if (number < 0) {
    throw std::system_error(errno, std::generic_category());
  }
}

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

void FileDescriptor::write(std::span<const std::byte> bytes) const {
  while (!bytes.empty()) {
    if (const ssize_t count = ::write(number_, bytes.data(), bytes.size()); count >= 0) {
      bytes = bytes.subspan(static_cast<std::size_t>(count));
    } else if (errno == EAGAIN) {
      // Whoever gave us standard output may have made it non-blocking.
      pollfd watched{number_, POLLOUT, 0};
      ::poll(&watched, 1, -1);
    } else if (errno != EINTR) {
      throw std::system_error(errno, std::generic_category());
    }
  }
}

void FileDescriptor::clear() const {
  if (S_ISREG(status().st_mode) && ::ftruncate(number_, 0) != 0) {
    throw std::system_error(errno, std::generic_category());
  }
}

void FileDescriptor::close() {
  if (::close(std::exchange(number_, -1)) != 0) {
    throw std::system_error(errno, std::generic_category());
  }
}

FileDescriptor open_input(const std::filesystem::path& path) {
  return FileDescriptor(is_standard_stream(path)
                            ? ::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                            : ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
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
