#include <mpi.h>
#include <sched.h>
#include <algorithm>
#include <climits>
#include <cstdlib>
#include <map>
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
  [[nodiscard]] int count_on_host() const override { return count_on_host_; }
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

  void add_up(std::span<std::int32_t> counts) override {
    wait_in([&] { MPI_Allreduce(MPI_IN_PLACE, counts.data(), size_of(counts), MPI_INT32_T, MPI_SUM, MPI_COMM_WORLD); });
  }

  void gather(std::span<const std::byte> own, std::span<std::byte> all) override {
    wait_in(
        [&] { MPI_Allgather(own.data(), size_of(own), MPI_BYTE, all.data(), size_of(own), MPI_BYTE, MPI_COMM_WORLD); });
  }

  std::vector<std::int32_t> swap_sizes(std::span<const std::int32_t> sizes) override {
    std::vector<std::int32_t> taken(count_);
    wait_in([&] { MPI_Alltoall(sizes.data(), 1, MPI_INT32_T, taken.data(), 1, MPI_INT32_T, MPI_COMM_WORLD); });
    return taken;
  }

  void swap_rows(std::size_t row_bytes, const void* sent, const Portions& to, void* room,
                 const Portions& from) override {
    MPI_Datatype row{};
    MPI_Type_contiguous(static_cast<int>(row_bytes), MPI_BYTE, &row);
    MPI_Type_commit(&row);
    wait_in([&] {
      MPI_Alltoallv(sent, to.sizes.data(), to.starts.data(), row, room, from.sizes.data(), from.starts.data(), row,
                    MPI_COMM_WORLD);
    });
    MPI_Type_free(&row);
  }

  /// MPI's own waits spin, which would take cores from rank 0 while that reads a mesh.
  void broadcast(std::span<std::byte> message) override {
    constexpr double kSpinningSeconds = 0.01;
    MPI_Request request{};
    MPI_Ibcast(message.data(), size_of(message), MPI_BYTE, 0, MPI_COMM_WORLD, &request);
    const Stopwatch watch;
    for (int is_done = 0; MPI_Test(&request, &is_done, MPI_STATUS_IGNORE), is_done == 0;) {
      if (watch.seconds() > kSpinningSeconds) std::this_thread::sleep_for(std::chrono::microseconds(200));
    }
    traffic_.waiting_seconds += watch.seconds();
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

  void meet_others_on_host() {
    MPI_Comm host{};
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    MPI_Comm_rank(host, &own_on_host_);
    MPI_Comm_size(host, &count_on_host_);
    cpu_set_t own{};
    sched_getaffinity(0, sizeof own, &own);
    std::vector<cpu_set_t> all(count_on_host_);
    MPI_Allgather(&own, sizeof own, MPI_BYTE, all.data(), sizeof own, MPI_BYTE, host);
    MPI_Comm_free(&host);
    for (cpu_set_t& other : all) {
      CPU_AND(&other, &other, &own);
      sharers_of_cores_ += CPU_COUNT(&other) > 0 ? 1 : 0;
    }
    sharers_of_cores_ = std::max(sharers_of_cores_, 1);
  }

  int own_ = 0, count_ = 0, own_on_host_ = 0, count_on_host_ = 0, sharers_of_cores_ = 0;
  MPI_Datatype sum_type_{};
  MPI_Op adding_{};
  std::map<int, Requests> channels_;
  Traffic traffic_;
};

}  // namespace

std::unique_ptr<World> join_world() { return std::make_unique<MpiWorld>(); }

}  // namespace cleave::ranks
