#pragma once

#include <functional>
#include <utility>

#include "kernels/halo/routes.hpp"
#include "topology/exec/array.hpp"
#include "topology/exec/launch.hpp"

// Carries values along a route, from one device to others. A *courier* says which values. It has:
//
//   Record               what it carries
//   key(spot)            kNone if there is nothing to tell. Spots that follow each other with one key share a record,
//                        so the elements of a fan cost one between them
//   read(spot)           at the sender
//   write(spot, record)  at the receiver

namespace cleave::halo {

template <class Record>
struct Parcel {
  std::int32_t first, count;  // of the spots between these two ranks
  Record record;
};

/// An item for each spot that is sent.
template <class Courier, class X>
struct PackParcels {
  Courier courier;
  View<const Spot, X> spots;
  View<const std::int32_t, X> spot_to_rank, rank_to_first;
  View<std::int32_t, X> counts;
  View<Parcel<typename Courier::Record>, X> parcels;

  CLEAVE_HD void operator()(std::int32_t item) const {
    const std::int32_t key = courier.key(spots[item]);
    if (key == kNone) return;
    const std::int32_t rank = spot_to_rank[item], first = rank_to_first[rank];
    if (item > first && courier.key(spots[item - 1]) == key) return;
    std::int32_t end = item + 1;
    while (end < rank_to_first[rank + 1] && courier.key(spots[end]) == key) ++end;
    parcels[first + atomic_add(counts[rank], 1)] = {item - first, end - item, courier.read(spots[item])};
  }
};

/// An item for each parcel from one rank.
template <class Courier, class X>
struct OpenParcels {
  Courier courier;
  View<const Spot, X> spots;
  View<Parcel<typename Courier::Record>, X> parcels;
  std::int32_t first;

  CLEAVE_HD void operator()(std::int32_t item) const {
    const auto parcel = parcels[first + item];
    for (std::int32_t k = 0; k < parcel.count; ++k) courier.write(spots[first + parcel.first + k], parcel.record);
  }
};

template <class X>
class Channel {
 public:
  /// No other channel of a rank may have the same `number`.
  Channel(X& exec, Ranks& ranks, int number)
      : exec_(exec),
        ranks_(ranks),
        number_(number),
        is_staged_(!X::kOnHost && !ranks.reaches_gpus()),
        counts_(exec, ranks.count()) {}

  void follow(const Buckets<Spot>& sent, const Buckets<Spot>& received) {
    std::vector<std::int32_t> spot_to_rank;
    for (int rank = 0; rank < sent.count(); ++rank) spot_to_rank.insert(spot_to_rank.end(), sent.size(rank), rank);
    hold(spot_to_rank, spot_to_rank_);
    hold(sent.first, rank_to_first_);
    hold(sent.items, out_.spots);
    hold(received.items, in_.spots);
    out_.first = sent.first;
    in_.first = received.first;
  }
  void follow(const Route& route) { follow(route.sent, route.received); }

  /// The values arrive only with `receive`, which must come before the next call.
  template <class Courier>
  void send(const Courier& courier) {
    using Load = Parcel<typename Courier::Record>;
    CLEAVE_EXPECT(!open_);
    exec_.clear(counts_.data(), counts_.size() * sizeof(std::int32_t));
    exec_.for_each("halo_pack", out_.first.back(),
                   PackParcels<Courier, X>{courier, out_.spots.read(), spot_to_rank_.read(), rank_to_first_.read(),
                                           counts_.view(), room_at<Load>(out_)});
    open_ = [this, courier, parcels = room_at<Load>(in_)](std::int32_t first, std::int32_t count) {
      exec_.for_each("halo_unpack", count, OpenParcels<Courier, X>{courier, in_.spots.read(), parcels, first});
    };
    parcel_bytes_ = sizeof(Load);
    post(counts_.download());
  }

  /// It does nothing if no values are on their way.
  void receive() {
    if (!open_) return;
    const std::vector<std::size_t> sizes = ranks_.finish(number_);
    for (int rank = 0, next = 0; rank < ranks_.count(); ++rank) {
      if (in_.size(rank) == 0) continue;
      const std::size_t bytes = sizes[next++];
      if (is_staged_ && bytes > 0) exec_.upload(on_device(in_, rank), in_reach(in_, rank), bytes);
      open_(in_.first[rank], static_cast<std::int32_t>(bytes / parcel_bytes_));
    }
    open_ = nullptr;
  }

  template <class Courier>
  void share(const Courier& courier) {
    send(courier);
    receive();
  }

 private:
  struct alignas(32) Block {
    std::byte bytes[32];
  };

  /// One direction. Each rank has room for a parcel from each of its spots.
  struct End {
    std::vector<std::int32_t> first;
    Array<Spot, X> spots;
    Array<Block, X> parcels;
    std::vector<std::byte> staged;

    [[nodiscard]] std::int32_t size(int rank) const { return first[rank + 1] - first[rank]; }
  };

  /// Contact's route changes in every step, so the arrays only grow.
  template <class T>
  void hold(const std::vector<T>& values, Array<T, X>& array) {
    if (array.size() < std::ssize(values)) array = {exec_, values.size() + array.size() / 2};
    array.upload(values);
  }

  template <class Load>
  View<Load, X> room_at(End& end) {
    const std::size_t blocks = (end.spots.size() * sizeof(Load) + sizeof(Block) - 1) / sizeof(Block);
    if (std::cmp_less(end.parcels.size(), blocks)) {
      end.parcels = Array<Block, X>::reserved_zeros(exec_, blocks);
      end.staged.resize(is_staged_ ? blocks * sizeof(Block) : 0);
    }
    return {reinterpret_cast<Load*>(end.parcels.data()), end.spots.size()};
  }

  std::byte* on_device(End& end, int rank) const {
    return reinterpret_cast<std::byte*>(end.parcels.data()) + end.first[rank] * parcel_bytes_;
  }
  std::byte* in_reach(End& end, int rank) const {
    return is_staged_ ? end.staged.data() + end.first[rank] * parcel_bytes_ : on_device(end, rank);
  }

  void post(const std::vector<std::int32_t>& counts) {
    for (int rank = 0; rank < ranks_.count(); ++rank) {
      if (in_.size(rank) > 0)
        ranks_.start_receiving(number_, rank, {in_reach(in_, rank), in_.size(rank) * parcel_bytes_});
      if (out_.size(rank) == 0) continue;
      const std::size_t bytes = counts[rank] * parcel_bytes_;
      if (is_staged_ && bytes > 0) exec_.download(in_reach(out_, rank), on_device(out_, rank), bytes);
      ranks_.start_sending(number_, rank, {in_reach(out_, rank), bytes});
    }
  }

  X& exec_;
  Ranks& ranks_;
  int number_;
  bool is_staged_;  // through the host's memory
  End out_, in_;
  Array<std::int32_t, X> spot_to_rank_, rank_to_first_, counts_;
  std::size_t parcel_bytes_ = 0;
  std::function<void(std::int32_t, std::int32_t)> open_;
};

}  // namespace cleave::halo
