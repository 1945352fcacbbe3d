#include "src/results/peak_watch.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/dynamics/bulk.hpp"
#include "kernels/dynamics/engine/ownership.hpp"
#include "kernels/dynamics/heating.hpp"
#include "kernels/elements/cohesive_facet.hpp"
#include "kernels/elements/triangle.hpp"
#include "kernels/materials/solid_point.hpp"
#include "src/results/solid_frames.hpp"
#include "topology/core/prepared_loop.hpp"

namespace cleave {
namespace {

/// Small kinematics is then off by 5%. Finite kinematics' elastic law then takes a third more force than a linear one.
constexpr double kLargeSmallStrain = 0.1, kLargeGreenStrain = 0.25;
/// In small kinematics a body that turns by this many radians swells by 5% each way.
constexpr double kLargeTurn = 0.3;
/// Shares of the body. A crack's tip strains further, and chips spin, with no harm to the rest.
constexpr double kWidelyStrained = 0.02, kWidelyTurned = 0.1;

bool has_crackable_facets(const Problem& problem) {
  return peers_of(problem).any(std::ranges::any_of(problem.facet_to_law, [](int law) { return law >= 0; }));
}

/// Of the first row with the highest `value_of(place)`, which lies at `where(place)`.
template <class ValueOf, class Where>
FramePeak first_peak(const Spread& rows, double time, const ValueOf& value_of, const Where& where) {
  struct Candidate {
    double value = -HUGE_VAL;
    Spread::Row row{kNone, kNone};
    Vec3 place{};
  } own;
  for_each_prepared(
      rows.own_count(), [&](std::int32_t k) -> double { return value_of(rows[k].place); },
      [&](std::int32_t k, double value) {
        if (value > own.value) own = {value, rows[k]};
      });
  if (own.row.place != kNone) own.place = where(own.row.place);
  const Candidate best = rows.peers().fold(own, [](const Candidate& a, const Candidate& b) {
    return std::pair(-b.value, b.row.key) < std::pair(-a.value, a.row.key) ? b : a;
  });
  return {best.value, time, best.place};
}

template <class ShareOn>
FramePeak most_loaded(const Problem& problem, const Frame& frame, const ShareOn& share_on) {
  return first_peak(own_facets(problem), frame.time, share_on,
                    [&](FacetId id) { return facet_shape(problem, id).middle; });
}

void raise_peak(FramePeak& peak, const FramePeak& other) {
  if (other.value > peak.value) peak = other;
}

template <int kOrder>
NodalVectors<kOrder> displacements_in(const Frame& frame, ElementId element) {
  NodalVectors<kOrder> u;
  const std::size_t first = static_cast<std::size_t>(frame.nodes_per_element) * element;
  for (std::size_t k = 0; k < u.size(); ++k) u[k] = frame.displacement[frame.element_to_nodes[first + k]];
  return u;
}

template <int kOrder>
Mat2 central_gradient(const Mesh& mesh, const Frame& frame, ElementId element) {
  return gradient_at(side_gradients<kOrder>(shape_of(mesh, element), displacements_in<kOrder>(frame, element)),
                     {1.0 / 3, 1.0 / 3, 1.0 / 3});
}

/// By the criterion that inserts cohesive elements, in a frame that has none.
template <class F>
FramePeak most_loaded_facet(const Problem& problem, const Frame& frame) {
  const std::vector<double> temperature_change = temperature_change_at(problem.heating, frame.time);
  const auto force_on = [&](ElementId element, int side) {
    if (!frame.side_forces.empty()) return frame.side_forces[element][side];
    const Shape<double> shape = shape_of(problem.mesh, element);
    const Mat2 h = side_gradients<F::kOrder>(shape, displacements_in<F::kOrder>(frame, element))[side];
    const auto heat = thermal_strain_of(problem, temperature_change, element)[side];
    return side_force(shape, nominal_stress<F::kFinite>(lame_of(problem, element), h, heat), side);
  };
  const auto share_on = [&](FacetId id) {
    if (problem.facet_to_law[id] < 0) return 0.0;
    const Facet& facet = problem.facets.list[id];
    const auto u = displacements_in<1>(frame, facet.element[0]);
    const Vec2 stretch = F::kFinite ? u[next_corner(facet.side[0])] - u[facet.side[0]] : Vec2{};
    const FacetPose pose = facet_pose(facet_vector(problem.mesh, facet), stretch, stretch);
    const FacetVector traction = pose.frame.resolve(
        0.5 / pose.length * (force_on(facet.element[0], facet.side[0]) - force_on(facet.element[1], facet.side[1])));
    return share_of_strength(traction, problem.facet_strength[id], problem.laws[problem.facet_to_law[id]].friction);
  };
  return most_loaded(problem, frame, share_on);
}

FramePeak most_loaded_face(const Problem& problem, const Frame& frame) {
  const std::vector<float>& shares = frame.solid->shares_of_strength;
  return most_loaded(problem, frame, [&](FacetId id) { return shares.empty() ? 0 : shares[id]; });
}

/// How far an element has deformed.
struct Deformity {
  double strain, turn, size;
  Vec3 place{};  // if it matters
};

Deformity deformity_of(const Problem& problem, const Frame& frame, ElementId element) {
  const bool is_finite = problem.kinematics == Kinematics::kFinite;
  if (frame.solid) {
    const Mat3 h = mean_gradient(problem, frame, element);
    const auto [a, b, c] = Spectrum(solids::strain_in(h, is_finite)).values();
    return {std::max({std::abs(a), std::abs(b), std::abs(c)}),
            0.5 * norm(Vec3{h.y.z - h.z.y, h.z.x - h.x.z, h.x.y - h.y.x}), size_of(problem, element)};
  }
  const Mat2 h = (problem.order == 1 ? central_gradient<1> : central_gradient<2>)(problem.mesh, frame, element);
  const auto [xx, yy, shear] = is_finite ? strain_of<true>(h) : strain_of<false>(h);
  return {0.5 * (std::abs(xx + yy) + norm({xx - yy, shear})), 0.5 * std::abs(h.x.y - h.y.x), size_of(problem, element)};
}

/// The part of the body in which some measure passes its limit.
struct Excess {
  double limit;
  double size = 0;
  FramePeak peak{};

