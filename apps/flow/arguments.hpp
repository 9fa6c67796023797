#pragma once

#include <tagflow/media/video_reader.hpp>
#include <tagflow/skeletons/opencl/flow_model.hpp>

#include <filesystem>
#include <optional>
#include <vector>

#include "flags/run_app.hpp"
#include "flow/files/file_names.hpp"

namespace tagflow::flow_app {

/// An empty path is a file that was not named.
struct Arguments {
  void (*command)(Runtime&, const Arguments&) = nullptr;
  opencl::Processor processor = opencl::Processor::opencl;
  bool checks = false;

  std::filesystem::path input;
  std::filesystem::path output;
  std::optional<FileKind> input_kind;
  std::optional<FileKind> output_kind;
  media::ReadOptions reading;
  /// 0 is the input's own.
  int rate = 0;

  // fir and iir
  std::filesystem::path coefficients;
  double cutoff = 0.1;
  int block = 1 << 20;
  int blocks = 30;

  // lu
  int side = 512;
  bool remaps = true;
  std::filesystem::path lower;
  std::filesystem::path upper;
  std::filesystem::path permutation;

  // dwt
  int levels = 3;
  bool is_inverse = false;
  std::filesystem::path restored;

  // blend
  std::filesystem::path second_input;
  double alpha = 0.5;

  // run
  std::filesystem::path description;
  std::vector<std::filesystem::path> port_files;
  /// None, or up to three.
  std::vector<std::size_t> item_extents;
  bool is_grey = false;
  bool is_uneven = false;
};

/// `arguments` must outlive `program`.
void declare_arguments(CLI::App& program, Arguments& arguments);

}  // namespace tagflow::flow_app
