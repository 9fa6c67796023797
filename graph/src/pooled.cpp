#include <tagflow/graph/pooled.hpp>

#include <boost/container/static_vector.hpp>

#include <mutex>
#include <set>
#include <utility>

namespace tagflow::detail {

constinit thread_local ThreadBlocks thread_blocks;

namespace {

// A block that is kept would hide a use after its release from the sanitizer.
#ifdef __SANITIZE_ADDRESS__
constexpr std::size_t kept_sizes = 0;
#else
constexpr std::size_t kept_sizes = block_sizes;
#endif

constexpr std::size_t bytes_of_class(std::size_t size_class) {
  return std::size_t{32} << size_class;
}

/// Blocks move between threads in whole lists of this many.
constexpr std::size_t full_length(std::size_t size_class) {
  return std::clamp<std::size_t>((std::size_t{64} << 10) / bytes_of_class(size_class), 2, 256);
}

void free_blocks(FreeBlock* first) noexcept {
  while (first != nullptr) {
    ::operator delete(std::exchange(first, first->next));
  }
}

/// What all threads share: full lists on their way from those that free to those that allocate, and
/// the counts of boxes.
class Depot {
 public:
  static Depot& instance() {
    // Never destroyed: a value with static storage may be released after it would be.
    static auto* const depot = new Depot;
    return *depot;
  }

  FreeBlock* take_list(std::size_t size_class) {
    const std::scoped_lock lock(mutex_);
    Lists& lists = lists_[size_class];
    if (lists.empty()) {
      return nullptr;
    }
    FreeBlock* list = lists.back();
    lists.pop_back();
    return list;
  }

  void keep_list(std::size_t size_class, FreeBlock* list) {
    const std::scoped_lock lock(mutex_);
    if (lists_[size_class].size() < Lists::static_capacity) {
      lists_[size_class].push_back(list);
    } else {
      free_blocks(list);
    }
  }

  void enrol(const ThreadBlocks& thread) {
    const std::scoped_lock lock(mutex_);
    threads_.insert(&thread);
  }

  void dismiss(const ThreadBlocks& thread) {
    const std::scoped_lock lock(mutex_);
    threads_.erase(&thread);
    boxes_of_ended_threads_ += thread.boxes;
  }

  std::int64_t count_all_boxes() {
    const std::scoped_lock lock(mutex_);
    std::int64_t boxes = boxes_of_ended_threads_;
    for (const ThreadBlocks* thread : threads_) {
      boxes += thread->boxes;
    }
    return boxes;
  }

 private:
  using Lists = boost::container::static_vector<FreeBlock*, 64>;

  std::mutex mutex_;
  std::array<Lists, block_sizes> lists_;
  std::set<const ThreadBlocks*> threads_;
  std::int64_t boxes_of_ended_threads_ = 0;
};

/// One thread's second list of each size, which is full or empty. Without it, a thread whose first
/// list is about full would go to the depot at every other step.
class Reserve {
 public:
  /// Null once the thread is ending.
  static Reserve* of_this_thread() {
    if (has_ended) {
      return nullptr;
    }
    thread_local Reserve reserve;
    return &reserve;
  }

  Reserve() { Depot::instance().enrol(thread_blocks); }
  Reserve(const Reserve&) = delete;
  Reserve& operator=(const Reserve&) = delete;

  ~Reserve() {
    has_ended = true;
    for (std::size_t size_class = 0; size_class < block_sizes; ++size_class) {
      free_blocks(std::exchange(thread_blocks.lists[size_class], {}).first);
      free_blocks(lists_[size_class]);
    }
    Depot::instance().dismiss(thread_blocks);
  }

  FreeBlock* take_list(std::size_t size_class) {
    FreeBlock* list = std::exchange(lists_[size_class], nullptr);
    return list != nullptr ? list : Depot::instance().take_list(size_class);
  }

  void keep_list(std::size_t size_class, FreeBlock* list) {
    if (FreeBlock* older = std::exchange(lists_[size_class], list)) {
      Depot::instance().keep_list(size_class, older);
    }
  }

 private:
  static inline thread_local bool has_ended = false;

  std::array<FreeBlock*, block_sizes> lists_{};
};

}  // namespace

void* take_distant_block(std::size_t bytes) {
  const std::size_t size_class = size_class_of(bytes);
  Reserve* reserve = Reserve::of_this_thread();
  if (size_class >= kept_sizes) {
    return ::operator new(bytes);
  }
  FreeBlock* list = reserve != nullptr ? reserve->take_list(size_class) : nullptr;
  if (list == nullptr) {
    return ::operator new(bytes_of_class(size_class));
  }
  thread_blocks.lists[size_class] = {.first = list->next, .room = 1};
  return list;
}

void give_surplus_block(void* block, std::size_t bytes) noexcept {
  const std::size_t size_class = size_class_of(bytes);
  Reserve* reserve = Reserve::of_this_thread();
  if (size_class >= kept_sizes || reserve == nullptr) {
    ::operator delete(block);
    return;
  }
  FreeList& list = thread_blocks.lists[size_class];
  if (list.first != nullptr) {
    reserve->keep_list(size_class, list.first);
  }
  list = {.first = new (block) FreeBlock, .room = full_length(size_class) - 1};
}

std::int64_t boxes_alive() {
  return Depot::instance().count_all_boxes();
}

}  // namespace tagflow::detail