  void add(const Deformity& element, double value, double time) {
    if (!(value > limit)) return;
    size += element.size;
    raise_peak(peak, {value, time, element.place});
  }
};

std::string place_and_time(const Problem& problem, const FramePeak& peak) {
  const std::string place = "at " + place_text(problem, peak.place);
  return peak.time > 0 ? fmt::format("{} at t = {:.4g}", place, peak.time) : place;
}

}  // namespace

void PeakWatch::add(const Problem& problem, const Frame& frame) {
  const bool is_finite = problem.kinematics == Kinematics::kFinite;
  const bool is_whole = frame.own_cracks().whole_count() == 0;
  if (is_whole && frame.solid) {
    raise_peak(traction, most_loaded_face(problem, frame));
  } else if (is_whole) {
    visit_formulation(problem.order, is_finite,
                      [&]<class F>(F /*formulation*/) { raise_peak(traction, most_loaded_facet<F>(problem, frame)); });
  }
  Excess strained{is_finite ? kLargeGreenStrain : kLargeSmallStrain};
  Excess turned{is_finite ? HUGE_VAL : kLargeTurn};
  double size = 0;
  const auto measure = [&](ElementId element) {
    Deformity own = deformity_of(problem, frame, element);
    if (is_finite && problem.material_of(element).law.kind != kNone) own.strain = 0;  // those laws hold at any strain
    if (own.strain > strained.limit || own.turn > turned.limit) own.place = centroid_of(problem, element);
    return own;
  };
  frame.own_elements().for_each_in_order(measure, [&](ElementId /*element*/, const Deformity& own) {
    strained.add(own, own.strain, frame.time);
    turned.add(own, own.turn, frame.time);
    size += own.size;
  });
  if (strained.size > kWidelyStrained * size) raise_peak(strain, strained.peak);
  if (turned.size > kWidelyTurned * size) raise_peak(turn, turned.peak);
}

std::optional<std::string> PeakWatch::warning(const Problem& problem) const {
  if (strain.value > 0) {
    const bool is_small = problem.kinematics == Kinematics::kSmall;
    return fmt::format(
        "the strain reached {:.3g} {}, and {} does not hold for so large a strain. Check the units of young and of the "
        "loads{}.",
        strain.value, place_and_time(problem, strain), is_small ? "small kinematics" : "the elastic law",
        is_small ? R"(. If they are right, set kinematics = "finite" under [model])" : ", or load less");
  }
  if (turn.value == 0) return std::nullopt;
  return fmt::format(
      "parts of the body turned by up to {:.2g} radians, {}, and small kinematics does not hold for so large a turn. "
      R"(Set kinematics = "finite" under [model].)",
      turn.value, place_and_time(problem, turn));
}

std::optional<std::string> PeakWatch::nearness_to_fracture(const Problem& problem, const Frame& last,
                                                           bool has_frames) const {
  if (!has_crackable_facets(problem)) return std::nullopt;
  if (const Spread cracks = last.own_cracks(); cracks.whole_count() > 0) {
    if (last.peers().any(std::ranges::any_of(last.cracks, [](const Crack& crack) { return crack.broken_at >= 0; })))
      return std::nullopt;
    const auto middle = [&](std::int32_t k) {
      if (!last.solid) return in_space(0.5 * (last.cracks[k].ends[0] + last.cracks[k].ends[1]));
      return side_shape(problem, last.solid->cracks[k].element[0], last.solid->cracks[k].side[0]).middle;
    };
    const FramePeak worst = first_peak(
        cracks, 0, [&](std::int32_t k) { return last.cracks[k].damage; }, middle);
    return fmt::format("no facet broke: the greatest damage is {:.2g} of 1, {}.", worst.value,
                       place_and_time(problem, worst));
  }

  const std::string finding = traction.value == 0
                                  ? "the traction was 0% of the strength"
                                  : fmt::format("the traction came to {:.3g}% of the strength, {}",
                                                100 * traction.value, place_and_time(problem, traction));
  if (last.time == 0) return fmt::format("nothing cracked: {}.", finding);
  return fmt::format(
      "nothing cracked: {}, {}. This is no margin of safety, since no other step was looked at: the peak {} may be far "
      "higher. More output.frames would look at more steps.",
      has_frames ? "in the frames and the last state" : "in the last state", finding,
      has_frames ? "between frames" : "before it");
}

}  // namespace cleave
