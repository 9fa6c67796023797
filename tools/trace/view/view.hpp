#pragma once

#include <cstddef>
#include <iosfwd>

#include "trace/analysis/summary.hpp"
#include "trace/model/traced_run.hpp"

// Both writers run Graphviz's `dot`, and throw Error before they write anything if that fails.

namespace tagflow::trace {

/// A browser has to hold them all, in about 50 bytes of the page each.
inline constexpr std::size_t most_firings_on_page = 4'000'000;

/// Throws Error if `run` has more firings and device commands than a page can hold. It takes no
/// time.
void require_fit_on_page(const TracedRun& run);

/// Writes an HTML page that needs no other file and no network. Calls `require_fit_on_page` first.
void write_page(const TracedRun& run, const Summary& summary, std::ostream& page);

/// Writes an SVG picture for a slide, whose size does not grow with the number of firings.
void write_still(const TracedRun& run, const Summary& summary, std::ostream& still);

}  // namespace tagflow::trace
