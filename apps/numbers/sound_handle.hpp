#pragma once

#include <sndfile.h>

#include <cstdio>
#include <memory>
#include <string>

// What the reading and the writing of sound share.

namespace tagflow::numbers {

using SoundHandle = std::unique_ptr<SNDFILE, decltype(&sf_close)>;

/// libsndfile's last complaint about `sound`, or about the last opening if that is null.
inline std::string complaint_about(SNDFILE* sound) {
  std::string text = sf_strerror(sound);
  return text.erase(text.find_last_not_of(". \n") + 1);
}

/// Lets libsndfile work on a `Medium`, which has `length()`, `position()` and `move_to(position)`.
/// The caller adds the reading or the writing.
template <class Medium>
SF_VIRTUAL_IO callbacks_for() {
  SF_VIRTUAL_IO callbacks{};
  callbacks.get_filelen = [](void* medium) { return static_cast<Medium*>(medium)->length(); };
  callbacks.tell = [](void* medium) { return static_cast<Medium*>(medium)->position(); };
  callbacks.seek = [](sf_count_t offset, int whence, void* self) {
    Medium& medium = *static_cast<Medium*>(self);
    if (whence != SEEK_SET) {
      offset += whence == SEEK_CUR ? medium.position() : medium.length();
    }
    if (offset < 0) {
      return sf_count_t{-1};
    }
    medium.move_to(offset);
    return offset;
  };
  return callbacks;
}

}  // namespace tagflow::numbers
