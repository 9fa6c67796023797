#pragma once

#include <cstdint>
#include <stop_token>
#include <vector>

#include "flow/files/array_files.hpp"
#include "flow/files/file_names.hpp"
#include "flow/files/in_step.hpp"

namespace tagflow::flow_app {

enum class Planes : std::uint8_t {
  /// One, of bytes.
  grey,
  /// Three of bytes, unless all the files are grey.
  colour,
  /// A picture's own, with its alpha and its 16 bits.
  exact,
};

/// Opens pictures and videos whose arrays will go together. If any is a video, all have its range,
/// and their colours are Y, Cb and Cr; otherwise they are red, green and blue. `facts` must outlive
/// the inputs.
std::vector<ArrayInput> open_pictures(const std::vector<NamedFile>& files, Planes planes,
                                      InputFacts& facts, const std::stop_token& stop);

}  // namespace tagflow::flow_app
