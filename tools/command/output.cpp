#include "command/output.hpp"

#include <fmt/core.h>
#include <unistd.h>
#include <tagflow/graph/error.hpp>

#include <cerrno>
#include <fstream>
#include <iostream>
#include <system_error>

#include "trace/trace_file.hpp"

namespace tagflow::command {
namespace {

[[noreturn]] void fail_to_write(const std::string& name) {
  throw Error(fmt::format("cannot write {}: {}", name, std::generic_category().message(errno)));
}

void fill_file(const std::filesystem::path& path, const std::string& name,
               const std::function<void(std::ostream&)>& write) {
  std::ofstream file(path, std::ios::binary);
  if (file) {
    write(file);
    file.close();
  }
  if (!file) {
    fail_to_write('"' + name + '"');
  }
}

}  // namespace

void print(std::string_view text) {
  if (!(std::cout << text << std::flush)) {
    fail_to_write("to standard output");
  }
}

void check_is_no_trace(const std::filesystem::path& path) {
  if (is_regular_file(path) && detail::is_trace(path)) {
    throw UsageError(fmt::format("\"{}\" is a trace; name another file with -o", path.string()));
  }
}

void write_output(const std::filesystem::path& path,
                  const std::function<void(std::ostream&)>& write) {
  check_is_no_trace(path);
  // A link, a pipe or a device must not be replaced.
  if (const auto status = symlink_status(path); exists(status) && !is_regular_file(status)) {
    fill_file(path, path, write);
    return;
  }
  const std::filesystem::path draft = fmt::format("{}.{}.part", path.string(), getpid());
  try {
    fill_file(draft, path, write);
    rename(draft, path);
  } catch (...) {
    std::error_code ignored;
    remove(draft, ignored);
    throw;
  }
}

}  // namespace tagflow::command
