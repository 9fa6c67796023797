#include "trace/trace_file.hpp"

#include <fmt/core.h>
#include <pthread.h>
#include <sys/file.h>
#include <unistd.h>
#include <tagflow/graph/error.hpp>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <map>
#include <system_error>
#include <utility>

namespace tagflow::detail {

struct TraceFile::History {
  std::weak_ptr<TraceFile> in_use;
  std::atomic<std::uint32_t> runs = 0;
};

namespace {

constexpr std::size_t most_unwritten_bytes = std::size_t{16} << 20;

std::string describe_write_error(const std::string& path) {
  return fmt::format("cannot write the trace to \"{}\": {}", path,
                     std::generic_category().message(errno));
}

/// False for a pipe or a device too.
bool has_content(const std::string& path) {
  std::error_code error;
  return std::filesystem::file_size(path, error) > 0 && !error;
}

/// Keeps other processes from the file until it is closed, where the file system can.
void claim(int descriptor, const std::string& path, bool empties) {
  if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw Error(
        fmt::format("cannot write the trace to \"{}\": another process is writing it", path));
  }
  if (empties && ftruncate(descriptor, 0) != 0) {
    throw Error(describe_write_error(path));
  }
}

bool write_all(std::FILE* file, std::span<const std::byte> bytes) {
  return std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
}

/// A reader that has gone, or a limit on the file's size, then gives an error and not a signal.
void block_write_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGPIPE);
  sigaddset(&signals, SIGXFSZ);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

}  // namespace

bool is_trace(const std::string& path) {
  std::string start(trace_magic.size(), '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start == trace_magic;
}

std::shared_ptr<TraceFile> TraceFile::open(const std::string& path, Complaint complain) {
  static std::mutex mutex;
  static std::map<std::filesystem::path, History> histories;
  const std::scoped_lock lock(mutex);
  std::error_code ignored;
  History& history = histories[std::filesystem::absolute(path, ignored).lexically_normal()];
  std::shared_ptr<TraceFile> file = history.in_use.lock();
  if (!file) {
    file = std::make_shared<TraceFile>(path, history, std::move(complain));
    history.in_use = file;
  }
  return file;
}

TraceFile::TraceFile(std::string path, History& history, Complaint complain)
    : path_(std::move(path)),
      history_(history),
      complain_(std::move(complain)),
      file_(nullptr, std::fclose) {
  if (!has_content(path_)) {
    history_.runs = 0;
  } else if (!is_trace(path_)) {
    // A slip on the command line must not cost the user an input.
    throw Error(
        fmt::format("cannot write the trace to \"{}\": it holds something else; remove it, or name "
                    "another file",
                    path_));
  }
  const bool is_new = history_.runs == 0;
  file_.reset(std::fopen(path_.c_str(), "abe"));
  if (file_ && std::filesystem::is_regular_file(path_)) {
    claim(fileno(file_.get()), path_, is_new);
  }
  // Unbuffered, nothing is left for `fclose` to write on a thread that a signal could end.
  if (!file_ || std::setvbuf(file_.get(), nullptr, _IONBF, 0) != 0 ||
      (is_new && !write_all(file_.get(), encode_file_header()))) {
    throw Error(describe_write_error(path_));
  }
  writer_ = std::jthread([this](const std::stop_token& stop) { write_entries(stop); });
}

std::uint32_t TraceFile::next_run() {
  return history_.runs++;
}

void TraceFile::append(std::uint32_t run, TraceBlock block) {
  const std::scoped_lock lock(mutex_);
  unwritten_bytes_ += block_header_size + block.content.size();
  entries_.push_back({run, std::move(block)});
  changed_.notify_all();
}

bool TraceFile::has_room() const {
  const std::scoped_lock lock(mutex_);
  return unwritten_bytes_ < most_unwritten_bytes;
}

void TraceFile::flush() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return unwritten_bytes_ == 0; });
}

void TraceFile::write_entries(const std::stop_token& stop) {
  pthread_setname_np(pthread_self(), "tagflow trace");
  block_write_signals();
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [this] { return !entries_.empty(); })) {
    std::deque<Entry> taken = std::exchange(entries_, {});
    const std::size_t taken_bytes = unwritten_bytes_;
    lock.unlock();
    if (!has_failed_ && !write(taken)) {
      has_failed_ = true;
      complain_(describe_write_error(path_) + "; the trace ends here");
    }
    taken.clear();
    lock.lock();
    unwritten_bytes_ -= taken_bytes;
    changed_.notify_all();
  }
}

bool TraceFile::write(const std::deque<Entry>& entries) {
  return std::ranges::all_of(entries, [this](const Entry& entry) {
    const std::span<const std::byte> content = entry.block.content.view();
    const BlockHeader header{.kind = static_cast<std::uint32_t>(entry.block.kind),
                             .run = entry.run,
                             .lane = entry.block.lane,
                             .size = static_cast<std::uint32_t>(content.size()),
                             .content_checksum = block_checksum(content)};
    return write_all(file_.get(), encode(header)) && write_all(file_.get(), content);
  });
}

}  // namespace tagflow::detail
