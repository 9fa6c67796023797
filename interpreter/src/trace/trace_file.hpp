#pragma once

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>
#include <thread>

#include "trace/block.hpp"

namespace tagflow::detail {

/// The file of a trace, on rank 0. A thread of its own writes it, so that a slow disk holds up no
/// worker. Thread-safe.
class TraceFile {
 public:
  /// Gets one sentence, on that thread, if the file stops taking blocks. The run goes on.
  using Complaint = std::function<void(const std::string&)>;

  /// A process empties a file when it first opens it, and later adds to it. Throws Error if it
  /// cannot be written, is in use, or holds something other than a trace.
  static std::shared_ptr<TraceFile> open(const std::string& path, Complaint complain);

  /// What a process remembers of a file that it has opened.
  struct History;

  TraceFile(std::string path, History& history, Complaint complain);

  std::uint32_t next_run();

  /// It takes any block, but only while it `has_room` should ranks be asked for more.
  void append(std::uint32_t run, TraceBlock block);
  bool has_room() const;

  /// Returns when all that has been appended is with the system.
  void flush();

 private:
  struct Entry {
    std::uint32_t run = 0;
    TraceBlock block;
  };

  void write_entries(const std::stop_token& stop);
  bool write(const std::deque<Entry>& entries);

  std::string path_;
  History& history_;
  Complaint complain_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  bool has_failed_ = false;

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<Entry> entries_;
  /// Those that are being written count too.
  std::size_t unwritten_bytes_ = 0;
  std::jthread writer_;
};

/// Whether the file begins as a trace does.
bool is_trace(const std::string& path);

/// One run's part of a trace file.
struct RunTrace {
  std::shared_ptr<TraceFile> file;
  std::uint32_t run = 0;
};

}  // namespace tagflow::detail
