#pragma once

#include "flags/run_app.hpp"
#include "numbers/kinds.hpp"
#include "numbers/layout.hpp"

namespace tagflow::dsp {

struct Arguments {
  void (*command)(Runtime&, const Arguments&) = nullptr;

  numbers::NamedFile input;
  numbers::NamedFile output;
  /// What the flags say. They overrule the input.
  numbers::Dimensions dimensions;

  int bands = 10;
  int channels = 8;
  int form = 1;
  /// Zero leaves each of these to the command.
  int taps = 0;
  int size = 0;
  bool is_inverse = false;
};

/// Has `program` fill in `arguments` when it parses.
void declare_arguments(CLI::App& program, Arguments& arguments);

}  // namespace tagflow::dsp
