#include "checkpoints/checkpoint_file.hpp"

#include <fmt/core.h>
#include <tagflow/graph/error.hpp>
#include <tagflow/graph/file_position.hpp>

#include <stdexcept>
#include <utility>

#include "storage/stored_file.hpp"
#include "text/standard_streams.hpp"

namespace tagflow::detail {
namespace {

constexpr StoredFormat checkpoint_format{.magic =
                                             "TAGFLOW\x1a"
                                             "CKP\n",
                                         .noun = "checkpoint"};

/// Longer than any write.
constexpr std::chrono::hours all_the_time_it_takes(24 * 365);

}  // namespace

class CheckpointFile::RunStore final : public CheckpointStore {
 public:
  RunStore(CheckpointFile& file, std::uint64_t number) : file_(file), number_(number) {}

  void keep(SavedRun run) override { file_.keep(number_, std::move(run)); }
  void complete(SavedRun run) override { file_.complete(number_, std::move(run)); }

  bool is_busy() override {
    const std::scoped_lock lock(file_.mutex_);
    return !file_.await_write({});
  }

  void wait() override {
    const std::scoped_lock lock(file_.mutex_);
    file_.await_write(all_the_time_it_takes);
  }

  std::optional<std::string> failure() override {
    const std::scoped_lock lock(file_.mutex_);
    return file_.failure_;
  }

 private:
  CheckpointFile& file_;
  std::uint64_t number_;
};

CheckpointFile::CheckpointFile(std::string path, const std::string& identity,
                               Clock::duration period)
    : path_(std::move(path)), period_(period) {
  try {
    lock_ = std::make_unique<LockFile>(path_ + ".lock");
    const std::optional<Parcel> stored = read_stored(path_, checkpoint_format);
    contents_ = stored ? unpack<Checkpoint>(*stored) : Checkpoint{.identity = identity};
    if (contents_.identity != identity) {
      throw std::runtime_error(
          fmt::format("it was made by another command ({}); run that, or delete the checkpoint to "
                      "start afresh",
                      contents_.identity));
    }
  } catch (const std::exception& error) {
    throw Error(fmt::format("cannot use the checkpoint \"{}\": {}", path_, error.what()));
  }
}

CheckpointFile::~CheckpointFile() {
  const bool is_done = !is_held_ && runs_begun_ > 0 && runs_completed_ == runs_begun_ &&
                       contents_.runs.size() <= runs_begun_ &&
                       std::uncaught_exceptions() == exceptions_at_start_;
  try {
    await_write(all_the_time_it_takes);
    if (is_done) {
      remove_stored(path_);
    } else if (!is_written_) {
      begin_write();
      writing_.get();
    }
  } catch (const std::exception& error) {
    tell_user(fmt::format("warning: cannot {} the checkpoint \"{}\": {}",
                          is_done ? "remove" : "write", path_, error.what()));
  }
}

std::shared_ptr<CheckpointStore> CheckpointFile::begin_run() {
  const std::scoped_lock lock(mutex_);
  // Runs may all be too short for a checkpoint of their own.
  if (!is_written_ && Clock::now() - last_write_ >= period_ && await_write({})) {
    begin_write();
  }
  return std::make_shared<RunStore>(*this, runs_begun_++);
}

void CheckpointFile::keep(std::uint64_t number, SavedRun run) {
  const std::scoped_lock lock(mutex_);
  await_write(all_the_time_it_takes);
  contents_.runs[number] = std::move(run);
  begin_write();
}

void CheckpointFile::complete(std::uint64_t number, SavedRun run) {
  const std::scoped_lock lock(mutex_);
  contents_.runs[number] = std::move(run);
  is_written_ = false;
  ++runs_completed_;
}

void CheckpointFile::begin_write() {
  is_written_ = true;
  last_write_ = Clock::now();
  writing_ = std::async(std::launch::async, [path = path_, contents = contents_] {
    try {
      sync_marked_outputs();
    } catch (const std::runtime_error&) {
      rethrow_after("an output cannot be brought to its disk");
    }
    write_stored(path, checkpoint_format, pack(contents));
  });
}

bool CheckpointFile::await_write(Clock::duration patience) {
  if (writing_.valid() && writing_.wait_for(patience) == std::future_status::ready) {
    try {
      writing_.get();
    } catch (...) {
      failure_ =
          fmt::format("cannot write the checkpoint \"{}\": {}; any earlier one is still there",
                      path_, current_exception_message());
    }
  }
  return !writing_.valid();
}

}  // namespace tagflow::detail
