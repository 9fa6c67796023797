#pragma once

#include <tagflow/graph/archive.hpp>

#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "filters/compiling/counting.hpp"
#include "filters/compiling/segment.hpp"

namespace tagflow::detail::filters {

/// The teleport messages of one segment that are on their way. Each is due before one firing of its
/// receiver, which follows from the rates alone. An upstream receiver is held back, so that it
/// never passes a firing for which a message may yet be sent.
class Mail {
 public:
  explicit Mail(const Segment& segment);

  struct Message {
    PortalName portal;
    std::shared_ptr<const void> content;
    /// The firing that has sent it, and where that began to push.
    Count firing = 0;
    Count position = 0;
  };

  void post(ActorId sender, const Message& message);
  /// Says that `sender` has made so many firings, and posted all their messages.
  void note_progress(ActorId sender, Count firings);

  /// Has `function` handle what is due before this firing of `receiver`, which must be ready for
  /// it. Returns the firing before which it must stop. That is the same one if it is held back.
  Count deliver(ActorId receiver, Count firing, void* function);

  /// The sender that holds `receiver` back from this firing, if any.
  std::optional<ActorId> awaited_by(ActorId receiver, Count firing) const;

  /// The messages must be sendable.
  void save(ParcelWriter& writer) const;
  void restore(ParcelReader& reader);

 private:
  struct Letter {
    Count due = 0;
    Count number = 0;
    std::shared_ptr<const void> content;
  };

  struct Route {
    const Teleport* teleport = nullptr;
    /// What the tapes on its way would hold. It only grows, so that loops are counted through once.
    TapeCounts items;
    std::deque<Letter> letters{};
    Count limit = endless;
  };

  const Handler& handler_of(const Route& route) const;
  Route* first_due(ActorId receiver, Count firing);
  Count due_upstream(Route& route, Count firing) const;
  Count due_downstream(Route& route, const Message& message) const;

  const Network& network_;
  std::vector<Route> routes_;
  Count letters_posted_ = 0;
};

}  // namespace tagflow::detail::filters
