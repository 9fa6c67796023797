#include "flags/staged_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <system_error>

namespace tagflow::flags {
namespace {

std::string partial_mark() {
  return fmt::format(".partial-{}", ::getpid());
}

[[noreturn]] void fail_to_write(const std::filesystem::path& name, int cause) {
  throw std::system_error(cause, std::generic_category(),
                          fmt::format(R"(cannot write "{}")", name.string()));
}

/// Whether renaming a file to `name` would miss what the user means by it.
bool must_write_through(const std::filesystem::path& name, std::filesystem::file_status old) {
  const bool is_descriptor =
      name == "-" || name.parent_path() == "/dev" || name.parent_path() == "/dev/fd";
  std::error_code ignored;
  return is_descriptor || (exists(old) ? !is_regular_file(old) : is_symlink(name, ignored));
}

}  // namespace

StagedFile::StagedFile(const std::filesystem::path& name) : path_(name) {
  std::error_code ignored;
  const std::filesystem::file_status old = status(name, ignored);
  if (must_write_through(name, old)) {
    return;
  }
  if (exists(old) && ::access(name.c_str(), W_OK) != 0) {
    fail_to_write(name, errno);
  }
  // A link stays, and the file that it leads to is replaced.
  const std::filesystem::path target = exists(old) ? canonical(name) : name;
  path_ =
      target.parent_path() / (target.stem().string() + partial_mark() + name.extension().string());
  const auto mode = exists(old) ? static_cast<mode_t>(old.permissions()) : 0666;
  const int file = ::open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  if (file < 0) {
    fail_to_write(name, errno);
  }
  if (exists(old)) {
    ::fchmod(file, mode);
  }
  ::close(file);
  target_ = target;
}

StagedFile::~StagedFile() {
  if (!target_.empty()) {
    ::unlink(path_.c_str());
  }
}

void StagedFile::commit() {
  if (!target_.empty() && std::rename(path_.c_str(), target_.c_str()) != 0) {
    fail_to_write(target_, errno);
  }
  target_.clear();
}

bool StagedFile::commit_unless_older() {
  std::error_code is_missing;
  if (exists(target_, is_missing)) {
    target_.clear();
    return false;
  }
  commit();
  return true;
}

void under_final_names(const std::function<void()>& action) {
  try {
    action();
  } catch (const std::runtime_error& error) {
    std::string message = error.what();
    const std::size_t mark = message.find(partial_mark());
    if (mark == std::string::npos) {
      throw;
    }
    throw std::runtime_error(message.erase(mark, partial_mark().size()));
  }
}

}  // namespace tagflow::flags
