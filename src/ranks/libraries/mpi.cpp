#include <mpi.h>
#include <sched.h>
#include <algorithm>
#include <climits>
#include <cstdlib>
#include <map>
#include <numeric>
#include <thread>

#include "src/ranks/world.hpp"
#include "topology/core/errors.hpp"
#include "topology/core/stopwatch.hpp"

#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

// MPI ends every rank if one of its calls fails, so none is checked here.

namespace cleave::ranks {
namespace {

bool can_send_from_gpus() {
#ifdef OMPI_HAVE_MPI_EXT_CUDA
  return MPIX_Query_cuda_support() == 1;
#else
  return false;
#endif
}

// NOLINTNEXTLINE(readability-non-const-parameter): MPI sets the types
void add_parts(void* given, void* totals, int* count, MPI_Datatype* /*type*/) {
  const std::span parts(static_cast<const PartialSum*>(given), *count);
  auto* const sums = static_cast<PartialSum*>(totals);
  std::transform(parts.begin(), parts.end(), sums, sums, std::plus{});
}

class MpiWorld final : public World {
 public:
  MpiWorld() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &own_);
    MPI_Comm_size(MPI_COMM_WORLD, &count_);
    MPI_Type_contiguous(sizeof(PartialSum), MPI_BYTE, &sum_type_);
    MPI_Type_commit(&sum_type_);
    MPI_Op_create(add_parts, 1, &adding_);
    meet_others_on_host();
  }
  MpiWorld(const MpiWorld&) = delete;
  MpiWorld& operator=(const MpiWorld&) = delete;
  ~MpiWorld() override { MPI_Finalize(); }

  [[nodiscard]] int own() const override { return own_; }
  [[nodiscard]] int count() const override { return count_; }
  [[nodiscard]] int own_on_host() const override { return own_on_host_; }
  [[nodiscard]] int sharers_of_cores() const override { return sharers_of_cores_; }
  [[nodiscard]] bool reaches_gpus() const override { return can_send_from_gpus(); }
  [[nodiscard]] Traffic traffic() const override { return traffic_; }

  void abort(int status) override {
    MPI_Abort(MPI_COMM_WORLD, status);
    std::_Exit(status);
  }

  void start_sending(int channel, int to, std::span<const std::byte> message) override {
    traffic_.sent_bytes += std::ssize(message);
    MPI_Isend(message.data(), size_of(message), MPI_BYTE, to, channel + 1, MPI_COMM_WORLD,
              &channels_[channel].sends.emplace_back());
  }

  void start_receiving(int channel, int from, std::span<std::byte> room) override {
    MPI_Irecv(room.data(), size_of(room), MPI_BYTE, from, channel + 1, MPI_COMM_WORLD,
              &channels_[channel].receipts.emplace_back());
  }

  std::vector<std::size_t> finish(int channel) override {
    auto& [sends, receipts] = channels_[channel];
    std::vector<MPI_Status> statuses(receipts.size());
    wait_in([&] {
      MPI_Waitall(size_of(receipts), receipts.data(), statuses.data());
      MPI_Waitall(size_of(sends), sends.data(), MPI_STATUSES_IGNORE);
    });
    sends.clear();
    receipts.clear();
    std::vector<std::size_t> sizes;
    for (const MPI_Status& status : statuses) {
      int bytes = 0;
      MPI_Get_count(&status, MPI_BYTE, &bytes);
      sizes.push_back(bytes);
    }
    return sizes;
  }

  void raise_to_highest(std::span<std::int32_t> values) override {
    wait_in([&] { MPI_Allreduce(MPI_IN_PLACE, values.data(), size_of(values), MPI_INT32_T, MPI_MAX, MPI_COMM_WORLD); });
  }

  void add_up(std::span<PartialSum> sums) override {
    wait_in([&] { MPI_Allreduce(MPI_IN_PLACE, sums.data(), size_of(sums), sum_type_, adding_, MPI_COMM_WORLD); });
  }

