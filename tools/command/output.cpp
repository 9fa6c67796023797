#include "command/output.hpp"

#include <fmt/core.h>
#include <tagflow/graph/error.hpp>

#include <cerrno>
#include <fstream>
#include <iostream>
#include <system_error>

#include "flags/staged_file.hpp"
#include "flags/text_output.hpp"
#include "trace/trace_file.hpp"

namespace tagflow::command {
namespace {

[[noreturn]] void fail_to_write(const std::string& name) {
  throw Error(fmt::format("cannot write {}: {}", name, std::generic_category().message(errno)));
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
  if (flags::is_standard_output(path)) {
    write(std::cout);
    print("");
    return;
  }
  check_is_no_trace(path);
  flags::StagedFile staged(path);
  std::ofstream file(staged.path(), std::ios::binary);
  if (file) {
    write(file);
    file.close();
  }
  if (!file) {
    fail_to_write('"' + path.string() + '"');
  }
  staged.commit();
}

}  // namespace tagflow::command
