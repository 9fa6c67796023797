#pragma once

// Wavelet coefficients as pictures.

#include "flow/arrays.hpp"

namespace tagflow::flow_app {

/// For the eye, in bytes: the small picture in its corner, and around it the details, doubled, on
/// middle grey. `bits` are those of the picture. Its alpha is left out.
AnyArray view_of_wavelets(const AnyArray& coefficients, int levels, int bits);

/// Without loss, for those of an 8-bit picture: 16-bit levels, on middle grey.
AnyArray stored_wavelets(const AnyArray& coefficients);

/// The reverse.
AnyArray wavelets_stored_in(const AnyArray& picture);

}  // namespace tagflow::flow_app
