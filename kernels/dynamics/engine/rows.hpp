#pragma once

#include "kernels/dynamics/engine/engine.hpp"
#include "kernels/dynamics/step/rows.hpp"

namespace cleave::dynamics {

/// The ring of measurements on a device, and the host's account of it.
template <class X>
class Rows {
 public:
  Rows(X& exec, const Problem& problem, std::span<const ElementId> input_to_element)
      : dimension_(problem.dimension()),
        sums_(Array<SharedSum, X>::zeros(
            exec, kLedgerSums + dimension_ * (problem.boundaries.size() + problem.contact.reported_rules()))),
        totals_(exec, std::size_t{kWaitingRows} * sums_.size()),
        obstacles_(exec, kWaitingRows * problem.obstacles.size()),
        probes_(exec, kWaitingRows * problem.probes.size()) {
    std::vector<Probe> places = problem.probes;
    for (Probe& place : places) place.element = input_to_element[place.element];
    probe_places_ = {exec, places};
  }

  [[nodiscard]] SharedSum* sum(LedgerSum first) const { return sums_.data() + first; }
  [[nodiscard]] View<SharedSum, X> boundary_sums() const { return {sum(kLedgerSums), sums_.size() - kLedgerSums}; }

  /// `row` is the device's count of measured steps.
  [[nodiscard]] RowsView<X> view(const std::int32_t* row) const {
    return {sums_.view(),
            totals_.view(),
            obstacles_.view(),
            probes_.view(),
            probe_places_.read(),
            sums_.size(),
            obstacles_.size() / kWaitingRows,
            probe_places_.size(),
            row};
  }

  /// To be called before each measured step is launched.
  void reserve(Step step) {
    if (waiting_.size() == kWaitingRows) fetch();
    waiting_.push_back(step);
  }

  std::vector<Measurement> collect() {
    fetch();
    return std::exchange(fetched_, {});
  }

 private:
  /// The waiting rows of one array, end to end.
  template <class T>
  std::vector<T> download(const Array<T, X>& ring) const {
    const std::size_t width = ring.size() / kWaitingRows;
    std::vector<T> values(width * waiting_.size());
    const std::size_t before_wrap = std::min(values.size(), width * (kWaitingRows - oldest_));
    ring.download(std::span(values).first(before_wrap), width * oldest_);
    ring.download(std::span(values).subspan(before_wrap));
    return values;
  }

  void fetch() {
    const auto totals = download(totals_);
    const auto obstacles = download(obstacles_);
    const auto probes = download(probes_);
    for (std::size_t row = 0; row < waiting_.size(); ++row) {
      const auto slice = [&]<class T>(const std::vector<T>& all) {
        const std::size_t width = all.size() / waiting_.size();
        return std::vector<T>(all.begin() + row * width, all.begin() + (row + 1) * width);
      };
      const auto sums = slice(totals);
      Measurement measurement{.step = waiting_[row], .obstacles = slice(obstacles), .probes = slice(probes)};
      std::copy_n(sums.begin(), kLedgerSums, measurement.sums.begin());
      for (std::size_t k = kLedgerSums; k < sums.size(); k += dimension_)
        measurement.boundary_forces.push_back({sums[k], sums[k + 1], dimension_ == 3 ? sums[k + 2] : 0});
      fetched_.push_back(std::move(measurement));
    }
    oldest_ = (oldest_ + waiting_.size()) % kWaitingRows;
    waiting_.clear();
  }

  int dimension_;
  Array<SharedSum, X> sums_;
  Array<double, X> totals_;
  Array<ObstacleReading, X> obstacles_;
  Array<ProbeValues, X> probes_;
  Array<Probe, X> probe_places_;
  std::size_t oldest_ = 0;
  std::vector<Step> waiting_;
  std::vector<Measurement> fetched_;
};

}  // namespace cleave::dynamics
