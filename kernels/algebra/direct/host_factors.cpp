#include <omp.h>
#include <sys/mman.h>

#include <Eigen/Core>
#include <Eigen/LU>
#include <optional>

#include "kernels/algebra/direct/factors.hpp"
#include "kernels/algebra/direct/host_band.hpp"
#include "topology/exec/cpu.hpp"
#include "topology/exec/host_memory.hpp"

namespace cleave::algebra {
namespace {

/// Zeros straight from the system, in large pages: on a narrow band, faults of small ones cost as much as the
/// factoring.
class ZeroPages {
 public:
  explicit ZeroPages(std::size_t count)
      : bytes_(count * sizeof(double)),
        memory_(mmap(nullptr, bytes_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) {
    if (memory_ == MAP_FAILED) throw std::bad_alloc();
    madvise(memory_, bytes_, MADV_HUGEPAGE);
  }
  ZeroPages(const ZeroPages&) = delete;
  ZeroPages& operator=(const ZeroPages&) = delete;
  ~ZeroPages() { munmap(memory_, bytes_); }

  [[nodiscard]] double* data() const { return static_cast<double*>(memory_); }

 private:
  std::size_t bytes_;
  void* memory_;
};

class HostFactors final : public Factors {
 public:
  HostFactors(const Pattern& pattern, std::function<double*()> values, const FactorPlan& plan, int threads)
      : pattern_(pattern), values_(std::move(values)), plan_(plan), threads_(threads) {
    const std::int64_t size = plan.order.size();
    if (!plan.is_dense) band_.emplace(plan.order);
    entries_ = band_ ? band_->entries() : size * size;
    expect_room_for_factors(plan, static_cast<double>(entries_) * sizeof(double), free_host_bytes(), "this machine");
    for (std::int32_t k = 0; k < size; ++k) {
      row_start_.push_back(band_ ? band_->row_start(k) : k);
      column_start_.push_back(band_ ? band_->column_start(k) : k * size);
    }
  }

  std::vector<double> factor(const std::vector<double>& scale) override {
    fill(scale);
    if (band_) return band_->factor(storage_->data(), threads_);
    constexpr std::int32_t kWorthThreads = 1000;
    const std::int32_t size = plan_.order.size();
    Eigen::setNbThreads(Team(size > kWorthThreads ? threads_ : 1).size());
    Eigen::Map<Eigen::MatrixXd> matrix(storage_->data(), size, size);
    dense_.emplace(matrix);
    std::vector<double> pivots(size);
    Eigen::VectorXd::Map(pivots.data(), size) = matrix.diagonal().cwiseAbs();
    return pivots;
  }

  void substitute(std::vector<double>& vector) override {
    if (band_) {
      band_->substitute(storage_->data(), vector);
      return;
    }
    auto mapped = Eigen::VectorXd::Map(vector.data(), std::ssize(vector));
    mapped = dense_->solve(mapped).eval();
  }

 private:
  void fill(const std::vector<double>& scale) {
    if (storage_) {
      std::fill_n(storage_->data(), entries_, 0.0);
    } else {
      storage_.emplace(entries_);
    }
    const auto view = []<class T>(const std::vector<T>& values) {
      return View<const T, CpuExec>(values.data(), std::ssize(values));
    };
    const MatrixView<CpuExec> matrix{
        view(pattern_.first), view(pattern_.items), {values_(), std::ssize(pattern_.items)}};
    CpuExec(threads_, false)
        .for_each("fill_factors", pattern_.count(),
                  FillFactors<CpuExec>{matrix,
                                       view(plan_.order.place_of),
                                       view(scale),
                                       view(row_start_),
                                       view(column_start_),
                                       plan_.is_dense,
                                       {storage_->data(), entries_}});
  }

  const Pattern& pattern_;
  std::function<double*()> values_;
  const FactorPlan& plan_;
  int threads_;
  std::int64_t entries_ = 0;
  std::vector<std::int64_t> row_start_, column_start_;
  std::optional<ZeroPages> storage_;
  std::optional<HostBand> band_;
  std::optional<Eigen::PartialPivLU<Eigen::Ref<Eigen::MatrixXd>>> dense_;
};

}  // namespace

std::unique_ptr<Factors> make_host_factors(const Pattern& pattern, std::function<double*()> values,
                                           const FactorPlan& plan, int threads) {
  return std::make_unique<HostFactors>(pattern, std::move(values), plan, threads > 0 ? threads : omp_get_max_threads());
}

}  // namespace cleave::algebra
