#include "trace/journal.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace tagflow::detail {

class Journal::Page {
 public:
  /// Below the size from which malloc asks the system each time.
  static constexpr std::size_t usual_bytes = std::size_t{64} << 10;

  Page(std::size_t bytes, PageBudget budget) : bytes_(bytes), budget_(std::move(budget)) {
    *budget_ -= std::ssize(bytes_);
  }
  Page(const Page&) = delete;
  Page& operator=(const Page&) = delete;
  ~Page() { *budget_ += std::ssize(bytes_); }

  std::uint8_t* begin() noexcept { return bytes_.data(); }
  std::uint8_t* end() noexcept { return bytes_.data() + bytes_.size(); }

 private:
  std::vector<std::uint8_t> bytes_;
  PageBudget budget_;
};

bool Journal::turn_page(std::size_t bytes) {
  if (page_) {
    // A page that was made for one large event may be all that keeps the budget spent.
    const std::scoped_lock lock(mutex_);
    cut_block();
    page_.reset();
    uncollected_ = nullptr;
    next_ = nullptr;
    end_ = nullptr;
  }
  if (budget_->load(std::memory_order_relaxed) <= 0) {
    count_lost(1);
    return false;
  }
  auto page = std::make_shared<Page>(std::max(bytes, Page::usual_bytes), budget_);
  const std::scoped_lock lock(mutex_);
  uncollected_ = page->begin();
  next_ = page->begin();
  end_ = page->end();
  page_ = std::move(page);
  return true;
}

void Journal::collect(std::vector<TraceBlock>& blocks) {
  const std::scoped_lock lock(mutex_);
  cut_block();
  std::ranges::move(cut_, std::back_inserter(blocks));
  cut_.clear();
}

void Journal::cut_block() {
  std::uint8_t* end = next_.load(std::memory_order_acquire);
  const std::span events(std::exchange(uncollected_, end), end);
  if (!events.empty()) {
    cut_.push_back({.lane = lane_, .content = Buffer::adopt(std::as_bytes(events), page_)});
  }
}

}  // namespace tagflow::detail
