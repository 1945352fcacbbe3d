#pragma once

#include "kernels/contact/records.hpp"
#include "kernels/halo/halo.hpp"

// Contact between ranks, in the plane and in solids. A rank keeps each constraint on a face with a site of its own, so
// its sums for those movers are complete. It gets the others' from their owners after every iteration.

namespace cleave::contact {

/// `Ghosts` has `each(item, visit)`, which gives the spots of an item's movers that are ghosts.
template <class Ghosts, class X>
struct ListGhostMovers {
  Ghosts ghosts;
  View<halo::Spot, X> spots;
  std::int32_t room;
  std::int32_t* count;

  CLEAVE_HD void operator()(std::int32_t item) const {
    ghosts.each(item, [&](halo::Spot spot) {
      const std::int32_t place = atomic_add(*count, 1);
      if (place < room) spots[place] = spot;
    });
  }
};

/// One half of an iteration of a method for `iterate`.
template <class Method, bool kExchanges>
struct HalfIteration {
  Method method;
  int iteration;

  CLEAVE_HD void operator()(std::int32_t item) const {
    if constexpr (kExchanges) {
      if (method.has_news(item)) method.exchange(iteration, item);
    } else {
      if (method.is_due(iteration, item)) method.update(iteration, item);
    }
  }
};

template <class X>
class SharedMovers {
 public:
  SharedMovers(X& exec, halo::Halo<X>& halo) : exec_(exec), halo_(halo), count_(exec, 1) {}

  /// Asks the owners of this step's ghost movers to send their values.
  template <class Ghosts>
  void find_route(std::int32_t items, const Ghosts& ghosts) {
    std::int32_t count = 0;
    do {
      if (count > spots_.size()) spots_ = {exec_, 2 * static_cast<std::size_t>(count)};
      exec_.clear(count_.data(), sizeof count);
      exec_.for_each("halo_movers", items,
                     ListGhostMovers<Ghosts, X>{ghosts, spots_.view(), spots_.size(), count_.data()});
      count_.download({&count, 1});
    } while (count > spots_.size());
    std::vector<halo::Spot> spots(count);
    spots_.download(spots);
    halo_.movers.follow(halo_.router.to(std::move(spots)));
  }

  /// In place of the back end's. `counters` are on the device.
  template <class Method, class Courier, class Tallies>
  void iterate(std::int32_t constraints, const Method& method, const Courier& courier, Tallies* counters,
               const Scales& scales) {
    const auto share_movers = [&](std::int32_t* highest) {
      halo_.movers.send(courier);
      const std::int32_t value = halo_.raise_to_highest(highest);
      halo_.movers.receive();
      return value;
    };
    share_movers(&counters->closing_speed);
    for (int k = 0;; ++k) {
      exec_.for_each("contact_iterations", constraints, HalfIteration<Method, false>{method, k});
      exec_.for_each("contact_iterations", constraints, HalfIteration<Method, true>{method, k});
      if (scales.ends_at(k, share_movers(&counters->last_stir))) return;
    }
  }

 private:
  X& exec_;
  halo::Halo<X>& halo_;
  Array<halo::Spot, X> spots_;
  Array<std::int32_t, X> count_;
};

}  // namespace cleave::contact
