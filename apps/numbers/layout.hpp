#pragma once

namespace tagflow::numbers {

/// What the numbers on one side of a graph stand for.
struct Layout {
  /// How many belong to one instant of a sound, or to one pixel. With 0, a sound that is read
  /// keeps its own.
  int channels = 1;
  /// A picture is cut into squares of this side, which come row by row, as do their pixels.
  int tile = 1;
  /// The number for a picture's brightest level.
  float white = 255;
};

/// What a sound or a picture has besides its numbers. Each is 0 while it is unknown.
struct Dimensions {
  /// Frames a second.
  int rate = 0;
  int width = 0;
  int height = 0;
  /// Those of the sound in the file.
  int channels = 0;
};

}  // namespace tagflow::numbers
