#pragma once

#include <doctest/doctest.h>
#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <string_view>
#include <system_error>

namespace tagflow::testing {

inline std::string read_file(const std::filesystem::path& path) {
  const std::ifstream file(path, std::ios::binary);
  REQUIRE(file.is_open());
  std::ostringstream contents;
  contents << file.rdbuf();
  return contents.str();
}

inline void write_file(const std::filesystem::path& path, std::string_view contents) {
  std::ofstream file(path, std::ios::binary);
  file << contents << std::flush;
  REQUIRE(file.good());
}

/// Connects one of this process's standard streams to a file for as long as it lives.
class Redirection {
 public:
  Redirection(int stream, const std::filesystem::path& path)
      : stream_(stream), original_(::dup(stream)) {
    const int file = ::open(path.c_str(), O_RDWR | O_CREAT, 0600);
    if (file < 0 || original_ < 0) {
      throw std::system_error(errno, std::generic_category(),
                              "cannot redirect to " + path.string());
    }
    std::fflush(nullptr);
    ::dup2(file, stream);
    ::close(file);
  }

  Redirection(const Redirection&) = delete;
  Redirection& operator=(const Redirection&) = delete;

  ~Redirection() {
    std::fflush(nullptr);
    ::dup2(original_, stream_);
    ::close(original_);
  }

 private:
  int stream_;
  int original_;
};

}  // namespace tagflow::testing