  Buckets<std::int64_t> swap(const Buckets<std::int64_t>& lists) override {
    std::vector<int> sent(count_), received(count_);
    for (int rank = 0; rank < count_; ++rank) sent[rank] = lists.size(rank);
    Buckets<std::int64_t> taken{.first = std::vector<std::int32_t>(count_ + 1)};
    wait_in([&] {
      MPI_Alltoall(sent.data(), 1, MPI_INT, received.data(), 1, MPI_INT, MPI_COMM_WORLD);
      std::partial_sum(received.begin(), received.end(), taken.first.begin() + 1);
      taken.items.resize(taken.first.back());
      MPI_Alltoallv(lists.items.data(), sent.data(), lists.first.data(), MPI_INT64_T, taken.items.data(),
                    received.data(), taken.first.data(), MPI_INT64_T, MPI_COMM_WORLD);
    });
    return taken;
  }

  void broadcast(std::span<std::byte> message) override {
    in_pieces(message, [](std::span<std::byte> piece, MPI_Request* request) {
      MPI_Ibcast(piece.data(), size_of(piece), MPI_BYTE, 0, MPI_COMM_WORLD, request);
    });
  }

  void send(int to, std::span<const std::byte> message) override {
    in_pieces(message, [&](std::span<const std::byte> piece, MPI_Request* request) {
      MPI_Isend(piece.data(), size_of(piece), MPI_BYTE, to, 0, MPI_COMM_WORLD, request);
    });
  }

  void receive(int from, std::span<std::byte> message) override {
    in_pieces(message, [&](std::span<std::byte> piece, MPI_Request* request) {
      MPI_Irecv(piece.data(), size_of(piece), MPI_BYTE, from, 0, MPI_COMM_WORLD, request);
    });
  }

 private:
  struct Requests {
    std::vector<MPI_Request> sends, receipts;
  };

  static int size_of(const auto& items) {
    if (items.size() > INT_MAX) throw RunError("a message between two ranks would be over 2 GB", "Use more ranks");
    return static_cast<int>(items.size());
  }

  template <class Call>
  void wait_in(const Call& call) {
    const Stopwatch watch;
    call();
    traffic_.waiting_seconds += watch.seconds();
  }

  /// MPI counts in an int. Its own waits spin, which would take cores from rank 0 while that reads a mesh or draws.
  template <class Byte, class Start>
  void in_pieces(std::span<Byte> message, const Start& start) {
    constexpr std::size_t kPiece = 4 << 20;
    constexpr double kSpinningSeconds = 0.01;
    for (std::size_t first = 0; first < message.size(); first += kPiece) {
      MPI_Request request{};
      start(message.subspan(first, std::min(kPiece, message.size() - first)), &request);
      const Stopwatch watch;
      for (int is_done = 0; MPI_Test(&request, &is_done, MPI_STATUS_IGNORE), is_done == 0;) {
        if (watch.seconds() > kSpinningSeconds) std::this_thread::sleep_for(std::chrono::microseconds(200));
      }
      traffic_.waiting_seconds += watch.seconds();
    }
  }

  void meet_others_on_host() {
    MPI_Comm host{};
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    int count = 0;
    MPI_Comm_rank(host, &own_on_host_);
    MPI_Comm_size(host, &count);
    cpu_set_t own{};
    sched_getaffinity(0, sizeof own, &own);
    std::vector<cpu_set_t> all(count);
    MPI_Allgather(&own, sizeof own, MPI_BYTE, all.data(), sizeof own, MPI_BYTE, host);
    MPI_Comm_free(&host);
    for (cpu_set_t& other : all) {
      CPU_AND(&other, &other, &own);
      sharers_of_cores_ += CPU_COUNT(&other) > 0 ? 1 : 0;
    }
    sharers_of_cores_ = std::max(sharers_of_cores_, 1);
  }

  int own_ = 0, count_ = 0, own_on_host_ = 0, sharers_of_cores_ = 0;
  MPI_Datatype sum_type_{};
  MPI_Op adding_{};
  std::map<int, Requests> channels_;
  Traffic traffic_;
};

}  // namespace

std::unique_ptr<World> join_world() { return std::make_unique<MpiWorld>(); }

}  // namespace cleave::ranks
